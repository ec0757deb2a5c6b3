#include "base/files/permissions.h"

#include <QDir>

#include <sys/stat.h>
#include <unistd.h>

namespace herdlock::ops {
namespace {

void restrict(const QString& path, int levelsBelow) {
    const QByteArray name = QFile::encodeName(path);
    struct stat status{};
    if (lstat(name.constData(), &status) != 0 || S_ISLNK(status.st_mode) || status.st_uid != geteuid()) {
        return;
    }
    if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        chmod(name.constData(), status.st_mode & S_IRWXU);
    }
    if (S_ISDIR(status.st_mode) && levelsBelow > 0) {
        for (const QString& entry :
             QDir(path).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot)) {
            restrict(path + "/" + entry, levelsBelow - 1);
        }
    }
}

} // namespace

void createPrivateFolder(const QString& path) {
    const QFileInfo folder(path);
    if (!isToBePrivate(path)) {
        QDir().mkpath(path);
    } else if (!folder.exists() && !folder.isRoot()) {
        createPrivateFolder(folder.absolutePath());
        QDir().mkdir(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }
}

void createPrivateFile(const QString& path) {
    createPrivateFolder(QFileInfo(path).absolutePath());
    if (isToBePrivate(path)) {
        QFile(path).open(QIODevice::NewOnly, QFile::ReadOwner | QFile::WriteOwner);
    }
}

bool isToBePrivate(const QString& path) {
    return !QDir::cleanPath(path).startsWith("/etc/herdlock");
}

void restrictToOwner(const QString& folder) {
    if (const QString path = QFileInfo(folder).canonicalFilePath(); !path.isEmpty() && isToBePrivate(path)) {
        restrict(path, 2);
    }
}

} // namespace herdlock::ops
