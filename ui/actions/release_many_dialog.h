#pragma once

#include "ui/actions/action_dialog.h"

namespace herdlock::ui {

class ReleaseManyDialog : public ActionDialog {
    Q_OBJECT

public:
    /// All of `locks` are stale.
    ReleaseManyDialog(std::shared_ptr<ops::Session> session, std::vector<ops::LockReport> locks,
                      QWidget* parent);

protected:
    void submit() override;

private:
    std::vector<ops::LockReport> m_locks; ///< As they were when the dialog opened.
};

} // namespace herdlock::ui
