#pragma once

#include "base/files/database.h"
#include "base/files/home.h"
#include "catalog/profiles/profile.h"
#include "monitor/history/history.h"

namespace herdlock::ops {

/// What a program has seen since it last saved.
struct Recording {
    std::vector<HealthSample> samples{};
    std::vector<TimeSpan> watched{};
    std::vector<FinishedLock> locks{};
    std::vector<Episode> episodes{}; ///< Those that it has resolved, and all that it has open.
};

/// The file with one cache's history. Safe to use from several threads and processes.
class HistoryStore {
public:
    /// Past this, the oldest findings and locks go before their 30 days are over.
    static constexpr qint64 mostBytes = 45'000'000;
    static constexpr qsizetype longestNote = 2000;

    struct Signer {
        qint64 id;
        Millis signsFor; ///< For so long no other program resolves what this one reports.
    };

    HistoryStore(const Home& home, const Profile& cache);

    /// The caches that have a history here, with only their URLs and names. A file that cannot be read adds to
    /// `problems`.
    static std::vector<Profile> cachesIn(const Home& home, std::vector<Error>& problems);

    [[nodiscard]] bool exists() const { return m_file.exists(); }
    [[nodiscard]] Result<void> record(const Recording& recording, const Look& look, const Signer& signer) const;
    /// Drops what is too old, or too much. Notes stay.
    [[nodiscard]] Result<void> prune(WallTime now) const;
    [[nodiscard]] Result<History> read(const HistoryQuery& query, WallTime now) const;

    [[nodiscard]] Result<void> addNote(WallTime time, const QString& who, const QString& text) const;
    [[nodiscard]] Result<void> removeNote(qint64 id) const;

private:
    /// Also says in the file whose history it is.
    [[nodiscard]] Result<void> write(const std::function<void(const Database::Transaction&)>& work) const;

    QString m_cacheId;
    QString m_name;
    QString m_title;
    Database m_file;
};

} // namespace herdlock::ops
