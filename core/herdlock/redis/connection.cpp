#include "herdlock/redis/connection.h"

#include <hiredis/hiredis.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace herdlock::redis {
namespace {

constexpr std::size_t longestValue = std::size_t{512} << 20U;

using Reader = std::unique_ptr<redisReader, void (*)(redisReader*)>;

/// hiredis allocates for whatever length of array a reply announces, before any of it has come, and from
/// 1.0 on nests them without limit.
Reader newReader() {
    static const redisReplyObjectFunctions usual = *Reader(redisReaderCreate(), redisReaderFree)->fn;
    static redisReplyObjectFunctions bounded = [] {
        redisReplyObjectFunctions functions = usual;
        functions.createArray = [](const redisReadTask* task, auto length) {
            int depth = 0;
            for (const redisReadTask* outer = task->parent; outer != nullptr; outer = outer->parent) {
                ++depth;
            }
            return depth < 6 && std::cmp_less(length, 1U << 18U) ? usual.createArray(task, length) : nullptr;
        };
        return functions;
    }();
    return {redisReaderCreateWithFunctions(&bounded), redisReaderFree};
}

/// What a proxy that hangs up would say instead, if it were polite. Nothing if it takes the command.
std::optional<Reply> refusalOfProxy(std::string_view command) {
    constexpr auto passed = std::to_array<std::string_view>(
        {"AUTH",    "DEL",  "EVAL", "GET",   "GETRANGE", "HLEN",  "HSCAN",  "LLEN", "LPUSH", "LRANGE", "LTRIM",
         "PEXPIRE", "PING", "PTTL", "SCARD", "SET",      "SSCAN", "STRLEN", "TYPE", "ZCARD", "ZRANGE"});
    if (std::ranges::count(passed, command) > 0) {
        return std::nullopt;
    }
    const std::string said =
        command == "SELECT" ? "-ERR DB index is out of range\r\n" : "-PROXY " + std::string(command) + "\r\n";
    const Reader reader = newReader();
    void* reply = nullptr;
    redisReaderFeed(reader.get(), said.data(), said.size());
    redisReaderGetReply(reader.get(), &reply);
    return Reply(static_cast<redisReply*>(reply));
}

} // namespace

Connection::Connection(Socket socket, Peer& peer)
    : m_socket(std::move(socket)), m_peer(peer), m_reader(newReader()) {}

void Connection::queue(Command command) {
    const std::string_view name = *command.begin();
    if (auto refusal = m_peer.hangsUp ? refusalOfProxy(name) : std::nullopt) {
        m_edits.push_back({m_queuedCount, std::move(refusal)});
        return;
    }
    if (m_asking) {
        m_edits.push_back({m_queuedCount, std::nullopt});
        append({"ASKING"});
    }
    m_keysTouched += name == "SCAN" ? batchSize : 1;
    m_expectsValue |= name == "GET";
    append(command);
}

