#include "monitor/history/episode_table.h"

#include "base/text/json_values.h"
#include "diagnosis/history/standing.h"

#include <QJsonDocument>

namespace herdlock::ops::episode_table {
namespace {

struct Row {
    QVariant id;
    Episode episode;
    QJsonObject signatures{}; ///< Until when each recorder's holds.
};

/// In `closed_ms`, for one that is open. One index then finds all that reach into a span.
constexpr qint64 never = std::numeric_limits<qint64>::max();

std::vector<Row> rowsWhere(const Database::Transaction& file, const QString& condition,
                           const QVariantList& values) {
    std::vector<Row> rows;
    file.each("SELECT id, episode, signatures FROM episodes WHERE " + condition, values,
              [&](const QSqlQuery& row) {
                  const auto object = [&](int column) {
                      return QJsonDocument::fromJson(row.value(column).toByteArray()).object();
                  };
                  rows.push_back({row.value(0), Episode::fromJson(object(1)), object(2)});
              });
    return rows;
}

void save(const Database::Transaction& file, const Row& row) {
    const auto& resolved = row.episode.resolved;
    file.each("REPLACE INTO episodes VALUES (?, ?, ?, ?, ?, ?)",
              {row.id, row.episode.topic, millisOf(row.episode.opened), resolved ? millisOf(*resolved) : never,
               QString(jsonLine(row.episode.json())),
               resolved ? QString() : QString(jsonLine(row.signatures))});
}

/// For one that was resolved by a program which did not know yet that another reports it. The latest row is
/// first.
void reopen(const Database::Transaction& file, std::vector<Row>& rows, const Episode& episode) {
    const auto latest = std::ranges::find_if(
        rows, [&](const Row& row) { return episode.newsBeside({&row.episode}) != episode.subjects; });
    if (latest != rows.end() && episode.basis != Episode::Basis::Moment &&
        episode.lastSeen > latest->episode.resolved.value_or(WallTime::max())) {
        latest->episode.resolved = episode.resolved;
        latest->episode.lastSeen = episode.lastSeen;
        latest->episode.wasUnchecked = false;
        save(file, *latest);
    }
}

} // namespace

void add(const Database::Transaction& file, const Episode& episode) {
    const bool isMoment = episode.basis == Episode::Basis::Moment;
    const WallTime since = episode.opened - (isMoment ? NodeChange::sameWithin : 0ms);
    auto rows = rowsWhere(file, "closed_ms >= ? AND topic = ? ORDER BY closed_ms DESC",
                          {millisOf(since), episode.topic});
    std::erase_if(rows, [&](const Row& row) {
        return !row.episode.saysAsMuchAs(episode) ||
               (!isMoment && row.episode.opened > episode.resolved.value_or(WallTime::max()));
    });
    std::vector<const Episode*> known;
    std::ranges::transform(rows, std::back_inserter(known), [](const Row& row) { return &row.episode; });
    const auto news = episode.newsBeside(known);
    if (!news) {
        reopen(file, rows, episode);
    } else if (const auto storm =
                   std::ranges::find_if(rows, [&](const Row& row) { return row.episode.isJoinedBy(episode); });
               storm != rows.end()) {
        storm->episode.join(*news);
        storm->episode.lacksSubjects |= episode.lacksSubjects;
        storm->episode.message = episode.message;
        save(file, *storm);
    } else {
        Row row{QVariant(), episode};
        row.episode.subjects = *news;
        save(file, row);
    }
}

void review(const Database::Transaction& file, const Look& look, const QString& recorder, Millis signsFor) {
    for (Row& row : rowsWhere(file, "closed_ms = ?", {never})) {
        const QJsonObject before = row.signatures;
        const Standing standing = standingOf(row.episode, look, before.contains(recorder));
        for (const QString& other : before.keys()) {
            if (other == recorder ? standing == Standing::Ended : timeIn(before[other]) <= look.now) {
                row.signatures.remove(other);
            }
        }
        if (standing == Standing::Reported) {
            row.signatures.insert(recorder, millisOf(look.now + signsFor));
        }
        if (standing != Standing::Ended || row.signatures.isEmpty()) {
            applyStanding(row.episode, standing, look.now);
        }
        if (row.signatures != before || row.episode.resolved) {
            save(file, row);
        }
    }
}

void read(const Database::Transaction& file, const HistoryQuery& query, History& history) {
    const qint64 limit = query.mostEpisodes ? static_cast<qint64>(*query.mostEpisodes) + 1 : -1;
    auto rows = rowsWhere(file, "closed_ms >= ? AND opened_ms <= ? ORDER BY closed_ms DESC LIMIT ?",
                          {millisOf(query.span.from), millisOf(query.span.until), limit});
    if (std::ssize(rows) == limit) {
        history.lacksEpisodes = true;
        rows.pop_back();
    }
    std::ranges::sort(rows, {},
                      [](const Row& row) { return std::pair(row.episode.opened, row.id.toLongLong()); });
    for (Row& row : rows) {
        history.episodes.push_back(std::move(row.episode));
    }
}

} // namespace herdlock::ops::episode_table
