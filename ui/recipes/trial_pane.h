#pragma once

#include "actions/regenerate/trial.h"
#include "ui/common/banner.h"
#include "ui/common/job_runner.h"
#include "ui/common/text_tabs.h"

#include <QLineEdit>

namespace herdlock::ui {

/// Runs a recipe for one key without storing, and shows its output beside the cached value.
class TrialPane : public QWidget {
    Q_OBJECT

public:
    TrialPane(std::shared_ptr<ops::Session> session, QThreadPool& pool);

    void setKey(const std::string& key) { m_key->setText(ops::displayText(key)); }
    /// Used while no key is typed or picked.
    void suggestKey(const std::string& key) { m_key->setPlaceholderText(ops::displayText(key)); }
    void setTrigger(bool trigger);
    void press() { m_button->click(); }
    void tryOut(const ops::Recipe& recipe);

signals:
    void requested();

private:
    void showTrial(const ops::Planned<ops::Trial>& trial);

    std::shared_ptr<ops::Session> m_session;
    JobRunner m_runner;
    QLineEdit* m_key = new QLineEdit;
    QPushButton* m_button = newButton(tr("Try it"), "try");
    Banner* m_result = new Banner;
    TextTabs* m_output;
};

} // namespace herdlock::ui