// Not hiredis's formatter: its sprintf() for each length would add 4% to every hit.
void Connection::append(Command command) {
    const auto appendHeader = [this](char type, std::size_t count) {
        std::array<char, 24> header{type};
        char* end = std::to_chars(&header[1], &header[22], count).ptr;
        m_queued.append(header.data(), std::ranges::copy(std::string_view("\r\n"), end).out);
    };
    appendHeader('*', command.size());
    for (const std::string_view argument : command) {
        appendHeader('$', argument.size());
        m_queued.append(argument).append("\r\n");
    }
    // A pipeline is counted whole or not at all.
    if (m_queuedCount++ == 0 ? m_peer.ownTraffic.isWanted() : !m_lookups.isEmpty()) {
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
    const auto edits = std::exchange(m_edits, {});
    if (const auto& refusal = edits.empty() ? std::nullopt : edits.front().refusal) {
        return failure(refusal->checked());
    }
    return transmit();
}

Result<void> Connection::transmit() {
    m_room = longestReplies + (std::exchange(m_expectsValue, false) ? longestValue : 0);
    m_peer.ownTraffic.commands += static_cast<std::int64_t>(std::exchange(m_queuedCount, 0));
    auto sent = m_socket.send(m_queued);
    m_queued.clear();
    // Room for a read is kept, room for a large value is not.
    if (m_queued.capacity() > 4096) {
        m_queued.shrink_to_fit();
    }
    return sent;
}

Connection::Exchange Connection::begin() {
    Exchange exchange;
    if (m_lookups.hasLookups()) {
        exchange.m_looking = m_peer.ownTraffic.beginLookups();
    }
    if (!m_lookups.isEmpty()) {
        exchange.m_begun = Instant::clock::now();
    }
    exchange.m_commands = m_queuedCount;
    exchange.m_keys = std::exchange(m_keysTouched, 0);
    exchange.m_lookups = std::exchange(m_lookups, {});
    exchange.m_edits = std::exchange(m_edits, {});
    exchange.m_sent = transmit();
    return exchange;
}

Result<std::vector<Reply>> Connection::finish(Exchange exchange) {
    m_lastError = {};
    auto replies = exchange.m_sent.and_then([&] { return nextReplies(exchange.m_commands); });
    if (!replies) {
        return replies;
    }
    if (!exchange.m_lookups.isEmpty()) {
        const Instant before = std::exchange(m_lastFinished, Instant::clock::now());
        if (before > exchange.m_begun) {
            // These commands were already on their way while the ones before them were answered.
            m_peer.ownTraffic.noteWork(m_lastFinished - before, exchange.m_keys);
        } else {
            m_peer.ownTraffic.noteExchange(m_lastFinished - exchange.m_begun, exchange.m_keys);
        }
        exchange.m_lookups.count(*replies, m_peer.ownTraffic);
    }
    applyEdits(exchange.m_edits, *replies);
    if (const auto first = std::ranges::find_if(*replies, &Reply::isError); first != replies->end()) {
        m_lastError = *first;
    }
    return replies;
}

void Connection::applyEdits(std::vector<Edit>& edits, std::vector<Reply>& replies) {
    for (; !edits.empty(); edits.pop_back()) {
        const Edit& edit = edits.back();
        const auto place = replies.begin() + static_cast<std::ptrdiff_t>(edit.at);
        if (edit.refusal) {
            replies.insert(place, *edit.refusal);
        } else {
            // If ASKING is forbidden, that says more than the redirect after it.
            replies.erase(place->isError() ? place + 1 : place);
        }
    }
}

Result<std::vector<Reply>> Connection::nextReplies(std::size_t count) {
    std::vector<Reply> replies;
    replies.reserve(count);
    while (replies.size() < count) {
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
    const auto bytes = m_socket.receive();
    if (!bytes) {
        // A port for TLS hangs up on plain text without a word.
        const bool mayWantTls = !m_wasAnswered && !m_socket.isSecure() && m_socket.reachesPort() &&
                                Instant::clock::now() < m_socket.deadline();
        return failure(bytes.error().code,
                       bytes.error().message +
                           (mayWantTls ? " If that port is for TLS, start the URL with rediss." : ""));
    }
    if (bytes->size() > m_room) {
        return failure(ErrorCode::TooBig,
                       m_socket.abandon("sent a far longer reply than was asked for").value().message);
    }
    m_wasAnswered = true;
    m_room -= bytes->size();
    redisReaderFeed(m_reader.get(), bytes->data(), bytes->size());
    return {};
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
        m_room = longestReplies;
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
    return flush().and_then([this](const std::vector<Reply>& replies) {
        return (m_lastError.isError() ? m_lastError : replies.back()).checked();
    });
}

Result<bool> Connection::commit(const std::function<void(Connection&)>& queueWrites) {
    // MULTI goes first and alone: were it refused, a pipelined write would run without its condition.
    if (const auto begun = call({"MULTI"}); !begun) {
        m_socket.close();
        return failure(begun);
    }
    // An ASKING before MULTI lasts through the transaction.
    const bool asking = std::exchange(m_asking, false);
    queueWrites(*this);
    const auto done = call({"EXEC"});
    m_asking = asking;
    if (!done) {
        // After any other refusal the transaction may still be open.
        if (!m_lastError.meansOutOfMemory()) {
            m_socket.close();
        }
        return failure(done);
    }
    return (*done)[0].checked().map([&](const Reply&) { return !done->isNil(); });
}

} // namespace herdlock::redis
