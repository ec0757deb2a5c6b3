#include "ui/common/label.h"

#include "ui/common/theme.h"

#include <QAction>
#include <QPainter>
#include <QRegularExpression>
#include <QStyle>

namespace herdlock::ui {

Label::Label(const QString& text, const char* look) {
    setWordWrap(true);
    setProperty("look", look);
    display(text);
}

Label* Label::forName() {
    auto* label = new Label;
    QFont font = fixedFont();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * 1.2);
    label->setFont(font);
    return label;
}

void Label::display(const QString& text, Tone tone) {
    setTextFormat(Qt::PlainText);
    setText(wrappable(text));
    if (std::exchange(m_tone, tone) != tone) {
        update();
    }
}

void Label::displayParagraphs(const QStringList& paragraphs) {
    QString markup;
    for (const QString& paragraph : paragraphs) {
        markup += "<p style='margin:0 0 6px'>" + wrappable(paragraph).toHtmlEscaped() + "</p>";
    }
    setMarkup(markup);
}

void Label::displayLink(const QString& text) {
    setMarkup(QString("<a href='#' style='text-decoration:none;color:%1'>%2</a>")
                  .arg(Colours::of(palette()).accent.name(), wrappable(text).toHtmlEscaped()));
}

void Label::setMarkup(const QString& markup) {
    // A tone is painted as plain text.
    m_tone = Tone::Plain;
    setTextFormat(Qt::RichText);
    setText(markup);
}

void Label::paintEvent(QPaintEvent* event) {
    if (m_tone == Tone::Plain) {
        QLabel::paintEvent(event);
        return;
    }
    QPainter painter(this);
    painter.setPen(Colours::of(palette()).ink(m_tone));
    painter.drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextWordWrap, text());
}

ElidedLabel::ElidedLabel(const char* look) {
    setTextFormat(Qt::PlainText);
    setProperty("look", look);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                            fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + wrappable(text).toHtmlEscaped() + "</p>";
}

QString wrappable(const QString& text) {
    constexpr qsizetype longestText = 1500;
    static const QRegularExpression longWord(R"(\S{24,})");
    static const QRegularExpression piece(R"((\X{1,8}?[:/_.,-]|\X{8}))");
    static const QRegularExpression beforeUnit(R"((?<=\d) (?=(?:ms|s|min|h|d)\b))");
    QString kept = text.size() > longestText ? text.left(longestText) + "…" : text;
    kept.replace(beforeUnit, QChar(QChar::Nbsp));
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& word : longWord.globalMatch(kept)) {
        result += kept.mid(copied, word.capturedStart() - copied) + word.captured().replace(piece, "\\1\u200b");
        copied = word.capturedEnd();
    }
    return result + kept.mid(copied);
}

QFrame* newFrame(const char* look) {
    auto* frame = new QFrame;
    frame->setProperty("look", look);
    return frame;
}

QPushButton* newButton(const QString& text, const char* objectName, const char* look) {
    auto* button = new QPushButton(text);
    button->setObjectName(objectName);
    button->setProperty("look", look);
    // Enter presses the button that has the focus: on Cancel it must not confirm.
    button->setAutoDefault(true);
    return button;
}

QPushButton* buttonFor(QAction* action, const char* look) {
    QPushButton* button = newButton({}, qPrintable(action->objectName()), look);
    const auto mirror = [action, button] {
        button->setText(action->text());
        button->setEnabled(action->isEnabled());
        button->setHidden(!action->isVisible());
    };
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::changed, button, mirror);
    button->setText(action->text());
    button->setEnabled(action->isEnabled());
    // Without one of its own, an action gives its text.
    button->setToolTip(action->toolTip() == action->iconText() ? QString() : action->toolTip());
    return button;
}

void setLook(QWidget* widget, const char* look) {
    if (widget->property("look") != look) {
        widget->setProperty("look", look);
        widget->style()->polish(widget);
        widget->update();
    }
}

} // namespace herdlock::ui
