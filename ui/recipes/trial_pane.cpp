#include "ui/recipes/trial_pane.h"

#include "ui/actions/outcome_look.h"
#include "ui/common/theme.h"

namespace herdlock::ui {

TrialPane::TrialPane(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)),
      m_runner(pool),
      m_output(new TextTabs(
          tr("What it would store"),
          {{tr("Output"), "output"}, {tr("Difference"), "difference", TextTabs::Tab::Style::Difference}})) {
    m_key->setObjectName("trialKey");
    m_key->setAccessibleName(tr("Key to try"));
    m_key->setFont(fixedFont());
    m_button->setMinimumWidth(84);
    m_button->setShortcut(QKeySequence("Ctrl+T"));
    m_button->setToolTip(tr("Run the source for this key, and store nothing (Ctrl+T)"));
    auto* row = new QHBoxLayout;
    row->addWidget(m_key, 1);
    row->addWidget(m_button);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addLayout(row);
    column->addWidget(m_result);
    column->addWidget(m_output, 1);
    m_output->setTexts({}, tr("Try it shows the output here. Nothing is stored."));
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_runner.isBusy()) {
            m_runner.requestStop();
        } else {
            emit requested();
        }
    });
}

void TrialPane::setTrigger(bool trigger) {
    if (trigger == m_button->isEnabled()) {
        m_runner.drop();
        m_button->setText(tr("Try it"));
        m_button->setEnabled(!trigger);
        m_result->say(
            Tone::Muted,
            trigger
                ? tr("A trigger makes the application store the value, so it cannot be tried without storing. Save it, then regenerate one key on the Keys page.")
                : QString());
        m_output->setTexts({});
    }
}

void TrialPane::tryOut(const ops::Recipe& recipe) {
    const std::string given = ops::parseKey(m_key->text().isEmpty() ? m_key->placeholderText() : m_key->text());
    const std::string key = given.empty() ? recipe.pattern.example() : given;
    m_button->setText(tr("Stop"));
    m_result->say(Tone::Accent, tr("Trying %1…").arg(ops::displayText(key)));
    m_output->setTexts({});
    m_runner.run([session = m_session, recipe,
                  key](const Job& job) { return tryRecipe(*session, recipe, key, job.stopToken()); },
                 std::bind_front(&TrialPane::showTrial, this));
}

void TrialPane::showTrial(const ops::Planned<ops::Trial>& trial) {
    m_button->setText(tr("Try it"));
    if (!trial) {
        m_result->say(toneOf(trial.error()), trial.error().message);
        return;
    }
    const ops::Preview& output = trial->output;
    const QString summary =
        tr("%1 (%2) in %3. %4 Nothing was stored.")
            .arg(output.length, output.format, ops::displayText(trial->took), trial->summary);
    m_result->say(trial->warning ? Tone::Warning : Tone::Good,
                  (summary + "\n" + trial->warning.value_or("")).trimmed());
    m_output->setTexts({output.as(output.best), trial->difference.join('\n')});
    m_output->choose(trial->difference.isEmpty() ? 0 : 1);
}

} // namespace herdlock::ui
