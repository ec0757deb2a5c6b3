#include "ui/recipes/recipe_dialog.h"

#include "ui/common/question.h"
#include "ui/recipes/secret_dialog.h"

#include <QKeyEvent>
#include <QScreen>

namespace herdlock::ui {

RecipeDialog::RecipeDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool,
                           const std::optional<ops::Recipe>& recipe, const ops::Recipe& draft, QWidget* parent)
    : QDialog(parent),
      m_session(std::move(session)),
      m_before(recipe),
      m_saver(pool),
      m_form(new RecipeForm(draft, m_session->lockNames())),
      m_scroller(scrolling(m_form)),
      m_matches(new MatchList(m_session, pool, m_form->name())),
      m_trial(new TrialPane(m_session, pool)) {
    setWindowTitle(recipe ? tr("Edit recipe") : tr("New recipe"));
    m_form->setContentsMargins(0, 0, 12, 0);
    auto* right = new QVBoxLayout;
    right->addWidget(m_matches);
    right->addWidget(m_trial, 1);
    auto* halves = new QHBoxLayout;
    halves->setSpacing(16);
    halves->addWidget(m_scroller, 6);
    halves->addLayout(right, 5);

    QVBoxLayout* column = dialogColumn(this, 800);
    column->setSizeConstraint(QLayout::SetMinimumSize);
    column->addWidget(new Label(windowTitle(), "title"));
    column->addLayout(halves, 1);
    column->addWidget(m_notice);
    QPushButton* secret = newButton(tr("Store a secret…"), "storeSecret");
    secret->setParent(this);
    QHBoxLayout* buttons = dialogButtons(this, newButton(tr("Save"), "save", "primary"));
    buttons->insertWidget(0, secret);
    column->addLayout(buttons);
    resize(QSize(1080, 780).boundedTo(screen()->availableSize().shrunkBy({8, 48, 8, 16})));

    connect(secret, &QPushButton::clicked, this, &RecipeDialog::storeSecret);
    connect(m_form, &RecipeForm::edited, this, [this] {
        m_edited = true;
        follow();
    });
    connect(m_matches, &MatchList::keyPicked, m_trial, &TrialPane::setKey);
    connect(m_matches, &MatchList::keySuggested, m_trial, &TrialPane::suggestKey);
    connect(m_trial, &TrialPane::requested, this, [this] {
        if (const auto typed = check()) {
            m_trial->tryOut(*typed);
        }
    });
    follow();
}

void RecipeDialog::follow() {
    m_matches->setRecipe(m_form->name(), m_form->pattern(), m_form->caches());
    m_trial->setTrigger(m_form->isTrigger());
    // A error goes as soon as it is met. A new one waits for Save or Try it, so as not to nag in mid-word.
    if (const auto recipe = m_form->read();
        m_notice->tone() == Tone::Bad && (recipe || recipe.error().message != m_notice->text())) {
        m_form->mark(nullptr);
        m_notice->clear();
    }
}

std::optional<ops::Recipe> RecipeDialog::check() {
    const auto recipe = m_form->read();
    if (recipe) {
        return *recipe;
    }
    const auto& [message, field] = recipe.error();
    m_notice->say(Tone::Bad, message);
    m_form->mark(field);
    if (field != nullptr) {
        field->setFocus();
        layout()->activate();
        m_scroller->ensureWidgetVisible(field);
    }
    return std::nullopt;
}

void RecipeDialog::accept() {
    const auto recipe = m_saver.isBusy() ? std::nullopt : check();
    if (!recipe) {
        return;
    }
    const auto save = [session = m_session, before = m_before, after = *recipe](Job&) {
        return before ? session->recipes().replace(*before, after) : session->recipes().add(after);
    };
    m_saver.run(save, [this, name = recipe->name](const Result<void>& written) {
        if (written) {
            emit saved(name);
            done(Accepted);
        } else {
            m_notice->say(Tone::Bad, ops::displayText(written.error()));
        }
    });
}

void RecipeDialog::reject() {
    if (const auto recipe = m_form->read(); !m_edited || (recipe && *recipe == m_before)) {
        done(Rejected);
    } else {
        askQuestion(this, tr("Your changes to this recipe have not been saved."), tr("Discard them"),
                    [this] { done(Rejected); });
    }
}

void RecipeDialog::keyPressEvent(QKeyEvent* event) {
    // Enter beside Try it should try, not save and close.
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (enter && (m_trial->isAncestorOf(focusWidget()) || m_matches->isAncestorOf(focusWidget()))) {
        m_trial->press();
    } else {
        QDialog::keyPressEvent(event);
    }
}

void RecipeDialog::storeSecret() {
    auto* dialog = new SecretDialog(this);
    connect(dialog, &SecretDialog::stored, this, [this](const QString& placeholder) {
        m_notice->say(
            Tone::Good,
            tr("Stored. Write %1 in a header, a URL, the database or the environment.").arg(placeholder));
    });
    dialog->open();
}

} // namespace herdlock::ui
