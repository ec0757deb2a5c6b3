#pragma once

#include "actions/release/release.h"
#include "ui/common/banner.h"
#include "ui/common/fact_list.h"
#include "ui/common/form.h"

#include <QCheckBox>
#include <QLineEdit>

namespace herdlock::ui {

/// A confirmed write, to be run on a worker.
struct Operation {
    struct Progress {
        QString text;
        double share;
    };

    QString title;
    std::function<ops::Outcome(const std::stop_token&)> apply;
    std::function<Progress()> progress{}; ///< If it can tell. Called on the GUI thread.
    /// Whose releases can be undone from its notice. That must not keep the connection open.
    std::weak_ptr<ops::Session> session{};
};

/// What every confirmation has: the exact target, the consequence, a reason for the audit log, and on
/// production the profile's name to type.
class ActionDialog : public QDialog {
    Q_OBJECT

public:
    /// Plans the action, and closes only by start().
    void accept() override;

signals:
    void confirmed(const herdlock::ui::Operation& operation);
    /// Once, when it is on the screen. A dialog that changes its size before that can lose its place.
    void appeared();

protected:
    ActionDialog(std::shared_ptr<ops::Session> session, const QString& verb, std::string_view target,
                 QWidget* parent);

    /// Called when the operator goes ahead. Ends in start() or refuse(), perhaps later.
    virtual void submit() = 0;
    void start(Operation operation);
    void refuse(const QString& why);
    /// For a dialog that has nothing to confirm until it has read its plan.
    void setReady(bool ready);

    /// Shows a lock that is to be released, and asks for force if its holder may be alive.
    void describeLock(const ops::LockReport& lock);
    /// The operator has to tick this before going ahead.
    void askForForce(const QString& acceptance);
    [[nodiscard]] bool isForced() const { return m_force->isChecked(); }
    void describe(const QString& consequence);
    void describe(const std::vector<Fact>& facts);
    void describe(QWidget* more);
    Form& form() { return *m_form; }
    /// Adds the common fields after a subclass's own.
    void finishForm();

    [[nodiscard]] const std::shared_ptr<ops::Session>& session() const { return m_session; }
    [[nodiscard]] ops::Approval approval() const { return {m_reason->text().trimmed(), m_typedName->text()}; }
    [[nodiscard]] ops::Planned<ops::ReleasePlan> planReleaseOf(const ops::LockReport& lock) const;

private:
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void updateConfirm();

    std::shared_ptr<ops::Session> m_session;
    QVBoxLayout* m_story = new QVBoxLayout;
    Form* m_form = new Form;
    QCheckBox* m_force = new QCheckBox(this);
    QLineEdit* m_reason = new QLineEdit;
    QLineEdit* m_typedName = new QLineEdit(this);
    Banner* m_problem = new Banner;
    QPushButton* m_confirm;
    bool m_needsForce = false;
    bool m_isReady = true;
    bool m_submitting = false;
    bool m_hasAppeared = false;
};

} // namespace herdlock::ui
