#pragma once

#include "ui/common/banner.h"
#include "ui/common/live_table.h"
#include "ui/profiles/connector.h"

namespace herdlock::ui {

class ProfileModel;

/// What the window shows without a connection: the saved ones, a new one, and the demo.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePage(Connector& connector);

signals:
    void labRequested();
    void allCachesRequested();

private:
    QLayout* buildSavedHeading();
    void showSaved();
    void confirmRemoval(const QString& name);
    [[nodiscard]] const ops::ProfileStore::Listed* selected() const;

    Connector& m_connector;
    ProfileModel* m_model;
    LiveTable* m_table;
    Banner* m_progress = new Banner;
    QPushButton* m_connect = newButton(tr("Connect…"), "connect", "primary");
    QPushButton* m_all = newButton(tr("All caches"), "allCaches", "segment");
    QPushButton* m_open = newButton(tr("Open"), "open", "segment");
    QPushButton* m_edit = newButton(tr("Edit…"), "edit", "segment");
    QPushButton* m_remove = newButton(tr("Remove…"), "remove", "segment");
};

} // namespace herdlock::ui
