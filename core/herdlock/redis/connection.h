#pragma once

#include "herdlock/net/dialer.h"
#include "herdlock/net/pool.h"
#include "herdlock/redis/lookup_counter.h"

struct redisReader;

namespace herdlock::redis {

struct Server;

using Command = std::initializer_list<std::string_view>;

/// hiredis's reader over our own socket. Its built-in transport has timeouts for each system
/// call but no deadline, and raises SIGPIPE in the host program.
class Connection {
public:
    /// Connects, logs in and selects the database.
    static Result<std::unique_ptr<Connection>> open(Server& server, Instant deadline);

    Connection(Socket socket, Footprint& footprint);

    Socket& socket() { return m_socket; }

    void queue(Command command);
    /// Queues a SET, or a DEL if there is no `write`.
    void queueWrite(std::string_view key, const std::optional<Write>& write);
    /// Sends what is queued. The replies may be complaints: see Reply::checked().
    Result<std::vector<Reply>> flush();
    /// Sends what is queued and `command`, and gives the last reply or the first complaint.
    Result<Reply> call(Command command);

    // For a subscriber, whose replies do not answer its commands one for one.
    Result<void> send();
    /// Waits for more to arrive, and gives the replies that are whole by then. A complaint is an error.
    Result<std::vector<Reply>> receivePushed();

    /// Writes if nothing has touched the keys under WATCH.
    Result<bool> commit(std::string_view key, const std::optional<Write>& write);

private:
    Result<void> transmit();
    Result<std::vector<Reply>> exchange();
    Result<void> receive();
    /// Nothing until more has been received.
    Result<std::optional<Reply>> nextReceived();
    Result<Reply> nextReply();

    Socket m_socket;
    Footprint& m_footprint;
    LookupCounter m_lookups;
    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    std::string m_queued;
    std::size_t m_queuedCount = 0;
};

/// One Redis server: what a store and its inspector share.
struct Server {
    /// The databases of one server share a footprint.
    explicit Server(Url address, std::shared_ptr<Footprint> shared = std::make_shared<Footprint>());

    [[nodiscard]] std::string fullName(std::string_view key) const {
        return std::string(url.prefix).append(key);
    }

    const Url url;
    const std::shared_ptr<Footprint> footprint;
    Dialer dialer{url};
    Pool<Connection> pool;
};

} // namespace herdlock::redis
