#pragma once

#include "actions/warming/pacer.h"
#include "actions/warming/warm_plan.h"
#include "ui/actions/key_supply.h"
#include "ui/common/banner.h"
#include "ui/common/detail_pane.h"
#include "ui/common/form.h"

#include <QCheckBox>
#include <QLineEdit>

namespace herdlock::ui {

/// Where the operator says which keys to warm, and how hard.
class SetupPane : public DetailPane {
    Q_OBJECT

public:
    struct Options {
        ops::Pace pace{};
        ops::Settings settings{};
        bool all = false;
    };

    SetupPane(QAction* start, bool readOnly);

    /// Nothing while there are none.
    [[nodiscard]] std::optional<KeySupply> keys() const;
    [[nodiscard]] Result<Options> options() const;
    /// In place of the typed keys, which come back when it is cleared.
    void setSupply(const std::optional<KeySupply>& supply);
    void chooseFile();
    /// What the plan is, or why there is none.
    void say(Tone tone, const QString& text) { m_verdict->say(tone, text); }

signals:
    void changed();

private:
    std::optional<KeySupply> m_supply;
    QPlainTextEdit* m_typed;
    QFrame* m_supplyCard = newFrame("card");
    Label* m_supplyTitle = new Label;
    QLineEdit* m_concurrency = new QLineEdit;
    QLineEdit* m_rate = new QLineEdit;
    QLineEdit* m_ttl = new QLineEdit;
    QLineEdit* m_jitter = new QLineEdit;
    QCheckBox* m_all = new QCheckBox(tr("Rebuild &fresh keys too"));
    Banner* m_verdict = new Banner;
};

} // namespace herdlock::ui
