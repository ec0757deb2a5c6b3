#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/inspector.h"

#include <map>
#include <mutex>

namespace herdlock::ops {

/// What the server has told of keys that may be locks, until they have been read. Thread-safe.
class KeyspaceEvents {
public:
    struct Ended {
        std::string name;
        KeyChange::Kind how;
        Instant at;
        std::optional<Instant> taken;
        bool wasRead;
        bool isTimed = true; ///< Otherwise it ended at some time after `at`, or was taken several times.
        bool mayHaveExpired = false; ///< It is only known to have gone.
    };

    /// True if this is a taking that was not known.
    bool note(const KeyChange& change, Instant now);
    /// It has changed, and then was not there.
    void noteGone(const std::string& name, Instant at, bool isTimed);
    /// Counts the writes that were noted.
    [[nodiscard]] std::uint64_t writes();
    /// It has been read, and is a lock. A write that was noted after `writesBefore` calls for another read.
    void confirm(const std::string& name, std::uint64_t writesBefore);
    /// The same, for one that has gone.
    void forget(const std::string& name, std::uint64_t writesBefore);
    /// Whether it may have been written since it was read.
    [[nodiscard]] bool isUnread(const std::string& name);
    /// It has been read, and is something else.
    void dismiss(const std::string& name);
    /// Those that are still to be read. Gives up on any whose end went unheard.
    std::vector<std::string> unread(Instant now);
    std::vector<Ended> takeEnded();
    /// For when messages may have been lost.
    void clear();

private:
    struct Taken {
        Instant at;
        bool wasRead = false;
        std::uint64_t unreadWrite = 0; ///< Its number, or 0.
    };

    /// Of each kind. What a busier server tells beyond that is dropped.
    static constexpr std::size_t capacity = 10'000;

    std::mutex m_mutex;
    std::map<std::string, Taken> m_taken;
    std::vector<Ended> m_ended;
    std::uint64_t m_writes = 0;
};

} // namespace herdlock::ops
