#include "app/cli/event_lines.h"

namespace herdlock::cli {

QStringList cellsOf(const QString& cache, const ops::HistoryEvent& event) {
    const bool showsSeverity = event.type == ops::HistoryEvent::Type::Opened && event.severity;
    const QString message = event.who.isEmpty() ? event.message : event.who + ": " + event.message;
    // A note or a reason may hold characters that a terminal would obey.
    static const QRegularExpression control(R"(\p{Cc})");
    return {ops::displayDateTime(event.time), cache,
            (showsSeverity ? nameOf(*event.severity) : nameOf(event.type)).toUpper(), event.kind,
            QString(message).replace(control, " ")};
}

} // namespace herdlock::cli
