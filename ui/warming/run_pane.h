#pragma once

#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"
#include "ui/warming/warm_model.h"

#include <QProgressBar>

namespace herdlock::ui {

/// A warm run while it goes and after it has ended, and the whole outcome of the key that is selected.
class RunPane : public DetailPane {
    Q_OBJECT

public:
    RunPane();

    /// `ended` comes once the audit log has it.
    void display(const ops::WarmRun& run, const std::optional<ops::Outcome>& ended,
                 const std::optional<WarmModel::Row>& selected);

signals:
    void pauseToggled();
    void cancelRequested();
    void retryRequested();
    void newRunRequested();

private:
    Label* m_title = new Label({}, "title");
    Badge* m_state = new Badge;
    QProgressBar* m_bar = new QProgressBar;
    Label* m_verdict = new Label;
    FactList* m_facts = new FactList;
    QWidget* m_selection = new QWidget;
    Label* m_key = Label::forName();
    Badge* m_keyState = new Badge;
    Label* m_message = new Label;
    QPushButton* m_pause = newButton({}, "pauseRun");
    QPushButton* m_cancel = newButton(tr("Cancel"), "cancelRun");
    QPushButton* m_retry = newButton({}, "retry", "primary");
    QPushButton* m_newRun = newButton(tr("New run"), "newRun");
};

} // namespace herdlock::ui
