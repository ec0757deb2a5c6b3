#pragma once

#include "ops/session.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

/// A test with an operator's session on each server, with files of its own and time that stands still.
class OperatorTest : public OnEachServer {
protected:
    void prepare() override {
        m_directory = std::make_unique<QTemporaryDir>();
        m_clock = std::make_shared<ManualClock>();
        reopen({});
    }

    /// As a new run of the program would. The profile's URL is filled in.
    void reopen(ops::Profile profile) {
        profile.url = cache().url();
        m_session = must(ops::Session::open(profile, home(), {.clock = m_clock}));
    }

    [[nodiscard]] ops::Home home() const { return ops::Home::under(m_directory->path()); }
    ops::Session& session() { return *m_session; }
    ManualClock& clock() { return *m_clock; }
    ops::LockReport look(const std::string& lock = "lock:hot") {
        return must(must(session().locks().look(lock)));
    }
    std::vector<ops::AuditEntry> audited() { return must(session().audit().latest({})); }

    /// A classic lock on "hot" that has been watched for long enough to be stale.
    ops::LockReport staleClassicLock(Ttl ttl) {
        cache().put("lock:hot", "1", ttl);
        look();
        clock().advance(21s);
        if (ttl) {
            // The server's time has not jumped with ours, so to the same run the lock would look renewed.
            reopen(session().profile());
        }
        return look();
    }

    void saveConvention(const QString& name, const QByteArray& fields) {
        writeFile(home().conventions() + "/" + name + ".toml", "version = 1\n" + fields);
        session().conventions().reload();
    }

    /// After a sweep: each lock's name, convention and subject, in the order of their names.
    QStringList listLocks(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        must(session().locks().sweep(depth, {}));
        QStringList lines;
        for (const ops::LockReport& lock : session().locks().poll().locks) {
            lines += QStringList{lock.title, lock.identity().convention->name, lock.identity().subject}
                         .join(' ')
                         .trimmed();
        }
        lines.sort();
        return lines;
    }

    void saveRecipe(const ops::Arguments& command) {
        must(session().recipes().add({.name = "hot",
                                      .pattern = must(ops::KeyPattern::parse("h{rest}")),
                                      .source = ops::CommandSource{command},
                                      .settings = {.ttl = 600s}}));
    }

private:
    std::unique_ptr<QTemporaryDir> m_directory;
    std::shared_ptr<ManualClock> m_clock;
    std::shared_ptr<ops::Session> m_session;
};

} // namespace herdlock::test
