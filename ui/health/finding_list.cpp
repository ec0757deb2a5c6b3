#include "ui/health/finding_list.h"

#include "diagnosis/health/finding_text.h"
#include "diagnosis/locks/lock_snapshot.h"
#include "ui/common/form.h"
#include "ui/health/severity_look.h"

namespace herdlock::ui {

using Severity = ops::Finding::Severity;

/// Rows are kept and refilled, so that a button keeps the focus while its sentence counts down.
class FindingList::Row : public QWidget {
public:
    Row() {
        auto* controls = new QHBoxLayout;
        controls->setSpacing(6);
        controls->addWidget(m_severity);
        controls->addStretch();
        for (std::size_t index = m_buttons.size(); index-- > 0;) {
            QPushButton* button = m_buttons.at(index) = newButton({}, "");
            button->setProperty("compact", true);
            controls->addWidget(button);
            // What was offered when the button went down is what is meant, even after a refill.
            connect(button, &QPushButton::pressed, this,
                    [this, index] { m_pressed = m_remedies.at(index).apply; });
            connect(button, &QPushButton::clicked, this, [this] { m_pressed(); });
        }
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(0, 0, 0, 4);
        column->setSpacing(5);
        column->addWidget(newFrame("rule"));
        column->addSpacing(5);
        column->addLayout(controls);
        column->addWidget(m_sentence);
        column->addWidget(m_advice);
    }

    void display(const ops::Finding& finding, std::vector<Remedy> remedies, bool isFirst) {
        m_remedies = std::move(remedies);
        m_severity->setPill(pillOf(finding.severity));
        const auto [sentence, advice] = textOf(finding);
        const bool isUrgent = finding.severity == Severity::Critical || finding.severity == Severity::Warning;
        m_sentence->display(sentence);
        m_advice->display(advice);
        for (std::size_t index = 0; QPushButton * button : m_buttons) {
            button->setVisible(index < m_remedies.size());
            if (index < m_remedies.size()) {
                button->setText(m_remedies[index].title);
                button->setObjectName(m_remedies[index].name);
                button->setAccessibleDescription(sentence);
                setLook(button, index == 0 && isFirst && isUrgent ? "primary" : "");
            }
            ++index;
        }
    }

private:
    Badge* m_severity = new Badge;
    Label* m_sentence = new Label;
    Label* m_advice = new Label({}, "small");
    std::array<QPushButton*, 2> m_buttons{};
    std::vector<Remedy> m_remedies;
    std::function<void()> m_pressed;
};

FindingList::FindingList(Remedies remedies) : m_remedies(std::move(remedies)) {
    setProperty("look", "card");
    setMinimumWidth(340);
    m_headline->setObjectName("headline");
    auto* heading = new QHBoxLayout;
    heading->setSpacing(8);
    heading->addWidget(m_mark);
    heading->addWidget(m_headline, 1);

    auto* content = new QVBoxLayout;
    content->setContentsMargins(18, 14, 18, 10);
    content->addLayout(heading);
    content->addWidget(m_subline);
    content->addWidget(m_obstacle);
    m_obstacle->hide();
    content->addSpacing(4);
    content->addLayout(m_column);
    content->addStretch();
    auto* frame = new QVBoxLayout(this);
    frame->setContentsMargins(0, 2, 0, 2);
    frame->addWidget(scrolling(content));
    showHeadline({}, false, {});
}

void FindingList::display(const std::vector<ops::Finding>& findings, bool complete,
                          const QStringList& omissions) {
    showHeadline(findings, complete, omissions);
    while (m_rows.size() < findings.size()) {
        m_column->addWidget(m_rows.emplace_back(new Row));
    }
    for (std::size_t index = 0; Row * row : m_rows) {
        if (index < findings.size()) {
            row->display(findings[index], m_remedies(findings[index]), index == 0);
        }
        row->setVisible(index++ < findings.size());
    }
}

void FindingList::setObstacle(const QString& why) {
    m_obstacle->display(why);
    m_obstacle->setHidden(why.isEmpty());
}

void FindingList::showHeadline(const std::vector<ops::Finding>& findings, bool complete,
                               const QStringList& omissions) {
    const Severity worst = findings.empty() ? Severity::Notice : findings.front().severity;
    const auto say = [this](Tone tone, const QString& headline, const QString& subline) {
        m_mark->setTone(tone);
        m_headline->display(headline, tone);
        m_subline->display(subline);
        m_subline->setHidden(subline.isEmpty());
    };
    if (worst == Severity::Critical) {
        say(Tone::Bad, tr("The cache has a critical problem"), {});
    } else if (worst == Severity::Warning) {
        say(Tone::Warning, tr("The cache has a warning"), {});
    } else if (!findings.empty() && findings.front().code == ops::Finding::Code::KeysMisplaced) {
        say(Tone::Warning, tr("The connection is set up wrongly"), {});
    } else if (worst == Severity::Unknown) {
        say(Tone::Accent, tr("Not everything can be seen"),
            tr("No problem was found in the part that can be seen."));
    } else if (complete) {
        say(Tone::Good, tr("The cache is healthy"),
            tr("Every node answers, no lock was seen to be stuck, and the server's statistics show no problem. %1")
                .arg(ops::notLookedAt(omissions)));
    } else {
        say(Tone::Muted, tr("Looking…"), tr("The first sweep of the keys is under way."));
    }
}

} // namespace herdlock::ui
