#include "ui/actions/action_dialog.h"

#include "ui/actions/verdict_look.h"
#include "ui/common/dialog_body.h"
#include "ui/common/tab_order.h"

#include <QAbstractItemView>
#include <QKeyEvent>

namespace herdlock::ui {

ActionDialog::ActionDialog(std::shared_ptr<ops::Session> session, const QString& verb, std::string_view target,
                           QWidget* parent)
    : QDialog(parent), m_session(std::move(session)), m_confirm(newButton(verb, "confirm", "primary")) {
    setWindowTitle(verb);

    const ops::Profile& profile = m_session->profile();
    auto* heading = new QHBoxLayout;
    // The title of a connection without a name is its URL, which says so already.
    const bool namesDatabase = profile.url.namesDatabase && !profile.name.isEmpty();
    const QString place =
        namesDatabase ? tr("%1, database %2").arg(profile.title(), QString::number(profile.url.database))
                      : profile.title();
    heading->addWidget(new Label(tr("%1 on %2").arg(verb, place), "section"), 1);
    heading->addWidget(new Badge({profile.nameToConfirm() ? tr("PRODUCTION") : QString(), Tone::Bad, false}));
    Label* name = Label::forName();
    name->display(m_session->masks().displayText(target).left(300));

    auto* body = new QVBoxLayout;
    body->setSpacing(12);
    body->addLayout(m_story);
    body->addWidget(newFrame("rule"));
    body->addLayout(m_form);
    QVBoxLayout* column = dialogColumn(this, 540);
    column->addLayout(heading);
    column->addWidget(name);
    column->addWidget(new DialogBody(body, this));
    column->addWidget(m_problem);
    column->addLayout(dialogButtons(this, m_confirm));
    m_story->setSpacing(10);

    m_reason->setPlaceholderText(tr("Optional, for the audit log"));

    m_typedName->setPlaceholderText(tr("Type %1 to go ahead").arg(profile.nameToConfirm().value_or("")));
    m_typedName->setVisible(profile.nameToConfirm().has_value());

    connect(m_force, &QCheckBox::toggled, this, &ActionDialog::updateConfirm);
    connect(m_typedName, &QLineEdit::textChanged, this, &ActionDialog::updateConfirm);
}

void ActionDialog::describeLock(const ops::LockReport& lock) {
    auto* badges = new QHBoxLayout;
    badges->addWidget(new Badge(pillOf(lock)));
    badges->addWidget(new Badge(blockingPill(lock)));
    badges->addStretch();
    m_story->addLayout(badges);
    describe({{tr("Holder"), lock.holderText()},
              {tr("Held for"), lock.ageText()},
              {tr("Why"), lock.reasons().join(' ')}});
    if (needsForce(lock.verdict())) {
        askForForce(lock.isOnlyPossible() ? tr("Force: I accept that it may be the application's data")
                                          : tr("Force: I accept that its holder may be alive"));
    }
}

void ActionDialog::askForForce(const QString& acceptance) {
    m_needsForce = true;
    m_force->setText(acceptance);
    setLook(m_confirm, "danger");
    if (m_form->indexOf(m_force) >= 0) {
        m_form->setRowVisible(m_force, true);
    }
    updateConfirm();
}

void ActionDialog::describe(const QString& consequence) {
    m_story->addWidget(new Label(m_session->masks().in(consequence)));
}

void ActionDialog::describe(const std::vector<Fact>& facts) {
    auto* list = new FactList;
    list->setFacts(facts);
    m_story->addWidget(list);
}

void ActionDialog::describe(QWidget* more) {
    m_story->addWidget(more);
}

void ActionDialog::finishForm() {
    m_form->addField(tr("&Reason"), m_reason, "reason");
    if (m_session->profile().nameToConfirm()) {
        m_form->addField(tr("Cache &name"), m_typedName, "typedName");
    }
    m_form->addField({}, m_force, "force");
    m_form->setRowVisible(m_force, m_needsForce);
    (m_session->profile().nameToConfirm() ? m_typedName : m_reason)->setFocus();
    updateConfirm();
}

ops::Planned<ops::ReleasePlan> ActionDialog::planReleaseOf(const ops::LockReport& lock) const {
    return planRelease(m_session->profile(), {.lock = lock, .force = isForced()});
}

bool ActionDialog::focusNextPrevChild(bool next) {
    return moveFocusWithin(*this, next);
}

// The Enter that opened the dialog may still be held down, and one on a table's row is no consent.
void ActionDialog::keyPressEvent(QKeyEvent* event) {
    const bool isOnARow = qobject_cast<QAbstractItemView*>(focusWidget()) != nullptr;
    if (!event->isAutoRepeat() && (!isOnARow || event->matches(QKeySequence::Cancel))) {
        QDialog::keyPressEvent(event);
    }
}

void ActionDialog::paintEvent(QPaintEvent* event) {
    QDialog::paintEvent(event);
    if (!std::exchange(m_hasAppeared, true)) {
        emit appeared();
    }
}

void ActionDialog::updateConfirm() {
    m_confirm->setEnabled(m_isReady && !m_submitting && (!m_needsForce || m_force->isChecked()) &&
                          checkApproval(m_session->profile(), approval()));
}

void ActionDialog::accept() {
    m_submitting = true;
    // A button that is disabled passes the focus on as Tab does, which selects all that was typed there.
    if (m_confirm->hasFocus()) {
        m_reason->setFocus();
    }
    updateConfirm();
    m_problem->clear();
    submit();
}

void ActionDialog::start(Operation operation) {
    operation.title = m_session->masks().in(operation.title);
    operation.session = m_session;
    // The operator may have cancelled while the plan was being made.
    if (isVisible()) {
        emit confirmed(operation);
        done(Accepted);
    }
}

void ActionDialog::setReady(bool ready) {
    m_isReady = ready;
    updateConfirm();
}

void ActionDialog::refuse(const QString& why) {
    m_submitting = false;
    updateConfirm();
    m_problem->say(Tone::Bad, m_session->masks().in(why));
}

} // namespace herdlock::ui
