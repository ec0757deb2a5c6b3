#include "diagnosis/health/examination.h"

#include "diagnosis/health/lock_findings.h"
#include "diagnosis/health/server_findings.h"
#include "diagnosis/health/stampede_findings.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

void makeIdsUnique(std::vector<Finding>& findings) {
    std::map<QString, int> uses;
    for (Finding& finding : findings) {
        if (const int use = ++uses[finding.id]; use > 1) {
            finding.id += "/" + QString::number(use);
        }
    }
}

class Examination {
public:
    explicit Examination(const HealthEvidence& evidence) : m_seen(evidence) {}

    std::vector<Finding> run() {
        m_found = findingsOfServer(m_seen.history, m_seen.url);
        // With no node answering, all else is out of date.
        if (m_seen.history.nodes().empty() || !m_seen.history.current().broken) {
            for (const auto& [number, database] : m_seen.databases) {
                checkDatabase(number, database);
            }
            checkFiles();
            checkActivity();
        }
        checkRecording();
        std::ranges::stable_sort(m_found, {}, &Finding::rank);
        makeIdsUnique(m_found);
        return std::move(m_found);
    }

private:
    Finding& add(Code code, Finding::Facts facts = {}, QStringList subjects = {}) {
        return m_found.emplace_back(Finding::of(code, std::move(facts), std::move(subjects)));
    }

    /// A node that does not serve us has a finding of its own.
    [[nodiscard]] bool isExplained(const Error& error) const {
        return error.code == ErrorCode::Unreachable && std::ranges::any_of(m_found, [](const Finding& finding) {
                   return std::holds_alternative<Finding::Outage>(finding.facts) ||
                          finding.code == Code::ClientsRefused;
               });
    }

    [[nodiscard]] Error masked(const Error& error) const {
        return {error.code, m_seen.masks.in(displayText(error)).toStdString()};
    }

    void checkDatabase(std::uint32_t number, const DatabaseSnapshot& database) {
        const std::size_t first = m_found.size();
        std::ranges::move(findingsOfLocks(database.locks->snapshot()), std::back_inserter(m_found));
        checkWatched(database.watched);
        if (database.forecast && *database.forecast) {
            checkCliffs(**database.forecast);
        }
        checkGaps(database);
        for (Finding& finding : std::span(m_found).subspan(first)) {
            if (number != m_seen.url.database) {
                finding.database = number;
                finding.id += "@" + QString::number(number);
            }
        }
    }

    void checkWatched(const std::vector<WatchedKey>& watched) {
        Finding finding = Finding::of(Code::WatchedKeyMissing);
        for (const WatchedKey& key : watched) {
            if (key.isMissing()) {
                finding.subjects += m_seen.masks.displayText(key.name);
                finding.names.push_back(key.name);
            }
        }
        if (!finding.names.empty()) {
            m_found.push_back(std::move(finding));
        }
        for (const WatchedKey& key : watched) {
            if (const auto problem = key.row ? key.lockProblem : key.row.error();
                problem && !isExplained(*problem)) {
                add(Code::WatchedKeyUnreadable, masked(*problem), {m_seen.masks.displayText(key.name)});
                break;
            }
        }
    }

    void checkCliffs(const ExpiryForecast& forecast) {
        constexpr int mostCliffs = 3;
        for (int told = 0; const ExpiryBatch& cliff : forecast.cliffs()) {
            const auto left = std::chrono::ceil<Millis>(cliff.from - m_seen.now);
            if (left <= 0ms || ++told > mostCliffs) {
                continue;
            }
            Finding& finding = add(Code::CliffAhead, Finding::Cliff{left, cliff.keys, forecast.isEstimate()},
                                   {forecast.nameOf(*cliff.family)});
            finding.severity = left <= 1h ? Finding::Severity::Warning : Finding::Severity::Notice;
            finding.selection = forecast.keysOfCliff(cliff);
        }
    }

    void checkGaps(const DatabaseSnapshot& database) {
        const auto& sweep = database.sweep;
        const ScanSummary summary = sweep && sweep->summary ? *sweep->summary : ScanSummary();
        std::vector<Error> gaps = sweep && !sweep->summary ? std::vector{sweep->summary.error()} : summary.gaps;
        if (const auto& misplaced = summary.misplacement) {
            std::erase(gaps, misplaced->cause);
            add(misplaced->fitting ? Code::KeysMisplaced : Code::UnknownHashing, misplaced->cause).url =
                misplaced->fitting;
        }
        std::ranges::copy(database.unreadable, std::back_inserter(gaps));
        std::erase_if(gaps, std::bind_front(&Examination::isExplained, this));
        if (!gaps.empty()) {
            add(Code::LocksUnreadable, masked(gaps.front()));
        } else if (summary.endedEarly) {
            add(Code::TooManyLocks);
        }
    }

    void checkFiles() {
        for (const QString& fault : m_seen.brokenFiles) {
            add(Code::BrokenFile, m_seen.masks.in(fault)).id +=
                "/" + QString::number(qChecksum(fault.toUtf8()), 16);
        }
        if (const auto& why = m_seen.whyNotRemembered) {
            add(Code::NotRemembered, *why);
        }
    }

    void checkActivity() {
        if (m_seen.activity != nullptr) {
            std::ranges::move(findingsOfStampedes(*m_seen.activity, m_seen.url.database, m_seen.now),
                              std::back_inserter(m_found));
        }
        if (const auto& why = m_seen.whyNotHeard) {
            add(Code::NoActivity, *why);
        }
    }

    void checkRecording() {
        if (const auto& why = m_seen.whyNotRecorded) {
            // A check answers for the cache, and often runs as a user who has no folder to write to.
            add(Code::NotRecorded, *why).severity =
                m_seen.isOneOff ? Finding::Severity::Notice : Finding::Severity::Warning;
        }
    }

    const HealthEvidence& m_seen;
    std::vector<Finding> m_found;
};

} // namespace

std::vector<Finding> findingsOf(const HealthEvidence& evidence) {
    return Examination(evidence).run();
}

} // namespace herdlock::ops
