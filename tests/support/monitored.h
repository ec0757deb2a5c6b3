#pragma once

#include "diagnosis/health/finding_text.h"
#include "monitor/engine/cache_monitor.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

/// A monitor that looks when it is told to, with files of its own and time that stands still.
class Monitored {
public:
    explicit Monitored(const Url& url)
        : session(must(ops::Session::open({.url = url}, ops::Home::under(m_home.path()), {.clock = clock}))),
          monitor(*session) {}

    /// After this much time. Each finding but the notices, as its severity and its kind.
    QString look(Millis later = 1s) {
        clock->advance(later);
        QStringList lines;
        for (const auto seen = monitor.observe({.time = 0s}); const ops::Finding& finding : seen->findings) {
            if (finding.severity != ops::Finding::Severity::Notice) {
                lines += nameOf(finding.severity) + " " + nameOf(finding.kind);
            }
        }
        return lines.join(", ");
    }

    /// The sentences and advice of the last look.
    [[nodiscard]] QString words() const {
        QStringList lines;
        for (const auto seen = monitor.snapshot(); const ops::Finding& finding : seen->findings) {
            lines += textOf(finding).sentence + " " + textOf(finding).advice;
        }
        return lines.join('\n');
    }

private:
    QTemporaryDir m_home;

public:
    const std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
    const std::shared_ptr<ops::Session> session;
    ops::CacheMonitor monitor;
};

} // namespace herdlock::test
