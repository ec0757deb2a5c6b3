#pragma once

#include <QString>

#include <memory>

namespace herdlock::ops {

/// Where Herdlock keeps its files. Nothing is created until something is saved.
struct Home {
    /// `herdlock/` in the XDG configuration and data directories. What is there is made its owner's alone.
    static Home standard();
    static Home under(const QString& directory) { return {directory, directory}; }

    [[nodiscard]] QString profiles() const { return config + "/profiles"; }
    [[nodiscard]] QString recipes() const { return config + "/recipes"; }
    [[nodiscard]] QString conventions() const { return config + "/conventions"; }
    [[nodiscard]] QString windowLayout() const { return config + "/window.ini"; }
    [[nodiscard]] QString auditLog() const { return data + "/audit.sqlite"; }
    [[nodiscard]] QString releasedKeys() const { return data + "/released.sqlite"; }
    [[nodiscard]] QString firstSeenFile() const { return data + "/sightings.sqlite"; }
    [[nodiscard]] QString nodeEvents() const { return data + "/nodes.sqlite"; }
    [[nodiscard]] QString watchList() const { return data + "/watched.sqlite"; }
    [[nodiscard]] QString histories() const { return data + "/history"; }
    [[nodiscard]] QString alerts() const { return data + "/alerts"; }

    QString config;
    QString data;
    /// What would remove a temporary home, which has to wait for the last that may save in it.
    std::shared_ptr<const void> owner{};
};

/// For a file that belongs to something whose name is too long, or too secret, to be the file's.
QString fileNameFor(const QString& name);

} // namespace herdlock::ops
