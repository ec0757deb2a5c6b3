#pragma once

#include <QButtonGroup>
#include <QWidget>

namespace herdlock::ui {

/// A row of buttons of which one is chosen.
class Segments : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        QString title;
        const char* name;
    };

    /// `look` is "segment" for small ones.
    explicit Segments(const std::vector<Choice>& choices, const char* look = "segment");

    [[nodiscard]] int chosen() const { return m_buttons.checkedId(); }
    /// Does nothing for one that there is not.
    void choose(int index);
    [[nodiscard]] QAbstractButton& button(int index) const { return *m_buttons.button(index); }

signals:
    void changed();

private:
    QButtonGroup m_buttons;
};

} // namespace herdlock::ui
