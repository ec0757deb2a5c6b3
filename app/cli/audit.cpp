#include "app/cli/verb.h"

#include <ranges>

namespace herdlock::cli {
namespace {

struct AuditVerb {
    [[nodiscard]] ExitCode run() const {
        const auto entries = ops::AuditLog(context.home.auditLog()).latest(limit);
        if (!entries) {
            return report(entries.error());
        }
        std::vector<QStringList> rows{{"ID", "WHEN", "WHO", "WHERE", "ACTION", "TARGET", "OUTCOME", "REASON"}};
        for (const ops::AuditEntry& entry : *entries | std::views::reverse) {
            if (context.json) {
                QJsonObject object;
                const QJsonArray cells = entry.cells();
                for (qsizetype index = 0; const QString& column : ops::AuditEntry::columns()) {
                    object.insert(column, cells[index++]);
                }
                printJson(object);
            } else {
                rows.push_back({QString::number(entry.id), entry.localTime(), entry.who, entry.place(),
                                entry.action, entry.target, entry.outcome,
                                ops::displayText(entry.reason.toStdString())});
            }
        }
        if (!context.json) {
            if (entries->empty()) {
                tell(QObject::tr("The audit log is empty."));
            } else {
                printTable(rows);
            }
        }
        return ExitCode::Done;
    }

    const Context& context;
    std::optional<std::uint32_t> limit{};
};

} // namespace

Run defineAudit(CLI::App& verb, Context& context) {
    auto self = std::make_shared<AuditVerb>(context);
    addNumber(verb, "--limit", self->limit, "Print only this many of the latest entries");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
