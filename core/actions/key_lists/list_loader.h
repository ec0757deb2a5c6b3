#pragma once

#include "actions/key_lists/key_list.h"

#include <QHash>
#include <QUrl>

#include <mutex>

namespace herdlock::ops {

/// What has been fetched for a list, so that planning it again does not ask the web server again. Thread-safe.
class Downloads {
public:
    [[nodiscard]] std::optional<QByteArray> find(const QUrl& url) const;
    void keep(const QUrl& url, const QByteArray& content);

private:
    mutable std::mutex m_mutex;
    QHash<QUrl, QByteArray> m_contents;
};

/// Reads and unpacks the files of one list, which together may take largestKeyFile.
class ListLoader {
public:
    static bool isUrl(const QString& place);
    /// Without the login and the query of a URL, which may be secret.
    static QString titleOf(const QString& place);

    /// For a list that is in memory. It names no place, so nothing is fetched for it.
    ListLoader() = default;
    /// `kept` may be null.
    ListLoader(QString start, std::stop_token stop, Downloads* kept)
        : m_start(std::move(start)), m_stop(std::move(stop)), m_kept(kept) {}

    /// The place that the operator named.
    [[nodiscard]] const QString& start() const { return m_start; }
    Result<QByteArray> load(const QString& place);
    /// Gives back what is not gzipped as it is.
    Result<QByteArray> unpack(const QByteArray& content);

private:
    [[nodiscard]] Result<QByteArray> readFile(const QString& path) const;
    [[nodiscard]] Result<QByteArray> download(QUrl url) const;

    QString m_start;
    std::stop_token m_stop;
    Downloads* m_kept = nullptr;
    qint64 m_room = largestKeyFile;
};

} // namespace herdlock::ops
