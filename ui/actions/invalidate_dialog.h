#pragma once

#include "ui/actions/action_dialog.h"

namespace herdlock::ui {

class InvalidateDialog : public ActionDialog {
    Q_OBJECT

public:
    InvalidateDialog(std::shared_ptr<ops::Session> session, std::string key, QWidget* parent);

protected:
    void submit() override;

private:
    std::string m_key;
};

} // namespace herdlock::ui
