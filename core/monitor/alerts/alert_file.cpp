#include "monitor/alerts/alert_file.h"

#include "base/files/permissions.h"
#include "base/files/save_file.h"
#include "base/text/json_values.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace herdlock::ops {
namespace {

constexpr int alertFileVersion = 1;

} // namespace

AlertFile::AlertFile(QString path) : m_path(std::move(path)), m_lock(m_path + ".lock") {
    // It is held for as long as its process lives.
    m_lock.setStaleLockTime(0);
}

bool AlertFile::claim() {
    createPrivateFolder(QFileInfo(m_path).absolutePath());
    return m_lock.tryLock(0) || m_lock.error() != QLockFile::LockFailedError;
}

Result<AlertFile::Content> AlertFile::load() const {
    QFile file(m_path);
    if (!file.exists()) {
        return Content();
    }
    const QJsonObject stored =
        file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
    if (stored["version"] != alertFileVersion) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("%1 cannot be read, or was written by a newer Herdlock.").arg(m_path));
    }
    Content content;
    for (const QJsonValueConstRef each : stored["episodes"].toArray()) {
        content.episodes.push_back(Episode::fromJson(each.toObject()));
    }
    for (const QJsonValueConstRef each : stored["waiting"].toArray()) {
        content.waiting.push_back(Alert::fromJson(each.toObject()));
    }
    return content;
}

Result<void> AlertFile::save(const Content& content) const {
    QJsonArray episodes;
    std::ranges::transform(content.episodes, std::back_inserter(episodes), &Episode::json);
    QJsonArray waiting;
    std::ranges::transform(content.waiting, std::back_inserter(waiting), &Alert::json);
    return saveFile(m_path,
                    jsonLine({{"version", alertFileVersion}, {"episodes", episodes}, {"waiting", waiting}}));
}

} // namespace herdlock::ops
