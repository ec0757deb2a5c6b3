#include "monitor/history/lock_table.h"

#include <QSet>

#include <cmath>

namespace herdlock::ops::lock_table {
namespace {

constexpr qint64 mostRows = 60'000;
constexpr std::size_t mostRowsAtOnce = 200;
constexpr std::size_t mostFamilies = 200;
constexpr qsizetype longestName = 200;

int bandOf(Millis held) {
    return static_cast<int>(std::log1p(static_cast<double>(std::max(held, 0ms).count())) / std::log(1.1));
}

struct Merged {
    const FinishedLock* longest;
    qint64 count = 0;
    bool areExact = true;
};

std::vector<Merged> merged(const std::vector<const FinishedLock*>& locks) {
    const bool areMany = locks.size() > mostRowsAtOnce;
    std::map<std::tuple<std::int64_t, QString, bool, int, const FinishedLock*>, Merged> groups;
    QSet<QString> families;
    for (const FinishedLock* lock : locks) {
        if (std::cmp_less(families.size(), mostFamilies)) {
            families.insert(lock->family);
        }
        if (!areMany || families.contains(lock->family)) {
            const std::tuple key(lock->ended.time_since_epoch() / 1min, lock->family, lock->endedNormally(),
                                 bandOf(lock->held), areMany ? nullptr : lock);
            Merged& group = groups.try_emplace(key, lock).first->second;
            group.longest = lock->held > group.longest->held ? lock : group.longest;
            group.areExact &= lock->heldIsExact;
            ++group.count;
        }
    }
    std::vector<Merged> rows;
    std::ranges::transform(groups, std::back_inserter(rows), [](const auto& each) { return each.second; });
    return rows;
}

/// Those that no other recorder has told of.
std::vector<const FinishedLock*> newAmong(const Database::Transaction& file,
                                          const std::vector<FinishedLock>& locks, qint64 recorder) {
    // Each notices the end at its own next look.
    constexpr Millis slack = 10s;
    const auto [first, last] = std::ranges::minmax_element(locks, {}, &FinishedLock::ended);
    QHash<QString, int> names;
    QSet<QString> busyFamilies;
    file.each("SELECT name, family, count FROM locks WHERE ended_ms BETWEEN ? AND ? AND recorder <> ?",
              {millisOf(first->ended - slack), millisOf(last->ended + slack), recorder},
              [&](const QSqlQuery& row) {
                  ++names[row.value(0).toString()];
                  if (row.value(2).toLongLong() > 1) {
                      busyFamilies.insert(row.value(1).toString());
                  }
              });
    std::vector<const FinishedLock*> fresh;
    for (const FinishedLock& lock : locks) {
        if (!busyFamilies.contains(lock.family.left(longestName)) &&
            names[lock.title.left(longestName)]-- <= 0) {
            fresh.push_back(&lock);
        }
    }
    return fresh;
}

} // namespace

void add(const Database::Transaction& file, const std::vector<FinishedLock>& locks, qint64 recorder) {
    if (locks.empty()) {
        return;
    }
    for (const auto& [lock, count, areExact] : merged(newAmong(file, locks, recorder))) {
        file.each("INSERT INTO locks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  {millisOf(lock->ended), lock->family.left(longestName), lock->title.left(longestName),
                   lock->database, qint64{lock->held.count()}, bandOf(lock->held), lock->endedNormally(),
                   areExact ? 0 : count, count, recorder});
    }
}

void compact(const Database::Transaction& file, WallTime now) {
    const auto rows = [&] { return file.value("SELECT count(*) FROM locks").toLongLong(); };
    if (rows() <= mostRows) {
        return;
    }
    for (const Millis slot : std::initializer_list<Millis>{1min, 1h, 24h}) {
        const qint64 before = millisOf(now - slot);
        // With one max(), SQLite takes the bare columns from the row that has it.
        file.each(
            "CREATE TEMP TABLE merged AS SELECT ended_ms, family, name, database, max(held_ms), band, normal, "
            "sum(inexact), sum(count), recorder FROM locks WHERE ended_ms < ? "
            "GROUP BY ended_ms / ?, family, band, normal",
            {before, qint64{slot.count()}});
        file.each("DELETE FROM locks WHERE ended_ms < ?", {before});
        file.each("INSERT INTO locks SELECT * FROM merged");
        file.each("DROP TABLE merged");
        if (rows() <= mostRows / 2) {
            return;
        }
    }
    file.each(
        "DELETE FROM locks WHERE rowid IN (SELECT rowid FROM locks ORDER BY ended_ms DESC LIMIT -1 OFFSET ?)",
        {mostRows / 2});
}

std::vector<FamilyHoldTimes> read(const Database::Transaction& file, const TimeSpan& span) {
    std::map<QString, std::pair<FamilyHoldTimes, HoldTimes::Counts>> families;
    file.each("SELECT family, normal, max(held_ms), sum(count), sum(inexact), name, database FROM locks "
              "WHERE ended_ms BETWEEN ? AND ? GROUP BY family, normal, band ORDER BY family, normal, band",
              {millisOf(span.from), millisOf(span.until)}, [&](const QSqlQuery& row) {
                  auto& [holds, counts] = families[row.value(0).toString()];
                  const bool isNormal = row.value(1).toBool();
                  (isNormal ? counts[Millis(row.value(2).toLongLong())] : holds.stuck) +=
                      row.value(3).toULongLong();
                  holds.areExact &= !isNormal || row.value(4).toLongLong() == 0;
                  holds.longestLock = row.value(5).toString();
                  holds.database = row.value(6).toUInt();
              });
    std::vector<FamilyHoldTimes> all;
    for (auto& [family, known] : families) {
        known.first.family = family;
        known.first.times = HoldTimes::of(known.second).value_or(HoldTimes());
        all.push_back(std::move(known.first));
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const FamilyHoldTimes& each) { return each.times.count + each.stuck; });
    all.resize(std::min(all.size(), mostFamilies));
    return all;
}

} // namespace herdlock::ops::lock_table
