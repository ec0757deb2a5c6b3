#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/inspector.h"

#include <map>
#include <mutex>

namespace herdlock::ops {

/// What keyspace notifications have told of keys that may be locks, until they have been read. Thread-safe.
class KeyspaceEvents {
public:
    struct Ended {
        std::string name;
        KeyChange::Kind how;
        Instant at;
        std::optional<Instant> taken;
        bool wasRead;
    };

    /// True if this is a taking that was not known.
    bool note(const KeyChange& change, Instant now);
    /// It has been read, and is a lock.
    void confirm(const std::string& name);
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
    };

    /// Of each kind. What a busier server tells beyond that is dropped.
    static constexpr std::size_t capacity = 10'000;

    std::mutex m_mutex;
    std::map<std::string, Taken> m_taken;
    std::vector<Ended> m_ended;
};

} // namespace herdlock::ops
