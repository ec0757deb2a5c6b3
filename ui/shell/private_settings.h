#pragma once

#include "base/files/permissions.h"

#include <QEvent>
#include <QSettings>

namespace herdlock::ui {

/// QSettings would let others read a file that it creates, but keeps the permissions of one that is there.
class PrivateSettings : public QSettings {
public:
    explicit PrivateSettings(const QString& path) : QSettings(path, IniFormat) {}
    Q_DISABLE_COPY_MOVE(PrivateSettings)
    ~PrivateSettings() override { prepareFile(); }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::UpdateRequest) {
            prepareFile();
        }
        return QSettings::event(event);
    }

private:
    void prepareFile() const {
        if (!allKeys().isEmpty()) {
            ops::createPrivateFile(fileName());
        }
    }
};

} // namespace herdlock::ui
