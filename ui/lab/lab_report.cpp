#include "ui/lab/lab_report.h"

#include "ui/actions/outcome_look.h"
#include "ui/common/html_report.h"
#include "ui/lab/figure_picture.h"

#include <QDateTime>

namespace herdlock::ui {
namespace {

using html::element;

QString chartsOf(const lab::Frame& frame) {
    const QSize size(1000, 240 * static_cast<int>(frame.lanes.size()));
    return html::drawing(size, QObject::tr("The lanes at the end of the run"), frame.setup.text(),
                         [&](QPainter& painter) { paintAllFigures({painter, Colours::light()}, size, frame); });
}

QString tableOf(const lab::Frame& frame) {
    const QMap<QString, QString> titles{{"p50_ms", QObject::tr("p50 latency")},
                                        {"p99_ms", QObject::tr("p99 latency")},
                                        {"slow_users", QObject::tr("Users who waited over a second")},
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

QByteArray labReportOf(const lab::Frame& frame, const std::optional<lab::Lesson>& lesson) {
    const QString title = lesson ? lesson->title : QObject::tr("A stampede experiment");
    const QString about =
        QObject::tr(
            "A run of %1 in the stampede lab of Herdlock, saved on %2. Latency counts from when a request was due.")
            .arg(ops::displayText(frame.elapsed), QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm"));
    return html::page(title, "td,th{text-align:right}th:first-child{text-align:left;font-weight:400}",
                      (lesson ? element("p", lesson->question) + element("p", lesson->watch) +
                                    element("strong", lesson->conclusionOf(frame))
                              : QString()) +
                          element("p", frame.strain()) + chartsOf(frame) + tableOf(frame) +
                          element("small", frame.setup.text()) + element("small", about));
}

} // namespace herdlock::ui
