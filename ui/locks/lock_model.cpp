#include "ui/locks/lock_model.h"

#include "ui/actions/verdict_look.h"

namespace herdlock::ui {
namespace {

using ops::GuardedValue;
using ops::LockReport;

bool passes(const LockModel::Row& row, const LockModel::View& view) {
    const LockReport& lock = *row.lock;
    const auto mentions = [&](const QString& text) { return text.contains(view.filter, Qt::CaseInsensitive); };
    return (!view.problemsOnly || lock.isProblem() || row.name() == view.selected) &&
           (view.filter.isEmpty() || mentions(lock.title) || mentions(ops::displayText(lock.name)) ||
            mentions(lock.holderText()) || (lock.family && mentions(lock.family->title)));
}

bool comesBefore(const LockReport& a, const LockReport& b, LockModel::Field field) {
    const auto by = [&](auto measure) {
        return std::pair(measure(a), std::string_view(a.name)) <
               std::pair(measure(b), std::string_view(b.name));
    };
    switch (field) {
    case LockModel::VerdictField:
        return a.isWorseThan(b);
    case LockModel::HolderField:
        return by([](const LockReport& lock) { return lock.identity().holder; });
    case LockModel::AgeField:
        return by([](const LockReport& lock) { return lock.evidence.age(); });
    case LockModel::LeaseField:
        return by([](const LockReport& lock) { return lock.evidence.ttl.value_or(Millis::max()); });
    case LockModel::ValueField:
        return by([](const LockReport& lock) {
            return std::pair(lock.evidence.value.state, lock.evidence.value.ttl.value_or(Millis::max()));
        });
    case LockModel::NameField:
        break;
    }
    return a.name < b.name;
}

Ttl countedDown(Ttl ttl, Millis elapsed) {
    return ttl ? Ttl(std::max(*ttl - elapsed, 0ms)) : ttl;
}

Cell leaseCell(const LockReport& lock, Millis elapsed) {
    if (lock.evidence.hidesTtl) {
        return {ops::unknownTtl(), Tone::Muted};
    }
    const Ttl left = countedDown(lock.evidence.ttl, elapsed);
    Cell cell{ops::displayTtl(left), pillOf(lock).tone};
    // Hours and minutes leave no room for it, and it would hardly move.
    if (left && *left < 2h) {
        cell.bar = std::chrono::duration<double>(*left) / std::max(lock.fullLease, 1ms);
    }
    return cell;
}

Cell valueCell(const LockReport& lock, Millis elapsed) {
    const GuardedValue& value = lock.evidence.value;
    if (value.state == GuardedValue::State::Present) {
        return {value.hidesTtl ? LockModel::tr("cached") : ops::displayTtl(countedDown(value.ttl, elapsed))};
    }
    if (value.state == GuardedValue::State::Missing) {
        return {LockModel::tr("missing"),
                lock.isProblem() && lock.judgement.blocking ? Tone::Bad : Tone::Muted};
    }
    return {lock.identity().guards ? LockModel::tr("unknown") : "–", Tone::Muted};
}

} // namespace

std::string LockModel::Row::name() const {
    return isFamily ? std::string(2, '\0') + rowName(lock->database, lock->family->title.toStdString())
                    : rowName(lock->database, lock->name);
}

const LockReport* LockModel::Row::on(const ops::CacheSnapshot& snapshot) const {
    const ops::LockIndex& locks = *snapshot.in(lock->database).locks;
    return isFamily ? locks.firstOf(*lock->family) : locks.named(lock->name);
}

LockModel::LockModel(std::shared_ptr<const Clock> clock, QObject* parent)
    : LiveModel({{tr("Verdict"), 108},
                 {tr("Lock")},
                 {.title = tr("Holder"), .width = 136, .folds = true},
                 {tr("Held for"), 92, Qt::AlignRight},
                 {tr("Lease left"), 118, Qt::AlignRight},
                 {tr("Value TTL"), 96, Qt::AlignRight}},
                parent),
      m_clock(std::move(clock)) {}

std::vector<LockModel::Row> LockModel::rowsOf(const std::shared_ptr<const ops::CacheSnapshot>& snapshot,
                                              const View& view) {
    std::vector<Row> rows;
    for (const LockReport* lock : snapshot->locks()) {
        const Row row{{snapshot, lock}, lock->family && view.filter.isEmpty()};
        if ((!row.isFamily || row.on(*snapshot) == lock) && passes(row, view)) {
            rows.push_back(row);
        }
    }
    return rows;
}

void LockModel::arrange(const std::shared_ptr<const ops::CacheSnapshot>& snapshot, const View& view) {
    m_database = snapshot->url.database;
    std::vector<Row> rows = rowsOf(snapshot, view);
    if (const auto selected = view.selected ? rowOf(*view.selected) : std::nullopt) {
        if (const Row& row = at(*selected);
            row.on(*snapshot) == nullptr && !row.isFamily && passes(row, view)) {
            rows.push_back({.lock = row.lock, .gone = true});
        }
    }
    std::ranges::sort(rows, [&](const Row& a, const Row& b) {
        return view.descending ? comesBefore(*b.lock, *a.lock, view.sortedBy)
                               : comesBefore(*a.lock, *b.lock, view.sortedBy);
    });
    setRows(std::move(rows));
}

void LockModel::updateInPlace(const std::shared_ptr<const ops::CacheSnapshot>& snapshot, const View& view) {
    std::vector<Row> rows = m_rows;
    for (Row& row : rows) {
        if (const LockReport* now = row.on(*snapshot)) {
            row = {{snapshot, now}, row.isFamily};
        } else if (!row.gone) {
            // A copy, so that the row does not keep its whole snapshot alive.
            row = {std::make_shared<LockReport>(*row.lock), row.isFamily, true};
        }
    }
    std::ranges::copy_if(rowsOf(snapshot, view), std::back_inserter(rows),
                         [this](const Row& row) { return !rowOf(row.name()); });
    setRows(std::move(rows));
}

void LockModel::setRows(std::vector<Row> rows) {
    replaceRows(rows.size(), [&] {
        m_rows = std::move(rows);
        m_rowsByName.clear();
        for (int number = 0; const Row& row : m_rows) {
            m_rowsByName[row.name()] = number++;
        }
    });
}

std::optional<int> LockModel::rowOf(const std::string& name) const {
    const auto found = m_rowsByName.find(name);
    return found == m_rowsByName.end() ? std::nullopt : std::optional(found->second);
}

Cell LockModel::cellAt(int row, int column) const {
    const LockReport& lock = *at(row).lock;
    const bool gone = at(row).gone;
    const Millis elapsed = m_clock->since(lock.seen);
    const Tone ink = gone ? Tone::Muted : Tone::Plain;
    if (at(row).isFamily && column > NameField) {
        return column == HolderField
                   ? Cell{(lock.family->isEstimate ? "≈ " : "") + ops::displayKeyCount(lock.family->locks),
                          Tone::Muted}
                   : Cell();
    }
    switch (column) {
    case VerdictField:
        return gone
                   ? Cell{tr("Gone"), Tone::Muted, Cell::Form::Pill}
                   : Cell{
                         pillOf(lock).text, pillOf(lock).tone, Cell::Form::Pill, {}, lock.reasons().join('\n')};
    case NameField:
        return {.text = at(row).isFamily ? lock.family->title : lock.title,
                .tone = ink,
                .form = Cell::Form::Name,
                .note = lock.database == m_database ? QString() : tr("database %1").arg(lock.database)};
    case HolderField:
        return {lock.holderText(), ink};
    case AgeField:
        return {lock.ageText(gone ? 0ms : elapsed), ink};
    case LeaseField:
        return gone ? Cell() : leaseCell(lock, elapsed);
    default:
        return gone ? Cell() : valueCell(lock, elapsed);
    }
}

} // namespace herdlock::ui
