#include "ui/lab/debrief_dialog.h"

#include "ui/common/banner.h"
#include "ui/common/dialog_body.h"
#include "ui/common/fact_list.h"
#include "ui/common/form.h"

namespace herdlock::ui {

DebriefDialog::DebriefDialog(const ops::lab::Debrief& debrief, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Debrief"));
    auto* verdict = new Banner;
    verdict->say(debrief.isRight() ? Tone::Good : Tone::Warning, debrief.verdict());
    std::vector<Fact> facts{{tr("The cause"), debrief.story.cause},
                            {tr("The evidence"), debrief.story.evidence},
                            {tr("The right answer"), debrief.story.rightAnswer},
                            {tr("The cost"), debrief.toll}};
    QString heading = tr("What you did");
    for (const ops::lab::ActionCost& action : debrief.actions) {
        facts.push_back({std::exchange(heading, {}), action.text, action.didHarm ? Tone::Bad : Tone::Plain});
    }
    if (debrief.actions.empty()) {
        facts.push_back({heading, tr("You changed nothing.")});
    }
    auto* list = new FactList;
    list->setFacts(facts);
    auto* body = new QVBoxLayout;
    body->addWidget(list);

    QPushButton* close = newButton(tr("Look around"), "lookAround");
    QPushButton* another = newButton(tr("Another drill"), "another", "primary");
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(another, &QPushButton::clicked, this, &QDialog::accept);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(close);
    buttons->addWidget(another);
    QVBoxLayout* column = dialogColumn(this, 680);
    column->addWidget(new Label(debrief.title, "title"));
    column->addWidget(verdict);
    column->addWidget(new DialogBody(body, this));
    column->addLayout(buttons);
}

} // namespace herdlock::ui
