#include "training/lab/recording.h"

#include <algorithm>
#include <utility>

namespace herdlock::ops::lab {

Recording::Recording(Clock& clock, int clients, int keys)
    : m_clock(clock),
      m_keys(static_cast<std::size_t>(keys)),
      m_requests(static_cast<std::size_t>(clients) + 1) {}

void Recording::begin(Instant start) {
    const std::scoped_lock lock(m_mutex);
    m_start = start;
}

void Recording::beginRequest(std::size_t client, int key) {
    const std::scoped_lock lock(m_mutex);
    m_requests.at(client) = {key};
}

std::optional<Step::Kind> Recording::newsIn(Step::Kind kind, Request& request, Instant now) {
    using enum Step::Kind;
    constexpr Millis betweenHits = 25ms;
    const auto once = [](bool& wasNoted, Step::Kind first) {
        return std::exchange(wasNoted, true) ? std::nullopt : std::optional(first);
    };
    switch (kind) {
    case Hit:
        if (std::exchange(request.hasRead, true) || now - m_lastHit < betweenHits) {
            return std::nullopt;
        }
        m_lastHit = now;
        return Hit;
    case Miss:
        // A hand-written lock waits by reading again and again.
        return request.wasRefused ? once(request.waits, Waits) : once(request.hasRead, Miss);
    case LockRefused:
        return once(request.wasRefused, kind);
    case Waits:
        return once(request.waits, kind);
    case LockTaken:
        request.wasRefused = false;
        return kind;
    default:
        return kind;
    }
}

void Recording::note(std::size_t client, Step::Kind kind) {
    std::unique_lock lock(m_mutex);
    const int key = m_requests.at(client).key;
    lock.unlock();
    note(client, key, kind);
}

void Recording::note(std::size_t client, int key, Step::Kind kind, Ttl lasts) {
    using enum Step::Kind;
    // In a tenth of a second. It bounds the memory of the longest run, and is above what a class can see.
    constexpr std::size_t mostSteps = 1500;
    const std::scoped_lock lock(m_mutex);
    const Instant now = m_clock.now();
    const Instant until = lasts ? now + *lasts : Instant::max();
    Key& state = m_keys.at(static_cast<std::size_t>(key));
    Request& request = m_requests.at(client);
    request.key = key;
    if (kind == Stored || kind == Miss) {
        state.cachedUntil = kind == Stored ? until : std::min(state.cachedUntil, now);
    } else if (kind == LockTaken || kind == LockRenewed || kind == BacksOff || kind == LockReleased) {
        state.lockedUntil = kind == LockReleased ? now : until;
        state.holder = static_cast<std::uint16_t>(client);
    }
    if (const auto news = newsIn(kind, request, now); news && m_steps.size() < mostSteps) {
        m_steps.push_back({std::chrono::floor<Millis>(now - m_start), static_cast<std::uint16_t>(client),
                           static_cast<std::uint16_t>(key), *news});
    }
}

void Recording::setCached(int key, Millis ttl) {
    const std::scoped_lock lock(m_mutex);
    m_keys.at(static_cast<std::size_t>(key)).cachedUntil = m_clock.now() + ttl;
}

void Recording::noteOutage(Millis lasts) {
    const std::scoped_lock lock(m_mutex);
    m_downUntil = m_clock.now() + lasts;
    std::ranges::fill(m_keys, Key());
}

std::vector<Step> Recording::takeSteps() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_steps, {});
}

CacheState Recording::state() const {
    const std::scoped_lock lock(m_mutex);
    const Instant now = m_clock.now();
    const auto left = [now](Instant until) {
        return until > now ? std::chrono::ceil<Millis>(until - now) : 0ms;
    };
    const Key& first = m_keys.front();
    CacheState state{.valueLeft = left(first.cachedUntil), .isDown = now < m_downUntil};
    if (first.lockedUntil > now) {
        state.holder = first.holder;
        state.leaseLeft =
            first.lockedUntil == Instant::max() ? std::nullopt : std::optional(left(first.lockedUntil));
    }
    for (const Key& key : m_keys) {
        state.cachedKeys += key.cachedUntil > now ? 1 : 0;
        state.lockedKeys += key.lockedUntil > now ? 1 : 0;
    }
    return state;
}

} // namespace herdlock::ops::lab
