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

private:
    Label* m_title = new Label({}, "title");
    Label* m_advice = new Label({}, "muted");
};

} // namespace herdlock::ui
