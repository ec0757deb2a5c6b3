#pragma once

#include "diagnosis/activity/activity_snapshot.h"
#include "ui/common/colours.h"

#include <QWidget>

namespace herdlock::ui {

/// A key's latest events from the top down, each at a dot on one line, with the time that passed between them.
/// A stampede takes a hundredth of the time between two, so the line is not to scale.
class KeyLifeChart : public QWidget {
    Q_OBJECT

public:
    KeyLifeChart();

    void display(const std::vector<ops::KeyMark>& marks, const Clock& clock);
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Row {
        QString time;
        QString text;
        QString sinceLast;
        Tone tone;
        bool isMissingAfter;
    };

    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 8; }

    std::vector<Row> m_rows;
};

} // namespace herdlock::ui
