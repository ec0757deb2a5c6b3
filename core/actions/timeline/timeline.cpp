#include "actions/timeline/timeline.h"

#include "actions/audit/audit_log.h"
#include "catalog/conventions/convention_book.h"
#include "catalog/profiles/cache_id.h"
#include "catalog/profiles/profile_store.h"
#include "monitor/history/remote_history.h"

namespace herdlock::ops {
namespace {

Masks masksFor(const Home& home, const Profile& cache) {
    return ConventionBook(home.conventions(), cache.url.prefix).current()->masks;
}

/// Unlike an undo, a timeline does not care how a pool placed its keys at the time.
bool coversServer(const Url& cache, const QString& server) {
    const auto then = Url::parse(server.toStdString());
    return then && cacheIdOf(*then) ==
                       cacheIdOf(cache.coversEveryDatabase() ? cache.inDatabase(then->database) : cache);
}

HistoryEvent eventOf(const AuditEntry& entry) {
    QStringList sentences{
        entry.message.isEmpty()
            ? QObject::tr("The %1 of %2 was started. No end has been logged, so it may still be running.")
                  .arg(entry.action, entry.target)
            : entry.message};
    if (!entry.reason.isEmpty()) {
        sentences += QObject::tr("Reason: %1").arg(entry.reason);
    }
    return {.time = wallTimeOf(entry.when.toMSecsSinceEpoch()),
            .type = HistoryEvent::Type::Action,
            .kind = entry.action,
            .subjects = {entry.target},
            .message = sentences.join(' '),
            .who = entry.who};
}

/// For what was stored before a convention had its mask.
void mask(History& history, const Masks& masks) {
    const auto hide = [&](QString& text) { text = masks.in(text); };
    for (Episode& episode : history.episodes) {
        hide(episode.message);
        std::ranges::for_each(episode.subjects, hide);
        std::ranges::for_each(episode.evidence, hide);
    }
    for (HistoryEvent& remark : history.remarks) {
        hide(remark.message);
    }
    for (FamilyHoldTimes& holds : history.holdTimes) {
        hide(holds.family);
        hide(holds.longestLock);
    }
}

} // namespace

Result<History> readTimeline(const Home& home, const Profile& cache, const HistoryQuery& query, WallTime now) {
    auto history = HistoryStore(home, cache).read(query, now);
    if (!history || query.parts == HistoryQuery::Parts::Figures) {
        return history;
    }
    const Masks masks = masksFor(home, cache);
    mask(*history, masks);
    if (!query.wants(HistoryQuery::Parts::Events)) {
        return history;
    }
    return AuditLog(home.auditLog()).during(query.span, masks).map([&](const std::vector<AuditEntry>& entries) {
        for (const AuditEntry& entry : entries) {
            if (coversServer(cache.url, entry.server)) {
                history->remarks.push_back(eventOf(entry));
            }
        }
        return std::move(*history);
    });
}

Result<ShownTimeline> fetchTimeline(const Home& home, const Profile& cache, const HistoryQuery& query,
                                    WallTime now, const std::stop_token& stop) {
    auto local = readTimeline(home, cache, query, now);
    if (cache.watcher.isEmpty() || !local) {
        return std::move(local).map([](History history) { return ShownTimeline{std::move(history)}; });
    }
    auto remote = fetchHistory(cache, query, stop);
    if (!remote) {
        return ShownTimeline{std::move(*local), false, remote.error()};
    }
    // A watcher on this machine may read the same files.
    for (const HistoryEvent& own : local->remarks) {
        std::erase_if(remote->remarks, [&](const HistoryEvent& other) {
            return !other.noteId && other.time == own.time && other.who == own.who &&
                   other.message == own.message;
        });
    }
    std::ranges::move(local->remarks, std::back_inserter(remote->remarks));
    return ShownTimeline{std::move(*remote), true};
}

Result<std::vector<Profile>> cachesWithTimelines(const Home& home, std::vector<Error>& problems) {
    std::vector<Profile> caches;
    const auto add = [&](const Profile& cache) {
        const auto hasItsId = [id = cacheIdOf(cache.url)](const Profile& each) {
            return cacheIdOf(each.url) == id;
        };
        if (std::ranges::none_of(caches, hasItsId)) {
            caches.push_back(cache);
        }
    };
    for (const auto& [name, profile] : ProfileStore(home.profiles()).list()) {
        if (profile) {
            add(*profile);
        }
    }
    std::ranges::for_each(HistoryStore::cachesIn(home, problems), add);
    return AuditLog(home.auditLog()).servers().map([&](const QStringList& servers) {
        for (const QString& server : servers) {
            const auto coversIt = [&](const Profile& each) { return coversServer(each.url, server); };
            if (const auto url = Url::parse(server.toStdString());
                url && std::ranges::none_of(caches, coversIt)) {
                add({.url = *url});
            }
        }
        return caches;
    });
}

Result<void> addNote(const Home& home, const Profile& cache, WallTime time, const QString& text, WallTime now) {
    if (time > now) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("%1 is in the future.").arg(displayDateTime(time)));
    }
    return HistoryStore(home, cache)
        .addNote(time, operatorName(), masksFor(home, cache).in(displayText(text.simplified().toStdString())));
}

} // namespace herdlock::ops
