#pragma once

#include "actions/warming/pacer.h"
#include "actions/warming/warm_plan.h"
#include "ui/actions/key_supply.h"
#include "ui/common/detail_pane.h"
#include "ui/warming/key_picker.h"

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
        std::optional<Millis> lastFor{};
        ops::ListChoice choice{};
    };

    SetupPane(QAction* start, QAction* estimate);

    /// Nothing while there are none.
    [[nodiscard]] std::optional<KeySupply> keys() const;
    [[nodiscard]] Result<Options> options() const;
    /// In place of the typed keys, which come back when it is cleared.
    void setSupply(const std::optional<KeySupply>& supply);
    void chooseFile();
    void display(const ListGlance& glance) { m_picker->display(glance); }

signals:
    void changed();

private:
    void askForUrl();

    std::optional<KeySupply> m_supply;
    QPlainTextEdit* m_typed;
    QFrame* m_supplyCard = newFrame("card");
    Label* m_supplyTitle = new Label;
    KeyPicker* m_picker = new KeyPicker;
    QLineEdit* m_lastFor = new QLineEdit;
    QLineEdit* m_concurrency = new QLineEdit;
    QLineEdit* m_rate = new QLineEdit;
    QLineEdit* m_ttl = new QLineEdit;
    QLineEdit* m_jitter = new QLineEdit;
    QCheckBox* m_all = new QCheckBox(tr("Rebuild &fresh keys too"));
};

} // namespace herdlock::ui
