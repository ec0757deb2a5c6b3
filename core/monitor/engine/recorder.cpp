#include "monitor/engine/recorder.h"

#include <QRandomGenerator>

namespace herdlock::ops {
namespace {

template <class T>
void keepLatest(std::vector<T>& items, std::ptrdiff_t most) {
    // In halves, so that a long failure costs no copying at each look.
    if (std::ssize(items) > 2 * most) {
        items.erase(items.begin(), items.end() - most);
    }
}

template <class T>
void putBack(std::vector<T>& earlier, std::vector<T>& later) {
    std::ranges::move(later, std::back_inserter(earlier));
    later = std::move(earlier);
}

} // namespace

Recorder::Recorder(const Session& session)
    : m_session(session),
      m_store(session.home(), session.profile()),
      m_id(QRandomGenerator::global()->generate()) {}

std::vector<Episode> Recorder::recall() const {
    const WallTime now = m_session.clock()->wallNow();
    auto history = m_store.read({{now - NodeChange::sameWithin, now}, HistoryQuery::Parts::Events}, now);
    auto episodes = history ? std::move(history->episodes) : std::vector<Episode>();
    std::erase_if(episodes,
                  [](const Episode& each) { return each.resolved && each.basis != Episode::Basis::Moment; });
    return episodes;
}

void Recorder::note(const std::shared_ptr<const CacheSnapshot>& snapshot) {
    const std::scoped_lock lock(m_mutex);
    if (!m_latest || m_latest->history != snapshot->history) {
        noteFigures(*snapshot);
    }
    std::ranges::copy(snapshot->justFinished, std::back_inserter(m_unsaved.locks));
    std::ranges::copy_if(snapshot->changes, std::back_inserter(m_unsaved.episodes),
                         [](const Episode& episode) { return episode.resolved.has_value(); });
    dropSurplus();
    m_latest = snapshot;
}

void Recorder::noteFigures(const CacheSnapshot& snapshot) {
    // Who is refused at the door has seen nothing, not even an outage.
    const bool isRefused = !snapshot.server && snapshot.server.error().code != ErrorCode::Unreachable;
    if (snapshot.history->nodes().empty() || isRefused) {
        return;
    }
    const HealthSample& sample = m_unsaved.samples.emplace_back(snapshot.history->last());
    const Millis longestPause = (m_session.budget().isMetered ? 30s : 0s) + 10s + 2 * snapshot.url.timeout;
    if (m_watched && (sample.start - m_watched->until > longestPause || sample.start < m_watched->until)) {
        m_unsaved.watched.push_back(*m_watched);
        m_watched.reset();
    }
    m_watched = {m_watched ? m_watched->from : sample.start, sample.start};
}

void Recorder::dropSurplus() {
    keepLatest(m_unsaved.samples, 600);
    keepLatest(m_unsaved.locks, 5000);
    keepLatest(m_unsaved.episodes, 1000);
    // Time whose figures were dropped is a gap.
    const WallTime first = m_unsaved.samples.empty() ? WallTime::max() : m_unsaved.samples.front().start;
    if (m_watched && m_watched->until - first > 1min) {
        m_watched->from = std::max(m_watched->from, first - 1min);
    }
    std::erase_if(m_unsaved.watched, [&](const TimeSpan& span) { return span.until < first - 1min; });
}

Result<void> Recorder::save(Then then) {
    std::unique_lock lock(m_mutex);
    const auto latest = m_latest;
    if (!latest) {
        return {};
    }
    Recording unsaved = std::exchange(m_unsaved, {});
    Recording all = unsaved;
    if (m_watched) {
        all.watched.push_back(*m_watched);
    }
    lock.unlock();
    std::ranges::copy(latest->episodes, std::back_inserter(all.episodes));

    auto saved = m_store.record(all, latest->look(), {m_id, then == Then::GoesOn ? 3 * interval : 0ms});
    if (!saved) {
        lock.lock();
        putBack(unsaved.samples, m_unsaved.samples);
        putBack(unsaved.watched, m_unsaved.watched);
        putBack(unsaved.locks, m_unsaved.locks);
        putBack(unsaved.episodes, m_unsaved.episodes);
        return saved;
    }
    const Clock& clock = *m_session.clock();
    if (m_pruned && clock.since(*m_pruned) < 1min) {
        return {};
    }
    m_pruned = clock.now();
    return m_store.prune(clock.wallNow());
}

} // namespace herdlock::ops
