#pragma once

#include "ui/common/label.h"

namespace herdlock::ui {

/// Says why there is nothing to show, in the middle of the space where it would be.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    explicit EmptyState(const QString& title = {}, const QString& advice = {});

    void explain(const QString& title, const QString& advice);
    [[nodiscard]] QString title() const { return m_title->text(); }

    // It takes the room that it is given. Otherwise a splitter has its text measured at every layout.
    [[nodiscard]] QSize sizeHint() const override { return {}; }
    [[nodiscard]] QSize minimumSizeHint() const override { return {}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return false; }

private:
    Label* m_title = new Label({}, "title");
    Label* m_advice = new Label({}, "muted");
};

} // namespace herdlock::ui
