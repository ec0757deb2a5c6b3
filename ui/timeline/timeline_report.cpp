#include "ui/timeline/timeline_report.h"

#include "ui/common/html_report.h"
#include "ui/timeline/timeline_picture.h"

namespace herdlock::ui {
namespace {

QString headingRow(const QStringList& titles) {
    QString row;
    for (const QString& title : titles) {
        row += html::element("th", title);
    }
    return "<tr>" + row + "</tr>\n";
}

QString cell(const QString& text) {
    return "<td>" + text.toHtmlEscaped() + "</td>";
}

QString entriesTable(const std::vector<TimelineEntry>& entries) {
    QString rows = headingRow(
        {QObject::tr("Time"), QObject::tr("What"), QObject::tr("Message and evidence"), QObject::tr("Lasted")});
    for (const TimelineEntry& entry : entries) {
        QStringList details = entry.gap == nullptr ? entry.evidence() : QStringList();
        for (const Fact& fact : entry.gap == nullptr ? entry.facts() : std::vector<Fact>()) {
            if (!fact.value.isEmpty() && fact.value != ops::displayDateTime(entry.span.from)) {
                details += fact.name + ": " + fact.value;
            }
        }
        rows += "<tr>" + cell(ops::displayDateTime(entry.span.from)) +
                "<td style=\"font-weight:600;color:" + Colours::light().ink(entry.pill().tone).name() + "\">" +
                entry.pill().text.toHtmlEscaped() + "</td><td>" + entry.message().toHtmlEscaped() +
                html::element("small", details.join(" · ")) + "</td>" + cell(entry.lasted()) + "</tr>\n";
    }
    return entries.empty() ? html::element("p", QObject::tr("Nothing was found, and nothing was done."))
                           : "<table class=\"events\">\n" + rows + "</table>\n";
}

QString holdTimesTable(const std::vector<ops::FamilyHoldTimes>& families) {
    QString rows = headingRow({QObject::tr("Family"), QObject::tr("Locks"), QObject::tr("Median"),
                               QObject::tr("p99"), QObject::tr("Longest"), QObject::tr("Stale or evicted")});
    for (const ops::FamilyHoldTimes& holds : families) {
        rows += "<tr>" + cell(holds.family) + cell(QString("%L1").arg(holds.times.count));
        for (const Millis time : {holds.times.median, holds.times.p99, holds.times.longest}) {
            rows += cell(holdTimeText(holds, time));
        }
        rows += cell(QString("%L1").arg(holds.stuck)) + "</tr>\n";
    }
    return families.empty()
               ? QString()
               : html::element("h2", QObject::tr("Hold times")) + "<table>\n" + rows + "</table>\n";
}

} // namespace

QByteArray timelineReportOf(const ops::History& history, const QString& cache) {
    const std::vector<TimelineEntry> entries = TimelineEntry::allOf(history);
    const QSize size(1000, TimelinePicture::fullHeight);
    const QString span = QObject::tr("From %1, in the time zone %2.")
                             .arg(displayText(history.series.span),
                                  ops::dateTimeOf(history.series.span.from).timeZoneAbbreviation());
    const QString charts =
        html::drawing(size, QObject::tr("The findings and figures"), span, [&](QPainter& painter) {
            TimelinePicture(history.series, entries, size).paint(painter, Colours::light());
        });
    return html::page(
        QObject::tr("What happened on %1").arg(cache),
        "td,th{text-align:left;vertical-align:top;white-space:nowrap}td small{margin:0}"
        ".events td:nth-child(3){white-space:normal;overflow-wrap:anywhere;width:100%}",
        html::element("p", span) + charts + html::element("h2", QObject::tr("Events")) + entriesTable(entries) +
            holdTimesTable(history.holdTimes) +
            html::element(
                "small",
                QObject::tr(
                    "Saved by Herdlock. In a hatched stretch nobody was watching, so what happened then is unknown.")));
}

} // namespace herdlock::ui
