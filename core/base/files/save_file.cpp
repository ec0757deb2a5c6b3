#include "base/files/save_file.h"

#include "base/files/permissions.h"

#include <QFileInfo>
#include <QSaveFile>

namespace herdlock::ops {

Result<void> saveFile(const QString& path, const std::function<Result<void>(const Append&)>& write) {
    QSaveFile file(path);
    // A large write that is cut short is no error to Qt. Writing the rest is.
    const Append append = [&](QByteArrayView rest) {
        for (qint64 written = 0; !rest.isEmpty(); rest = rest.sliced(written)) {
            written = file.write(rest.data(), rest.size());
            if (written < 0) {
                return false;
            }
        }
        return true;
    };
    if (file.open(QIODevice::WriteOnly) && !QFileInfo::exists(path) && isToBePrivate(path)) {
        file.setPermissions(QSaveFile::ReadOwner | QSaveFile::WriteOwner);
    }
    if (const auto written = file.isOpen() ? write(append) : Result<void>(); !written) {
        return failure(written);
    }
    // On a full disk commit() alone would put a file without its end in place (QTBUG-75077).
    if (!file.isOpen() || !file.flush() || !file.commit()) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("%1 cannot be written: %2.").arg(path, file.errorString()));
    }
    return {};
}

Result<void> saveFile(const QString& path, const QByteArray& content) {
    return saveFile(path, [&](const Append& append) {
        append(content);
        return Result<void>();
    });
}

} // namespace herdlock::ops
