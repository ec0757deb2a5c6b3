#pragma once

#include "herdlock/net/socket.h"
#include "herdlock/redis/lookup_counter.h"
#include "herdlock/redis/peer.h"

#include <functional>

struct redisReader;

namespace herdlock::redis {

/// Keys in one SCAN page or pipeline. Larger ones finish little sooner, and hold other clients up.
inline constexpr std::size_t batchSize = 1000;
/// In bytes, and far above such a page. Only the read of a value may be longer, by the largest that Redis
/// holds.
inline constexpr std::size_t longestReplies = std::size_t{16} << 20U;

using Command = std::initializer_list<std::string_view>;

/// hiredis's reader over our own socket. Its built-in transport has timeouts for each system
/// call but no deadline, and raises SIGPIPE in the host program.
class Connection {
    /// A place among the replies where ours and the server's differ.
    struct Edit {
        std::size_t at;
        std::optional<Reply> refusal; ///< Of a command that was held back. Otherwise ASKING's reply is there.
    };

public:
    /// Commands that have been sent, and whose replies are still to be read. While it has look-ups, it holds
    /// up OwnTraffic::pauseLookups(), and its thread must begin no others.
    class Exchange {
        friend Connection;

        Result<void> m_sent;
        std::size_t m_commands = 0;
        std::size_t m_keys = 0;
        Instant m_begun;
        LookupCounter m_lookups;
        std::vector<Edit> m_edits;
        std::shared_lock<std::shared_mutex> m_looking;
    };

    Connection(Socket socket, Peer& peer);

    Socket& socket() { return m_socket; }
    OwnTraffic& ownTraffic() { return m_peer.ownTraffic; }

    /// While this is set, a cluster node also serves the slots that it is still importing.
    void setAsking(bool asking) { m_asking = asking; }
    /// The first error among the last replies.
    [[nodiscard]] const Reply& lastError() const { return m_lastError; }

    /// Makes room for the largest value in the next replies. A GET does so by itself.
    void expectValue() { m_expectsValue = true; }
    void queue(Command command);
    /// Queues a SET, or a DEL if there is no `write`.
    void queueWrite(std::string_view key, const std::optional<Write>& write);
    /// Sends what is queued. The replies may be errors: see Reply::checked().
    Result<std::vector<Reply>> flush() { return finish(begin()); }
    /// The two halves of flush(), for a caller that has work to do while the server has. Exchanges are
    /// finished in the order in which they were begun.
    [[nodiscard]] Exchange begin();
    Result<std::vector<Reply>> finish(Exchange exchange);
    /// Sends what is queued and `command`, and gives the last reply or the first error.
    Result<Reply> call(Command command);

    // For a subscriber, whose replies do not answer its commands one for one.
    Result<void> send();
    /// Waits for more to arrive, and gives the replies that are whole by then. An error reply fails it.
    Result<std::vector<Reply>> receivePushed();

    /// Runs the writes that `queueWrites` queues, if nothing has touched the keys under WATCH.
    Result<bool> commit(const std::function<void(Connection&)>& queueWrites);

private:
    void append(Command command);
    static void applyEdits(std::vector<Edit>& edits, std::vector<Reply>& replies);
    Result<void> transmit();
    Result<std::vector<Reply>> nextReplies(std::size_t count);
    Result<void> receive();
    /// Nothing until more has been received.
    Result<std::optional<Reply>> nextReceived();
    Result<Reply> nextReply();

    Socket m_socket;
    Peer& m_peer;
    LookupCounter m_lookups;
    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    std::string m_queued;
    std::size_t m_queuedCount = 0;
    std::size_t m_keysTouched = 0;
    std::vector<Edit> m_edits;
    std::size_t m_room = 0; ///< How many more bytes the replies may take.
    Instant m_lastFinished;
    bool m_expectsValue = false;
    bool m_asking = false;
    bool m_wasAnswered = false;
    Reply m_lastError;
};

} // namespace herdlock::redis
