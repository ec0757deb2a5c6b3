#include "catalog/profiles/profile_store.h"

#include "catalog/keys/outer_space.h"

#include <QFile>

namespace herdlock::ops {
namespace {

TomlFolder::Entry entryOf(const Profile& profile) {
    return {profile.name,
            {{"url", profile.url.text()},
             {"has_password", profile.hasPassword},
             {"has_sentinel_password", profile.hasSentinelPassword ? TomlValue(true) : TomlValue()},
             {"read_only", profile.readOnly},
             {"production", profile.production},
             {"lock_key", spellingOf(profile.lockName)},
             {"refresh_at", profile.refreshAt ? TomlValue(durationText(*profile.refreshAt)) : TomlValue()},
             {"group", profile.group.isEmpty() ? TomlValue() : TomlValue(profile.group.toStdString())},
             {"monitored", profile.isMonitored ? TomlValue(true) : TomlValue()},
             {"watcher",
              profile.watcher.isEmpty() ? TomlValue() : TomlValue(profile.watcher.toString().toStdString())}}};
}

Result<Profile> readProfile(const QString& name, TomlReader& file) {
    file.require("url");
    Profile profile{.name = name,
                    .url = file.parsed("url", Url::parse).value_or(Url()),
                    .hasPassword = file.flag("has_password").value_or(false),
                    .readOnly = file.flag("read_only").value_or(false),
                    .production = file.flag("production").value_or(false),
                    .lockName = file.parsed("lock_key", parseLockName).value_or(LockName()),
                    .refreshAt = file.duration("refresh_at"),
                    .hasSentinelPassword = file.flag("has_sentinel_password").value_or(false),
                    .group = QString::fromStdString(file.text("group").value_or("")).simplified(),
                    .isMonitored = file.flag("monitored").value_or(false),
                    .watcher = file.parsed("watcher", parseWatcherUrl).value_or(QUrl())};
    if (!profile.url.password.empty() || !profile.url.sentinel.password.empty()) {
        file.reportError(
            "url",
            QObject::tr(
                "A password does not belong in this file. Take it out and set has_password = true, or has_sentinel_password."));
    }
    return file.finish().map([&] { return profile; });
}

} // namespace

std::vector<ProfileStore::Listed> ProfileStore::list() const {
    std::vector<Listed> listed;
    for (const QString& name : m_folder.names()) {
        listed.push_back({name, load(name)});
    }
    return listed;
}

Result<Profile> ProfileStore::load(const QString& name) const {
    return existingPathOf(name)
        .and_then([&](const QString&) { return m_folder.open(name); })
        .and_then([&](TomlReader file) { return readProfile(name, file); });
}

std::vector<Profile> ProfileStore::production() const {
    std::vector<Profile> profiles;
    for (const QString& name : m_folder.names()) {
        // A slip elsewhere in the file must not lift the protection.
        const QString path = m_folder.pathOf(name).value_or(QString());
        if (TomlReader::salvage(path, "production").flag("production") == true) {
            if (const auto url = TomlReader::salvage(path, "url").parsed("url", Url::parse)) {
                profiles.push_back({.name = name, .url = *url, .production = true});
            }
        }
    }
    return profiles;
}

Result<void> ProfileStore::add(const Profile& profile) const {
    return m_folder.add(entryOf(profile));
}

Result<void> ProfileStore::replace(const Profile& before, const Profile& after) const {
    return m_folder.replace(entryOf(before), entryOf(after), [&](TomlReader& file) {
        return readProfile(before.name, file).map([](const Profile& saved) { return entryOf(saved).fields; });
    });
}

Result<void> ProfileStore::remove(const QString& name) const {
    return existingPathOf(name).and_then([&](const QString&) { return m_folder.remove(name); });
}

Result<QString> ProfileStore::existingPathOf(const QString& name) const {
    return m_folder.pathOf(name).and_then([&](const QString& path) -> Result<QString> {
        if (!QFile::exists(path)) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("There is no profile called '%1'.").arg(name));
        }
        return path;
    });
}

} // namespace herdlock::ops
