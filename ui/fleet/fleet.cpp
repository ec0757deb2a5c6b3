#include "ui/fleet/fleet.h"

#include "catalog/profiles/passwords.h"

namespace herdlock::ui {

void Fleet::setProfiles(const std::vector<ops::ProfileStore::Listed>& profiles) {
    std::map<QString, Member> members;
    for (const auto& [name, profile] : profiles) {
        const auto known = m_members.find(name);
        const bool isSame = known != m_members.end() && profile && known->second.profile &&
                            profile->connectsAs(*known->second.profile);
        Member& member =
            members.emplace(name, isSame ? std::move(known->second) : Member{profile}).first->second;
        member.profile = profile;
    }
    m_members = std::move(members);
    reconcile();
}

int Fleet::criticalCount() const {
    return static_cast<int>(std::ranges::count_if(m_members, [](const auto& each) {
        return each.second.feed && each.second.feed->snapshot().severity() == ops::Finding::Severity::Critical;
    }));
}

void Fleet::setLoadLimit(double limit) {
    m_loadLimit = limit;
    for (const auto& [name, member] : m_members) {
        if (member.feed) {
            member.feed->session()->budget().limit = limit;
        }
    }
    if (m_open) {
        m_open->session()->budget().limit = limit;
    }
}

std::shared_ptr<ops::Session> Fleet::sessionOf(const ops::Profile& profile) const {
    const auto member = m_members.find(profile.name);
    if (member == m_members.end() || !member->second.feed) {
        return nullptr;
    }
    const auto& session = member->second.feed->session();
    const bool hasOtherPassword = profile != withoutPasswords(profile) && profile.url != session->profile().url;
    return profile.connectsAs(session->profile()) && !hasOtherPassword ? session : nullptr;
}

std::shared_ptr<MonitorFeed> Fleet::open(const std::shared_ptr<ops::Session>& session) {
    const auto member = m_members.find(session->profile().name);
    const bool isRunning =
        member != m_members.end() && member->second.feed && member->second.feed->session() == session;
    m_open = isRunning ? member->second.feed : newFeed(session);
    reconcile();
    return m_open;
}

void Fleet::close() {
    m_open.reset();
    reconcile();
}

bool Fleet::keeps(const MonitorFeed& feed) const {
    const auto member = m_members.find(feed.session()->profile().name);
    return member != m_members.end() && member->second.feed.get() == &feed &&
           member->second.profile->isMonitored;
}

void Fleet::reconcile() {
    for (auto& [name, member] : m_members) {
        if (m_open && member.profile && member.profile->connectsAs(m_open->session()->profile())) {
            member = {member.profile, m_open};
        } else if (!member.profile || !member.profile->isMonitored) {
            member = {member.profile};
        } else if (member.feed) {
            member.feed->setInBackground(true);
        } else if (!member.starter) {
            start(name, member);
        }
    }
    if (m_open) {
        m_open->setInBackground(false);
    }
    emit membersChanged();
    emit changed();
}

void Fleet::start(const QString& name, Member& member) {
    const auto work = [saved = *member.profile,
                       home = m_home](const Job& job) -> Result<std::shared_ptr<ops::Session>> {
        const ops::Profile profile = withSavedPasswords(saved, job.stopToken());
        if (missingLogin(profile)) {
            return ops::failure(ErrorCode::LoginRefused, tr("The keychain has no password for it."));
        }
        return ops::Session::open(profile, home, {}).map([](std::shared_ptr<ops::Session> session) {
            session->budget().inBackground = true;
            session->recipes().reload();
            return session;
        });
    };
    member.starter = std::make_shared<JobRunner>(m_pool);
    member.starter->run(work, [this, name](const Result<std::shared_ptr<ops::Session>>& session) {
        Member& started = m_members.at(name);
        started.feed = session ? newFeed(*session) : nullptr;
        started.problem = session ? std::nullopt : std::optional(session.error());
        emit changed();
    });
}

std::shared_ptr<MonitorFeed> Fleet::newFeed(const std::shared_ptr<ops::Session>& session) {
    session->budget().limit = m_loadLimit;
    auto feed = std::make_shared<MonitorFeed>(session, m_pool);
    const QString name = session->profile().name;
    connect(feed.get(), &MonitorFeed::updated, this, [this, &own = *feed] {
        if (const auto& alarms = own.snapshot().alarms; !alarms.empty()) {
            emit alarmed(own.session()->profile().title(), alarms);
        }
        emit changed();
    });
    // Queued, because it may destroy the feed.
    connect(
        feed.get(), &MonitorFeed::serverRead, this,
        [this, name, own = std::weak_ptr(feed)] {
            if (const auto alive = own.lock()) {
                stopIfRefused(name, *alive);
            }
        },
        Qt::QueuedConnection);
    return feed;
}

// A wrong password is not tried again and again while nobody is looking.
void Fleet::stopIfRefused(const QString& name, const MonitorFeed& feed) {
    const auto& server = feed.snapshot().server;
    if (!server && ops::Login::refusedIn(server.error()) && &feed != m_open.get() && keeps(feed)) {
        Member& member = m_members.at(name);
        member = {member.profile, nullptr, server.error(), std::make_shared<JobRunner>(m_pool)};
        emit membersChanged();
        emit changed();
    }
}

} // namespace herdlock::ui
