#pragma once

#include "ui/actions/action_dialog.h"

namespace herdlock::ui {

class ReleaseDialog : public ActionDialog {
    Q_OBJECT

public:
    ReleaseDialog(std::shared_ptr<ops::Session> session, ops::LockReport lock, QWidget* parent);

protected:
    void submit() override;

private:
    ops::LockReport m_lock; ///< As it was when the dialog opened: that instance, and no other, is released.
};

} // namespace herdlock::ui
