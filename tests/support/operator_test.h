#pragma once

#include "actions/regenerate/regenerate.h"
#include "diagnosis/health/finding_text.h"
#include "diagnosis/health/lock_findings.h"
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
    std::vector<ops::AuditEntry> audited() { return must(auditLogOf(session()).latest({})); }

    /// Looks at a lock before and after this much time.
    ops::LockReport watchFor(Millis span, const std::string& lock = "lock:hot") {
        look(lock);
        clock().advance(span);
        cache().runDownTtl(lock, span);
        return look(lock);
    }

    /// A classic lock on "hot" that has been watched for longer than is declared.
    ops::LockReport staleClassicLock(Ttl ttl) {
        declareRebuildLocks();
        cache().put("lock:hot", "1", ttl);
        return watchFor(21s);
    }

    void saveConvention(const QString& name, const QByteArray& fields) {
        writeFile(home().conventions() + "/" + name + ".toml", "version = 1\n" + fields);
        session().conventions().reload();
    }

    void declareRebuildLocks() {
        saveConvention("values", "kind = 'rebuild'\npattern = 'lock:{key}'\nexpect = '20s'");
    }

    ops::Outcome release(const ops::ReleaseRequest& request, const ops::Approval& approval = {}) {
        const auto plan = planRelease(session().profile(), request);
        return plan ? applyRelease(session(), *plan, approval) : plan.error();
    }

    ops::Outcome regenerate(const ops::RegenerateRequest& request, const std::stop_token& cancel = {}) {
        const auto plan = planRegenerate(session(), request);
        return plan ? applyRegenerate(session(), *plan, {}, cancel) : plan.error();
    }

    /// After a sweep, worst first.
    std::vector<ops::LockReport> sweptLocks(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        must(session().locks().sweep(depth, {}));
        return session().locks().poll().locks;
    }

    /// Those of the locks that are followed, each with its severity and kind.
    QStringList lockFindings() {
        QStringList lines;
        for (const ops::Finding& finding : ops::findingsOfLocks(session().locks().poll())) {
            lines +=
                QStringList{nameOf(finding.severity), nameOf(finding.kind), textOf(finding).sentence}.join(' ');
        }
        return lines;
    }

    /// After a sweep: each lock's name, convention and subject, in the order of their names.
    QStringList listLocks(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        QStringList lines;
        for (const ops::LockReport& lock : sweptLocks(depth)) {
            lines += QStringList{lock.title, lock.identity().listedUnder().name, lock.identity().subject}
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
