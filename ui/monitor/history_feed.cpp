#include "ui/monitor/history_feed.h"

namespace herdlock::ui {

HistoryFeed::HistoryFeed(std::shared_ptr<ops::Session> session, QThreadPool& pool, QWidget& page, Wanted wanted)
    : m_session(std::move(session)), m_wanted(std::move(wanted)), m_reader(pool) {
    m_ticker.callOnTimeout(this, [this, &page] {
        if (page.isVisible() && !m_reader.isBusy()) {
            reload();
        }
    });
}

void HistoryFeed::reload() {
    const auto fetch = [session = m_session, query = m_wanted()](const Job& job) {
        return fetchTimeline(session->home(), session->profile(), query, session->clock()->wallNow(),
                             job.stopToken())
            .map([&](ops::ShownTimeline timeline) {
                return job.shareLarge(std::make_unique<ops::ShownTimeline>(std::move(timeline)));
            });
    };
    m_reader.run(fetch, [this, started = m_session->clock()->now()](const auto& timeline) {
        // A long history must not keep a core busy, here or at a watcher.
        m_ticker.start(std::clamp<Millis>(m_session->clock()->since(started) * 50, 2s, 30s));
        emit read(timeline);
    });
}

} // namespace herdlock::ui
