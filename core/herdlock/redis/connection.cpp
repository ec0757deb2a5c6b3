#include "herdlock/redis/connection.h"

#include <hiredis/hiredis.h>

namespace herdlock::redis {

Server::Server(Url address, std::shared_ptr<Footprint> shared)
    : url(std::move(address)),
      footprint(std::move(shared)),
      pool([this](Instant deadline) { return Connection::open(*this, deadline); }, url.timeout) {}

Connection::Connection(Socket socket, Footprint& footprint)
    : m_socket(std::move(socket)), m_footprint(footprint), m_reader(redisReaderCreate(), redisReaderFree) {}

Result<std::unique_ptr<Connection>> Connection::open(Server& server, Instant deadline) {
    const Url& url = server.url;
    auto socket = server.dialer.dial(url.endpoints.front(), deadline);
    if (!socket) {
        return failure(socket);
    }
    auto connection = std::make_unique<Connection>(std::move(*socket), *server.footprint);
    Result<Reply> greeted;
    if (!url.user.empty()) {
        greeted = connection->call({"AUTH", url.user, url.password});
    } else if (!url.password.empty()) {
        greeted = connection->call({"AUTH", url.password});
    }
    if (greeted && url.database != 0) {
        greeted = connection->call({"SELECT", std::to_string(url.database)});
    }
    return greeted.map([&](const Reply&) { return std::move(connection); });
}

// Not hiredis's formatter: its sprintf() for each length would add 4% to every hit.
void Connection::queue(Command command) {
    const auto appendHeader = [this](char type, std::size_t count) {
        m_queued += type;
        m_queued.append(std::to_string(count)).append("\r\n");
    };
    appendHeader('*', command.size());
    for (const std::string_view argument : command) {
        appendHeader('$', argument.size());
        m_queued.append(argument).append("\r\n");
    }
    // A pipeline is counted whole or not at all.
    if (m_queuedCount++ == 0 ? m_footprint.isWanted() : !m_lookups.isEmpty()) {
        m_lookups.noteQueued(*command.begin());
    }
}

void Connection::queueWrite(std::string_view key, const std::optional<Write>& write) {
    if (!write) {
        queue({"DEL", key});
    } else if (write->ttl) {
        queue({"SET", key, write->value.bytes, "PX", std::to_string(write->ttl->count())});
    } else {
        queue({"SET", key, write->value.bytes});
    }
}

Result<void> Connection::send() {
    m_lookups.clear();
    return transmit();
}

Result<void> Connection::transmit() {
    m_footprint.commands += static_cast<std::int64_t>(std::exchange(m_queuedCount, 0));
    auto sent = m_socket.send(m_queued);
    m_queued.clear();
    // Room for a read is kept, room for a large value is not.
    if (m_queued.capacity() > 4096) {
        m_queued.shrink_to_fit();
    }
    return sent;
}

Result<std::vector<Reply>> Connection::flush() {
    if (m_lookups.isEmpty()) {
        return exchange();
    }
    const auto looking = m_lookups.hasLookups() ? m_footprint.looking() : std::shared_lock<std::shared_mutex>();
    auto replies = exchange();
    if (replies) {
        m_lookups.count(*replies, m_footprint);
    }
    m_lookups.clear();
    return replies;
}

Result<std::vector<Reply>> Connection::exchange() {
    const std::size_t expected = m_queuedCount;
    if (const auto sent = transmit(); !sent) {
        return failure(sent);
    }
    std::vector<Reply> replies;
    replies.reserve(expected);
    while (replies.size() < expected) {
        auto reply = nextReply();
        if (!reply) {
            // A server that turns a client away says why, once, and hangs up.
            return !replies.empty() && replies.back().isError() ? failure(replies.back().checked())
                                                                : failure(reply);
        }
        replies.push_back(std::move(*reply));
    }
    return replies;
}

Result<void> Connection::receive() {
    return m_socket.receive().map(
        [this](std::string_view bytes) { redisReaderFeed(m_reader.get(), bytes.data(), bytes.size()); });
}

Result<std::optional<Reply>> Connection::nextReceived() {
    void* reply = nullptr;
    if (redisReaderGetReply(m_reader.get(), &reply) != REDIS_OK) {
        return m_socket.abandon("does not answer as Redis does. Check the port");
    }
    return reply == nullptr ? std::nullopt : std::optional(Reply(static_cast<redisReply*>(reply)));
}

Result<std::vector<Reply>> Connection::receivePushed() {
    if (const auto received = receive(); !received) {
        return failure(received);
    }
    for (std::vector<Reply> replies;;) {
        auto next = nextReceived();
        if (!next) {
            return failure(next);
        }
        auto& reply = *next;
        if (!reply) {
            return replies;
        }
        if (reply->isError()) {
            return failure(reply->checked());
        }
        replies.push_back(std::move(*reply));
    }
}

Result<Reply> Connection::nextReply() {
    for (;;) {
        auto next = nextReceived();
        if (!next) {
            return failure(next);
        }
        if (auto& reply = *next) {
            return std::move(*reply);
        }
        if (const auto received = receive(); !received) {
            return failure(received);
        }
    }
}

Result<Reply> Connection::call(Command command) {
    queue(command);
    return flush().and_then([](const std::vector<Reply>& replies) {
        const auto complaint = std::ranges::find_if(replies, &Reply::isError);
        return (complaint == replies.end() ? replies.back() : *complaint).checked();
    });
}

Result<bool> Connection::commit(std::string_view key, const std::optional<Write>& write) {
    // MULTI goes first and alone: were it refused, a pipelined write would run without its condition.
    if (const auto begun = call({"MULTI"}); !begun) {
        m_socket.close();
        return failure(begun);
    }
    queueWrite(key, write);
    const auto done = call({"EXEC"});
    if (!done) {
        m_socket.close();
        return failure(done);
    }
    return (*done)[0].checked().map([&](const Reply&) { return !done->isNil(); });
}

} // namespace herdlock::redis
