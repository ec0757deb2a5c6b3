#pragma once

#include "ui/common/badge.h"
#include "ui/common/label.h"

#include <QHBoxLayout>

namespace herdlock::ui {

/// A result or a problem, in place. Hidden while it has nothing to say.
class Banner : public QWidget {
    Q_OBJECT

public:
    Banner();

    void say(Tone tone, const QString& text);
    void clear() { say(Tone::Muted, {}); }
    [[nodiscard]] const QString& text() const { return m_text; }
    [[nodiscard]] Tone tone() const { return m_tone; }

    /// Puts a control after the text.
    void append(QWidget* control) { m_row->addWidget(control); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Muted;
    QString m_text;
    Mark* m_mark = new Mark;
    Label* m_label = new Label;
    QHBoxLayout* m_row = new QHBoxLayout(this);
};

} // namespace herdlock::ui
