#include "monitor/history/history_store.h"

#include "catalog/profiles/cache_id.h"
#include "monitor/history/episode_table.h"
#include "monitor/history/figure_tables.h"
#include "monitor/history/lock_table.h"

#include <QDir>

namespace herdlock::ops {
namespace {

using File = Database::Transaction;

Database historyAt(const QString& path) {
    return {
        path,
        {"CREATE TABLE cache (id TEXT PRIMARY KEY, name TEXT);"
         "CREATE TABLE figures (step_s INTEGER, start_ms INTEGER, sample TEXT, "
         "PRIMARY KEY (step_s, start_ms)) WITHOUT ROWID;"
         "CREATE TABLE watched (until_ms INTEGER PRIMARY KEY, from_ms INTEGER);"
         "CREATE TABLE episodes (id INTEGER PRIMARY KEY, topic TEXT, opened_ms INTEGER, closed_ms INTEGER, "
         "episode TEXT, signatures TEXT);"
         "CREATE INDEX episodes_by_end ON episodes (closed_ms);"
         "CREATE TABLE locks (ended_ms INTEGER, family TEXT, name TEXT, database INTEGER, held_ms INTEGER, "
         "band INTEGER, normal INTEGER, inexact INTEGER, count INTEGER, recorder INTEGER);"
         "CREATE INDEX locks_by_end ON locks (ended_ms);"
         "CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER, who TEXT, text TEXT)"}};
}

Database::Work unfailing(std::function<void(const File&)> work) {
    return [work = std::move(work)](const File& file) {
        work(file);
        return Result<void>();
    };
}

/// Gives false if there was nothing left to drop.
bool dropOldestTenth(const File& file, WallTime now) {
    const qint64 before = file.value("SELECT total_changes()").toLongLong();
    for (const auto& [table, end] : {std::pair("episodes", "closed_ms"), {"locks", "ended_ms"}}) {
        file.each(QString("DELETE FROM %1 WHERE rowid IN (SELECT rowid FROM %1 WHERE %2 <= ? ORDER BY %2 "
                          "LIMIT (SELECT count(*) / 10 + 1 FROM %1))")
                      .arg(table, end),
                  {millisOf(now)});
    }
    return file.value("SELECT total_changes()").toLongLong() > before;
}

void readNotes(const File& file, const TimeSpan& span, std::vector<HistoryEvent>& remarks) {
    file.each("SELECT time_ms, text, who, id FROM notes WHERE time_ms BETWEEN ? AND ? ORDER BY time_ms, id",
              {millisOf(span.from), millisOf(span.until)}, [&](const QSqlQuery& row) {
                  remarks.push_back({.time = wallTimeOf(row.value(0).toLongLong()),
                                     .type = HistoryEvent::Type::Note,
                                     .kind = "note",
                                     .message = row.value(1).toString(),
                                     .who = row.value(2).toString(),
                                     .noteId = row.value(3).toLongLong()});
              });
}

} // namespace

HistoryStore::HistoryStore(const Home& home, const Profile& cache)
    : m_cacheId(cacheIdOf(cache.url)),
      m_name(cache.name),
      m_title(cache.title()),
      m_file(historyAt(home.histories() + "/" + fileNameFor(m_cacheId) + ".sqlite")) {}

std::vector<Profile> HistoryStore::cachesIn(const Home& home, std::vector<Error>& problems) {
    std::vector<Profile> caches;
    const auto collect = [&](const File& file) {
        file.each("SELECT id, name FROM cache", {}, [&](const QSqlQuery& row) {
            if (const auto url = Url::parse(row.value(0).toString().toStdString())) {
                caches.push_back({.name = row.value(1).toString(), .url = *url});
            }
        });
    };
    for (const QFileInfo& entry : QDir(home.histories()).entryInfoList({"*.sqlite"})) {
        if (const auto read = historyAt(entry.filePath()).read(unfailing(collect)); !read) {
            problems.push_back(read.error());
        }
    }
    return caches;
}

Result<void> HistoryStore::write(const std::function<void(const File&)>& work) const {
    return m_file.write(unfailing([&](const File& file) {
        file.each("INSERT INTO cache VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name "
                  "WHERE excluded.name <> '' AND name IS NOT excluded.name",
                  {m_cacheId, m_name});
        work(file);
    }));
}

Result<void> HistoryStore::record(const Recording& recording, const Look& look, const Signer& signer) const {
    return write([&](const File& file) {
        figure_tables::add(file, recording.samples);
        for (const TimeSpan& span : recording.watched) {
            figure_tables::addWatched(file, span);
        }
        lock_table::add(file, recording.locks, signer.id);
        for (const Episode& episode : recording.episodes) {
            episode_table::add(file, episode);
        }
        episode_table::review(file, look, QString::number(signer.id), signer.signsFor);
    });
}

Result<void> HistoryStore::prune(WallTime now) const {
    return write([&](const File& file) {
        const qint64 oldest = millisOf(now - figure_tables::keptFor);
        figure_tables::prune(file, now);
        file.each("DELETE FROM episodes WHERE closed_ms < ?", {oldest});
        file.each("DELETE FROM locks WHERE ended_ms < ?", {oldest});
        lock_table::compact(file, now);
        const auto bytes = [&] {
            return file
                .value("SELECT (page_count - freelist_count) * page_size "
                       "FROM pragma_page_count, pragma_freelist_count, pragma_page_size")
                .toLongLong();
        };
        while (bytes() > mostBytes && dropOldestTenth(file, now)) {
        }
    });
}

Result<History> HistoryStore::read(const HistoryQuery& query, WallTime now) const {
    using enum HistoryQuery::Parts;
    History history{.cache = m_title, .series = Series::over(query.span)};
    std::vector<TimeSpan> watched;
    const auto collect = [&](const File& file) {
        if (query.wants(Figures)) {
            history.series = figure_tables::read(file, query.span, now);
        }
        if (query.wants(Events)) {
            episode_table::read(file, query, history);
            readNotes(file, query.span, history.remarks);
        }
        if (query.wants(HoldTimes)) {
            history.holdTimes = lock_table::read(file, query.span);
        }
        watched = figure_tables::watchedDuring(file, marginAround(query.span, now));
    };
    return m_file.read(unfailing(collect)).map([&] {
        history.series.gaps = gapsBetween(watched, query.span, now);
        return std::move(history);
    });
}

Result<void> HistoryStore::addNote(WallTime time, const QString& who, const QString& text) const {
    if (text.isEmpty() || text.size() > longestNote) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("A note has from 1 to %L1 characters, and this has %L2.")
                           .arg(longestNote)
                           .arg(text.size()));
    }
    return write([&](const File& file) {
        file.each("INSERT INTO notes VALUES (NULL, ?, ?, ?)", {millisOf(time), who, text});
    });
}

Result<void> HistoryStore::removeNote(qint64 id) const {
    return write([&](const File& file) { file.each("DELETE FROM notes WHERE id = ?", {id}); });
}

} // namespace herdlock::ops
