#pragma once

#include "monitor/alerts/alert.h"

#include <QLockFile>

namespace herdlock::ops {

/// What one webhook has been told of one cache, and what it is still to be told. One watcher at a time has it.
class AlertFile {
public:
    struct Content {
        std::vector<Episode> episodes{};
        std::vector<Alert> waiting{};
    };

    explicit AlertFile(QString path);

    /// False while another watcher has it. On a disk that takes no lock, it is ours.
    bool claim();
    /// Empty if there is no file.
    [[nodiscard]] Result<Content> load() const;
    [[nodiscard]] Result<void> save(const Content& content) const;

private:
    QString m_path;
    QLockFile m_lock;
};

} // namespace herdlock::ops
