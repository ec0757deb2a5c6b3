#include "ops/locks/verdict.h"

#include "ops/display.h"

#include <QCoreApplication>

namespace herdlock::ops {
namespace {

class Judge {
    Q_DECLARE_TR_FUNCTIONS(Judge)

public:
    explicit Judge(const Evidence& evidence) : m_seen(evidence) {}

    Judgement run() {
        const auto& token = m_seen.identity.token;
        const Verdict verdict = token && !m_seen.isEternal() ? ofOwn(*token) : ofForeign();
        if (m_seen.identity.mayBeData) {
            m_reasons += tr(
                "It may be data of the application's, so it is never called stale. If it is a lock, put its prefix in the connection's URL, or give its key a recipe.");
            return {verdict <= Verdict::Suspect ? Verdict::Suspect : Verdict::Active, false, m_reasons};
        }
        if (blocking()) {
            m_reasons +=
                tr("The value it guards, %1, is missing, so callers are waiting.").arg(m_seen.identity.subject);
        }
        return {verdict, blocking(), m_reasons};
    }

private:
    [[nodiscard]] bool blocking() const { return m_seen.value.state == GuardedValue::State::Missing; }

    Verdict because(Verdict verdict, const QString& reason) {
        m_reasons += reason;
        return verdict;
    }

    /// One look tells: a live holder renews after a third of its lease, so two renewals have been missed.
    Verdict ofOwn(const LockToken& token) {
        if (token.state == LockToken::State::Failed) {
            return because(Verdict::Failed,
                           tr("Its generation failed. The lock stays a moment to spare the origin."));
        }
        if (!m_seen.ttl) {
            return ofOwnWithoutTtl(token);
        }
        const Millis left = *m_seen.ttl;
        if (left < token.lease / 3 - m_seen.tick) {
            m_reasons += tr("Its holder has stopped renewing it: %1 is left of a lease of %2.")
                             .arg(shownTtl(left), shown(token.lease));
            return because(Verdict::Stale, tr("A live holder renews every %1, so this one has died or hangs.")
                                               .arg(shown(token.lease / 3)));
        }
        if (left < token.lease * 2 / 3 - m_seen.tick - 1s) {
            return ofLive(tr("A renewal is late. It turns stale when under %1 of its lease is left.")
                              .arg(shown(token.lease / 3)));
        }
        return ofLive(
            tr("Its holder renews it every %1, and no renewal is overdue.").arg(shown(token.lease / 3)));
    }

    Verdict ofOwnWithoutTtl(const LockToken& token) {
        const QString facts = tr("A live holder renews it every %1, and it has been seen unchanged for %2.")
                                  .arg(shown(token.lease / 3), shownTtl(m_seen.unchanged));
        return m_seen.unchanged > token.lease * 2 / 3 + m_seen.tick
                   ? because(Verdict::Stale, facts)
                   : ofLive(tr("This server tells no TTLs, so only watching shows whether it is renewed. %1")
                                .arg(facts));
    }

    Verdict ofLive(const QString& sign) {
        m_reasons += sign;
        if (blocking() && m_seen.age > m_seen.expected) {
            return because(Verdict::Suspect,
                           tr("It has been held for %1, and a generation should take %2 at most.")
                               .arg(shownTtl(m_seen.age), shown(m_seen.expected)));
        }
        return Verdict::Active;
    }

    Verdict ofForeign() {
        if (!m_seen.ttl) {
            m_reasons += m_seen.hidesTtl
                             ? tr("This server tells no TTLs, so whether it will clear by itself is unknown.")
                             : tr("It has no expiry, so it will never clear by itself.");
        }
        if (const auto finished = signOfFinishedWork()) {
            m_reasons += *finished;
            return because(Verdict::Leftover, tr("Its holder never deletes such a lock, so the work is done."));
        }
        if (m_seen.renewing) {
            return ofLive(tr("It is being renewed."));
        }
        const Verdict young = m_seen.isEternal() ? Verdict::Suspect : Verdict::Active;
        if (!m_seen.watched) {
            return because(
                young,
                tr("Its age is unknown: either this user may not send WATCH, or too many locks like it are being watched."));
        }
        const QString watched = shown(std::chrono::floor<std::chrono::seconds>(*m_seen.watched));
        if (*m_seen.watched > m_seen.expected) {
            return because(
                Verdict::Stale,
                tr("It has not changed in the %1 it was watched, and a generation should take %2 at most.")
                    .arg(watched, shown(m_seen.expected)));
        }
        return because(young, tr("It has been watched for %1, and a generation may take %2.")
                                  .arg(watched, shown(m_seen.expected)));
    }

    [[nodiscard]] std::optional<QString> signOfFinishedWork() const {
        // A lock that has outlived its value and can never expire is stale, whatever happened under it.
        if (!m_seen.identity.convention->neverDeleted || (blocking() && !m_seen.ttl)) {
            return std::nullopt;
        }
        if (m_seen.valueRefreshed) {
            return tr("A new value was stored under this same lock.");
        }
        if (m_seen.value.ttl && m_seen.refreshWindow && *m_seen.value.ttl > *m_seen.refreshWindow) {
            return tr("The value is fresh: it has %1 left, and is refreshed at %2.")
                .arg(shownTtl(m_seen.value.ttl), shown(*m_seen.refreshWindow));
        }
        return std::nullopt;
    }

    const Evidence& m_seen;
    QStringList m_reasons;
};

} // namespace

QString nameOf(Verdict verdict) {
    constexpr std::array names{"stale", "suspect", "failed", "active", "leftover"};
    return names.at(static_cast<std::size_t>(verdict));
}

QString titleOf(Verdict verdict) {
    constexpr std::array titles{QT_TRANSLATE_NOOP("QObject", "Stale"), QT_TRANSLATE_NOOP("QObject", "Suspect"),
                                QT_TRANSLATE_NOOP("QObject", "Failed"), QT_TRANSLATE_NOOP("QObject", "Active"),
                                QT_TRANSLATE_NOOP("QObject", "Leftover")};
    return QObject::tr(titles.at(static_cast<std::size_t>(verdict)));
}

Judgement judge(const Evidence& evidence) {
    return Judge(evidence).run();
}

} // namespace herdlock::ops
