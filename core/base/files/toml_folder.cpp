#include "base/files/toml_folder.h"

#include "base/files/permissions.h"
#include "base/files/toml_writer.h"
#include "herdlock/net/descriptor.h"

#include <QDir>
#include <QRegularExpression>

#include <fcntl.h>
#include <sys/file.h>

namespace herdlock::ops {
namespace {

/// Ends with the descriptor, so also with a kill. Unlike a lock file, it needs no room on the disk.
Descriptor lockFolder(const QString& directory) {
    Descriptor turn(::open(QFile::encodeName(directory).constData(), O_RDONLY | O_CLOEXEC));
    flock(turn.get(), LOCK_EX);
    return turn;
}

/// As an editor or a download leaves it. Backups such as .toml~ and .toml.bak are put aside on purpose.
const QRegularExpression& misspeltSuffix() {
    static const QRegularExpression suffix(R"((?i)\.(toml(\.(txt|rtf))?\s*|tml|tmol)\z)");
    return suffix;
}

} // namespace

QStringList TomlFolder::names() const {
    QStringList names;
    for (const QString& file : QDir(m_directory).entryList(QDir::Files, QDir::Name | QDir::IgnoreCase)) {
        if (file.endsWith(".toml")) {
            names += QFileInfo(file).completeBaseName();
        } else if (file.contains(misspeltSuffix())) {
            names += file;
        }
    }
    return names;
}

Result<TomlReader> TomlFolder::open(const QString& name) const {
    return pathOf(name).and_then([](const QString& path) -> Result<TomlReader> {
        if (!path.endsWith(".toml")) {
            return failure(
                ErrorCode::InvalidArgument,
                QObject::tr("%1 is ignored, because its name does not end in .toml. Rename it to %2.")
                    .arg(path, QFileInfo(path).fileName().replace(misspeltSuffix(), ".toml")));
        }
        return TomlReader::open(path);
    });
}

Result<QString> TomlFolder::pathOf(const QString& name) const {
    static const QRegularExpression allowed(R"(\A[^./\p{C}\s][^/\p{C}]{0,59}\z)");
    if (!allowed.match(name).hasMatch()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("A name needs 1 to 60 characters, no slash, and no dot or space at its start."));
    }
    const QString path = m_directory + "/" + name;
    return name.contains(misspeltSuffix()) && !name.endsWith(".toml") && QFile::exists(path) ? path
                                                                                             : path + ".toml";
}

Result<QString> TomlFolder::freePathOf(const QString& name) const {
    return pathOf(name).and_then([&](const QString& path) -> Result<QString> {
        if (QFile::exists(path)) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("The name '%1' is taken, by %2.").arg(name, path));
        }
        return path;
    });
}

Result<void> TomlFolder::add(const Entry& entry) const {
    createPrivateFolder(m_directory);
    const Descriptor locked = lockFolder(m_directory);
    return freePathOf(entry.name).and_then([&](const QString& path) { return writeToml(path, entry.fields); });
}

Result<void> TomlFolder::replace(const Entry& before, const Entry& after, const Reading& read) const {
    const Descriptor locked = lockFolder(m_directory);
    const QString path = pathOf(before.name).value_or("");
    const auto saved = TomlReader::open(path).and_then([&](TomlReader file) { return read(file); });
    if (saved != before.fields) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("The file of '%1' was changed meanwhile, so it was left as it is. %2")
                .arg(before.name, saved ? QObject::tr("Open it again.") : displayText(saved.error())));
    }
    const auto newPath = after.name == before.name ? Result<QString>(path) : freePathOf(after.name);
    TomlFields changes = after.fields;
    std::erase_if(changes, [&](const auto& field) { return std::ranges::count(before.fields, field) != 0; });
    return newPath.and_then([&](const QString&) { return editToml(path, changes); })
        .and_then([&]() -> Result<void> {
            if (QFile file(path); *newPath != path && !file.rename(*newPath)) {
                return failure(ErrorCode::LocalFault,
                               QObject::tr("%1 was saved, but not renamed: %2.").arg(path, file.errorString()));
            }
            return {};
        });
}

Result<void> TomlFolder::remove(const QString& name) const {
    const Descriptor locked = lockFolder(m_directory);
    return pathOf(name).and_then([](const QString& path) -> Result<void> {
        if (QFile file(path); !file.remove()) {
            return failure(ErrorCode::LocalFault,
                           QObject::tr("%1 cannot be removed: %2.").arg(path, file.errorString()));
        }
        return {};
    });
}

} // namespace herdlock::ops
