#pragma once

#include "ui/health/measure.h"

#include <QFrame>

#include <optional>

namespace herdlock::ui {

/// A card with a title, a read-out and a plot. The pointer, or the arrow keys, move a cursor along the plot.
class ChartCard : public QFrame {
    Q_OBJECT

public:
    /// From 0 at the left to 1 at the right.
    [[nodiscard]] std::optional<double> position() const { return m_position; }
    void setPosition(std::optional<double> position);

    void setTitle(const QString& title) { m_title = title; }

signals:
    /// By the operator.
    void pointed(std::optional<double> position);

protected:
    ChartCard(QString title, const char* name);

    /// Of what is under the cursor, or else of the present.
    [[nodiscard]] virtual Readout readout() const = 0;
    virtual void paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const = 0;
    /// Draws it again, and tells a screen reader.
    void redraw();
    /// Under the plot, at a position.
    static void paintCaption(QPainter& painter, const QRectF& plot, double position, const QString& text);

    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { point(std::nullopt); }
    void focusOutEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QRectF plot() const;
    void point(std::optional<double> position);

    QString m_title;
    std::optional<double> m_position;
};

} // namespace herdlock::ui
