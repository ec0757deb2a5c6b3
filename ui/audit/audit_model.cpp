#include "ui/audit/audit_model.h"

#include "ui/actions/outcome_look.h"

namespace herdlock::ui {

AuditModel::AuditModel(QObject* parent)
    : LiveModel({{tr("When"), 166},
                 {tr("Outcome"), 124},
                 {tr("Action"), 172},
                 {tr("Target")},
                 {.title = tr("Where"), .width = 180, .folds = true}},
                parent) {}

void AuditModel::setEntries(std::vector<ops::AuditEntry> entries) {
    replaceRows(entries.size(), [&] { m_entries = std::move(entries); });
}

Pill AuditModel::pillOf(const ops::AuditEntry& entry) {
    const auto outcome = ops::Outcome::named(entry.outcome);
    return {inWords(entry.outcome), outcome ? toneOf(*outcome) : Tone::Accent};
}

Cell AuditModel::cellAt(int row, int column) const {
    const ops::AuditEntry& entry = at(row);
    switch (column) {
    case WhenField:
        return {entry.localTime(), Tone::Muted};
    case OutcomeField:
        return {pillOf(entry).text, pillOf(entry).tone, Cell::Form::Pill, {}, entry.message};
    case ActionField:
        return {inWords(entry.action)};
    case TargetField:
        return {entry.target, Tone::Plain, Cell::Form::Name};
    default:
        return {entry.place()};
    }
}

} // namespace herdlock::ui
