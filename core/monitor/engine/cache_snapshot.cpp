#include "monitor/engine/cache_snapshot.h"

namespace herdlock::ops {
namespace {

void addErrors(std::vector<Error>& all, const std::vector<Error>& more, std::uint32_t database,
               const Url& url) {
    for (const Error& error : more) {
        // An outage is the same in each.
        if (std::ranges::count(all, error) == 0) {
            all.push_back(
                database == url.database
                    ? error
                    : failure(error.code,
                              QObject::tr("Database %1: %2").arg(QString::number(database), displayText(error)))
                          .value());
        }
    }
}

} // namespace

std::optional<Finding::Severity> CacheSnapshot::severity() const {
    return findings.empty() || findings.front().severity == Finding::Severity::Notice
               ? std::nullopt
               : std::optional(findings.front().severity);
}

const DatabaseSnapshot& CacheSnapshot::in(std::uint32_t database) const {
    static const DatabaseSnapshot nothing;
    const auto found = databases.find(database);
    return found == databases.end() ? nothing : found->second;
}

std::vector<const LockReport*> CacheSnapshot::locks() const {
    std::vector<const LockReport*> all;
    for (const auto& [number, database] : databases) {
        const auto merged = std::ssize(all);
        std::ranges::transform(database.locks->snapshot().locks, std::back_inserter(all),
                               [](const LockReport& lock) { return &lock; });
        std::ranges::inplace_merge(all, all.begin() + merged,
                                   [](const LockReport* a, const LockReport* b) { return a->isWorseThan(*b); });
    }
    return all;
}

VerdictCounts CacheSnapshot::verdictCounts() const {
    VerdictCounts sums{};
    for (const auto& [number, database] : databases) {
        std::ranges::transform(sums, countVerdicts(database.locks->snapshot().locks), sums.begin(),
                               std::plus());
    }
    return sums;
}

std::optional<FinishedSweep> CacheSnapshot::sweep() const {
    auto whole = own().sweep;
    if (!whole || !whole->summary) {
        return whole;
    }
    ScanSummary& sum = *whole->summary;
    for (const auto& [number, database] : databases) {
        if (const auto& other = database.sweep; other && number != url.database) {
            const ScanSummary summary = other->summary
                                            ? *other->summary
                                            : ScanSummary{.keysSwept = 0, .gaps = {other->summary.error()}};
            addErrors(sum.gaps, summary.gaps, number, url);
            sum.endedEarly |= summary.endedEarly;
            sum.keysSwept = sum.keysSwept && summary.keysSwept
                                ? std::optional(*sum.keysSwept + *summary.keysSwept)
                                : std::nullopt;
        }
    }
    return whole;
}

std::vector<Error> CacheSnapshot::unreadable() const {
    std::vector<Error> all;
    for (const auto& [number, database] : databases) {
        addErrors(all, database.unreadable, number, url);
    }
    return all;
}

std::vector<Error> CacheSnapshot::gaps() const {
    const auto swept = sweep();
    const ScanSummary summary = swept && swept->summary ? *swept->summary : ScanSummary();
    auto all = summary.gaps.empty() ? unreadable() : summary.gaps;
    if (summary.endedEarly) {
        all.push_back(failure(ErrorCode::TooBig, QObject::tr("It stops at %L1 locks.").arg(mostLocks)).value());
    }
    return all;
}

QStringList CacheSnapshot::omissions() const {
    SweepCoverage coverage{.isDeep = own().locks->snapshot().coverage.isDeep};
    for (const auto& [number, database] : databases) {
        coverage.unreadNamed += database.locks->snapshot().coverage.unreadNamed;
        coverage.unreadFree += database.locks->snapshot().coverage.unreadFree;
    }
    QStringList parts = coverage.omissions(url);
    if (url.kind != ServerKind::Redis) {
        return parts;
    }
    const auto counts = history->server().keysByDatabase();
    if (!counts) {
        return parts << QObject::tr("databases other than %1").arg(url.database);
    }
    std::uint64_t elsewhere = 0;
    for (const auto& [number, keys] : *counts) {
        elsewhere += number == url.database || in(number).sweep ? 0 : keys;
    }
    if (elsewhere > 0) {
        parts += QObject::tr("%1 in other databases").arg(displayKeyCount(elsewhere));
    }
    return parts;
}

} // namespace herdlock::ops
