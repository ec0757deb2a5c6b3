#include "ui/lab/lab_report.h"

#include "ui/actions/outcome_look.h"
#include "ui/lab/lane_picture.h"

#include <QBuffer>
#include <QDateTime>
#include <QSvgGenerator>

namespace herdlock::ui {
namespace {

QString element(const char* tag, const QString& text) {
    return text.isEmpty() ? QString() : QString("<%1>%2</%1>\n").arg(tag, text.toHtmlEscaped());
}

QString chartsOf(const lab::Frame& frame) {
    const QRect area(0, 0, 1000, 240 * static_cast<int>(frame.lanes.size()));
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setViewBox(area);
    svg.setTitle(QObject::tr("The lanes at the end of the run"));
    svg.setDescription(frame.setup.text());
    QPainter painter(&svg);
    painter.setFont(QFont("Inter, sans-serif"));
    paintLanes(painter, area.size(), frame, Colours::light());
    painter.end();
    return buffer.data().mid(buffer.data().indexOf("<svg"));
}

QString tableOf(const lab::Frame& frame) {
    const QMap<QString, QString> titles{{"p50_ms", QObject::tr("p50 latency")},
                                        {"p99_ms", QObject::tr("p99 latency")},
                                        {"empty", QObject::tr("Empty answers")},
                                        {"waited", QObject::tr("Requests that waited")},
                                        {"rebuilt", QObject::tr("Requests that rebuilt")},
                                        {"unfinished", QObject::tr("Unanswered at the end")},
                                        {"stored", QObject::tr("Values stored")},
                                        {"fenced", QObject::tr("Late results refused")},
                                        {"overwritten", QObject::tr("Newer values overwritten")}};
    const lab::Figures none;
    QString heading = "<th></th>";
    std::vector<QString> rows;
    for (const auto& [name, value] : none.named()) {
        rows.push_back(element("th", titles.value(name, inWords(QString(name).replace('_', ' ')))));
    }
    for (const lab::LaneFrame& lane : frame.lanes) {
        heading += element("th", lane.spec.title());
        for (std::size_t row = 0; const auto& [name, value] : lane.figures().named()) {
            rows[row++] += element("td", lab::shownFigure(name, value));
        }
    }
    return "<table>\n<tr>" + heading + "</tr>\n<tr>" +
           QStringList(rows.begin(), rows.end()).join("</tr>\n<tr>") + "</tr>\n</table>\n";
}

} // namespace

QByteArray labReportOf(const lab::Frame& frame, const lab::Lesson* lesson) {
    const QString title = lesson == nullptr ? QObject::tr("A stampede experiment") : lesson->title;
    const QString about =
        QObject::tr(
            "A run of %1 in the stampede lab of Herdlock, saved on %2. Latency counts from when a request was due.")
            .arg(ops::displayText(frame.elapsed), QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm"));
    return ("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n" + element("title", title) +
            "<style>body{font:15px/1.5 Inter,sans-serif;color:#1b2230;max-width:1000px;margin:2em auto;padding:0 1em}"
            "table{border-collapse:collapse}td,th{padding:.2em 1em;border-bottom:1px solid #e3e6ea;text-align:right}"
            "th:first-child{text-align:left;font-weight:400}small{display:block;margin-top:1em;color:#5d6778}</style>\n" +
            element("h1", title) +
            (lesson == nullptr ? QString()
                               : element("p", lesson->watch) + element("strong", lesson->conclusionOf(frame))) +
            element("p", frame.strain()) + "<p>" + chartsOf(frame) + "</p>\n" + tableOf(frame) +
            element("small", frame.setup.text()) + element("small", about))
        .toUtf8();
}

} // namespace herdlock::ui
