#include "ui/shell/fleets.h"

#include "diagnosis/health/finding_text.h"
#include "ui/shell/desktop_notice.h"

namespace herdlock::ui {

Fleets::Fleets(const ops::Home& home, QThreadPool& pool) : m_pool(pool), m_saved(home, pool) {
    attach(m_saved);
}

void Fleets::attach(Fleet& fleet) {
    fleet.setLoadLimit(m_loadLimit);
    connect(&fleet, &Fleet::changed, this, &Fleets::changed);
    connect(&fleet, &Fleet::membersChanged, this, &Fleets::membersChanged);
    connect(&fleet, &Fleet::alarmed, this, [](const QString& cache, const std::vector<ops::Finding>& findings) {
        QStringList sentences;
        std::ranges::transform(findings, std::back_inserter(sentences),
                               [](const ops::Finding& each) { return textOf(each).sentence; });
        notifyDesktop(tr("%1 has a critical problem").arg(cache), sentences.join('\n'));
    });
}

void Fleets::setDemo(const ops::Demo* demo) {
    shown().close();
    auto before =
        std::exchange(m_demo, demo == nullptr ? nullptr : std::make_unique<Fleet>(demo->home(), m_pool));
    emit shownChanged(shown());
    before.reset();
    emit membersChanged();
    if (demo == nullptr) {
        return;
    }
    std::vector<ops::ProfileStore::Listed> listed;
    for (const ops::Profile& profile : demo->profiles()) {
        listed.push_back({profile.name, profile});
    }
    attach(*m_demo);
    m_demo->setProfiles(listed);
}

void Fleets::setLoadLimit(double limit) {
    m_loadLimit = limit;
    m_saved.setLoadLimit(limit);
    if (m_demo) {
        m_demo->setLoadLimit(limit);
    }
}

std::shared_ptr<ops::Session> Fleets::sessionOf(const ops::Profile& profile) const {
    const auto session = m_demo ? m_demo->sessionOf(profile) : nullptr;
    return session ? session : m_saved.sessionOf(profile);
}

bool Fleets::keeps(const MonitorFeed& feed) const {
    return (m_demo && m_demo->keeps(feed)) || m_saved.keeps(feed);
}

} // namespace herdlock::ui
