#include "monitor/alerts/outbox.h"

#include <QSet>

namespace herdlock::ops {
namespace {

// A storm's first alert waits for the others.
constexpr Millis quietBeforePost = 1200ms;
constexpr Millis longestGathering = 3s;

// One that goes on is told in summaries.
constexpr std::size_t mostPosts = 30;
constexpr Millis mostPostsWithin = 10min;
constexpr Millis betweenSummaries = 1min;

} // namespace

bool Outbox::add(Alert alert, Instant now) {
    m_firstAdded = m_waiting.empty() ? now : m_firstAdded;
    m_lastAdded = now;
    const bool isFull = m_waiting.size() == capacity;
    if (isFull) {
        m_waiting.erase(m_waiting.begin());
    }
    m_waiting.push_back(std::move(alert));
    return !isFull;
}

std::vector<Alert> Outbox::due(Instant now) const {
    const Instant gathered = std::min(m_lastAdded + quietBeforePost, m_firstAdded + longestGathering);
    if (m_waiting.empty() || now < std::max(gathered, m_nextTry)) {
        return {};
    }
    if (!m_failed.empty()) {
        return m_failed;
    }
    if (m_posts.size() == mostPosts && now - m_posts.front() < mostPostsWithin) {
        return now - m_posts.back() >= betweenSummaries ? m_waiting : std::vector<Alert>();
    }
    return nextMessageAmong(m_waiting);
}

void Outbox::notePosted(const std::vector<Alert>& posted, Instant now) {
    QSet<QString> ids;
    std::ranges::for_each(posted, [&](const Alert& alert) { ids.insert(alert.id); });
    std::erase_if(m_waiting, [&](const Alert& alert) { return ids.contains(alert.id); });
    m_backOff = 0ms;
    m_failed.clear();
    m_posts.push_back(now);
    if (m_posts.size() > mostPosts) {
        m_posts.pop_front();
    }
}

Millis Outbox::noteFailure(std::vector<Alert> tried, Instant now) {
    m_failed = std::move(tried);
    m_backOff = std::clamp<Millis>(2 * m_backOff, 1s, 5min);
    m_nextTry = now + m_backOff;
    return m_backOff;
}

} // namespace herdlock::ops
