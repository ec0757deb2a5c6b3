#include "ops/files/save_file.h"

#include <QSaveFile>

namespace herdlock::ops {

Result<void> saveFile(const QString& path, const std::function<Result<void>(QIODevice&)>& write) {
    QSaveFile file(path);
    if (const auto written = file.open(QIODevice::WriteOnly) ? write(file) : Result<void>(); !written) {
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
    return saveFile(path, [&](QIODevice& file) {
        file.write(content);
        return Result<void>();
    });
}

} // namespace herdlock::ops
