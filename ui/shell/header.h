#pragma once

#include "ui/common/badge.h"
#include "ui/common/label.h"
#include "ui/profiles/connector.h"

#include <QComboBox>

namespace herdlock::ui {

/// Which cache this is, how it is doing, and the rules for touching it. Other caches can be picked here.
class Header : public QFrame {
    Q_OBJECT

public:
    explicit Header(Connector& connector);

    void setProfile(const ops::Profile& profile);
    /// `url` is that of the database that is being worked in.
    void setServer(const Result<ServerInfo>& server, const Url& url);

private:
    void fillPicker();

    Connector& m_connector;
    ops::Profile m_profile;
    std::vector<ops::Profile> m_choices;
    QString m_waiting;
    Mark* m_state = new Mark;
    QComboBox* m_picker = new QComboBox;
    ElidedLabel* m_server = new ElidedLabel("muted");
    Badge* m_sandbox = new Badge;
    Badge* m_readOnly = new Badge;
    Badge* m_production = new Badge;
};

} // namespace herdlock::ui
