#include "ui/common/html_report.h"

#include <QBuffer>
#include <QSvgGenerator>

namespace herdlock::ui::html {

QString element(const char* tag, const QString& text) {
    return text.isEmpty() ? QString() : QString("<%1>%2</%1>\n").arg(tag, text.toHtmlEscaped());
}

QString drawing(const QSize& size, const QString& title, const QString& description,
                const std::function<void(QPainter&)>& paint) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setViewBox(QRect({}, size));
    svg.setTitle(title);
    svg.setDescription(description);
    QPainter painter(&svg);
    painter.setFont(QFont("Inter, sans-serif"));
    paint(painter);
    painter.end();
    return "<p>" + QString(buffer.data().mid(buffer.data().indexOf("<svg"))) + "</p>\n";
}

QByteArray page(const QString& title, const char* style, const QString& bodyMarkup) {
    return ("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n" + element("title", title) +
            "<style>body{font:15px/1.5 Inter,sans-serif;color:#1b2230;max-width:1000px;margin:2em auto;padding:0 1em}"
            "table{border-collapse:collapse}td,th{padding:.2em 1em;border-bottom:1px solid #e3e6ea}"
            "small{display:block;margin-top:1em;color:#5d6778}" +
            style + "</style>\n" + element("h1", title) + bodyMarkup)
        .toUtf8();
}

} // namespace herdlock::ui::html
