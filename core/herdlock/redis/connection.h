#pragma once

#include "herdlock/net/socket.h"
#include "herdlock/redis/lookup_counter.h"
#include "herdlock/redis/peer.h"

#include <functional>

struct redisReader;

namespace herdlock::redis {

/// Keys in one SCAN page or pipeline. Larger ones finish little sooner, and hold other clients up.
inline constexpr std::size_t batchSize = 500;
/// In bytes, and far above such a page. Only the read of a value may be longer, by the largest that Redis
/// holds.
inline constexpr std::size_t longestReplies = std::size_t{16} << 20U;

using Command = std::initializer_list<std::string_view>;
/// Work to do between sending and receiving, even if the sending failed. Its time counts as the server's, which
/// errs on the safe side. Never with look-ups in flight: it would hold up OwnTraffic::pauseLookups(), and
/// deadlock if it made one of its own.
using Meanwhile = std::function<void()>;

/// hiredis's reader over our own socket. Its built-in transport has timeouts for each system
/// call but no deadline, and raises SIGPIPE in the host program.
class Connection {
public:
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
    Result<std::vector<Reply>> flush(const Meanwhile& meanwhile = {});
    /// Sends what is queued and `command`, and gives the last reply or the first error.
    Result<Reply> call(Command command, const Meanwhile& meanwhile = {});

    // For a subscriber, whose replies do not answer its commands one for one.
    Result<void> send();
    /// Waits for more to arrive, and gives the replies that are whole by then. An error reply fails it.
    Result<std::vector<Reply>> receivePushed();

    /// Runs the writes that `queueWrites` queues, if nothing has touched the keys under WATCH.
    Result<bool> commit(const std::function<void(Connection&)>& queueWrites);

private:
    /// A place among the replies where ours and the server's differ.
    struct Edit {
        std::size_t at;
        std::optional<Reply> refusal; ///< Of a command that was held back. Otherwise ASKING's reply is there.
    };

    void append(Command command);
    void applyEdits(std::vector<Reply>& replies);
    Result<void> transmit();
    Result<std::vector<Reply>> exchange(const Meanwhile& meanwhile);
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
    bool m_expectsValue = false;
    bool m_asking = false;
    bool m_wasAnswered = false;
    Reply m_lastError;
};

} // namespace herdlock::redis
