#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"
#include "training/lab/step.h"

#include <mutex>
#include <vector>

namespace herdlock::ops::lab {

/// Keeps the steps of one lane's clients, and follows its keys and locks by them. Thread-safe.
class Recording {
public:
    Recording(Clock& clock, int clients, int keys);

    void begin(Instant start);
    /// A waiter's polls are left out, and so are most hits: they are thousands, and all alike.
    /// `lasts` is the TTL that was written.
    void note(std::size_t client, int key, Step::Kind kind, Ttl lasts = {});
    /// Of the key that the client is busy with.
    void note(std::size_t client, Step::Kind kind);
    void beginRequest(std::size_t client, int key);
    /// For what no client has done.
    void setCached(int key, Millis ttl);
    void noteOutage(Millis lasts);

    /// Those since the last call.
    std::vector<Step> takeSteps();
    [[nodiscard]] CacheState state() const;

private:
    struct Key {
        Instant cachedUntil{};
        Instant lockedUntil{};
        std::uint16_t holder = 0;
    };
    /// What has been noted of a client's present request.
    struct Request {
        int key = 0;
        bool hasRead = false;
        bool wasRefused = false;
        bool waits = false;
    };

    /// Nothing for a step that says nothing new.
    std::optional<Step::Kind> newsIn(Step::Kind kind, Request& request, Instant now);

    Clock& m_clock;
    mutable std::mutex m_mutex;
    Instant m_start;
    Instant m_lastHit;
    Instant m_downUntil;
    std::vector<Key> m_keys;
    std::vector<Request> m_requests;
    std::vector<Step> m_steps;
};

} // namespace herdlock::ops::lab
