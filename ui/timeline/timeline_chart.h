#pragma once

#include "ui/timeline/timeline_picture.h"

#include <QFrame>

namespace herdlock::ui {

/// Shows a TimelinePicture. A click or the arrow keys pick a moment, and a drag or Shift picks a span.
class TimelineChart : public QFrame {
    Q_OBJECT

public:
    TimelineChart();

    /// Both must live until the next call.
    void display(const ops::Series& series, const std::vector<TimelineEntry>& entries);
    /// A moment has no length.
    [[nodiscard]] const std::optional<ops::TimeSpan>& selection() const { return m_selection; }
    void select(const std::optional<ops::TimeSpan>& selection);
    /// The selection, or for a moment, as much around it as a pointer can miss by.
    [[nodiscard]] std::optional<ops::TimeSpan> reach() const;
    /// Shows where an entry is, while nothing else is pointed at.
    void highlight(std::optional<WallTime> time);

signals:
    void selectionChanged();
    void zoomRequested();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] TimelinePicture picture() const { return {*m_series, *m_entries, size()}; }
    [[nodiscard]] Millis timeOfPixels(double pixels) const;
    void selectUpTo(WallTime time);

    const ops::Series* m_series = nullptr;
    const std::vector<TimelineEntry>* m_entries = nullptr;
    QPixmap m_drawn; ///< Without what follows the pointer.
    std::optional<ops::TimeSpan> m_selection;
    WallTime m_anchor; ///< The end of the selection that stays.
    std::optional<WallTime> m_pointed;
    std::optional<WallTime> m_highlighted;
};

} // namespace herdlock::ui
