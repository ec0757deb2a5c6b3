#pragma once

#include <QPainter>

#include <functional>

/// The parts of a report that is one HTML file. Text is escaped, but for what is called markup.
namespace herdlock::ui::html {

/// Empty for empty text.
QString element(const char* tag, const QString& text);
/// What `paint` draws, as inline SVG.
QString drawing(const QSize& size, const QString& title, const QString& description,
                const std::function<void(QPainter&)>& paint);
/// `style` is added to the common one.
QByteArray page(const QString& title, const char* style, const QString& bodyMarkup);

} // namespace herdlock::ui::html
