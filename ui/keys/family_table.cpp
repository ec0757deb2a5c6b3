#include "ui/keys/family_table.h"

#include "ui/keys/key_cells.h"

namespace herdlock::ui {
namespace {

/// From now until its last key expires, so that a family that expires at once is one tall bar.
std::vector<double> spreadOf(const ops::Family& family, Instant now) {
    constexpr int bars = 20;
    if (family.expiries.empty() || family.expiries.back() <= now) {
        return {};
    }
    const auto step = (family.expiries.back() - now) / bars + 1ms;
    std::vector<double> shares;
    shares.reserve(bars);
    for (int bar = 0; bar < bars; ++bar) {
        shares.push_back(static_cast<double>(family.expiring(now + bar * step, now + (bar + 1) * step)));
    }
    std::ranges::transform(shares, shares.begin(),
                           [most = std::ranges::max(shares)](double keys) { return keys / most; });
    return shares;
}

Cell rangeCell(const ops::Family& family, Instant now) {
    const auto shortest = ttlAtShare(family, 0, now);
    const auto longest = ttlAtShare(family, 1, now);
    if (!shortest || !longest) {
        return {ops::displayTtl(std::nullopt), Tone::Muted};
    }
    return {shortest == longest ? *shortest : FamilyTable::tr("%1 to %2").arg(*shortest, *longest)};
}

} // namespace

std::optional<QString> ttlAtShare(const ops::Family& family, double share, Instant now) {
    if (family.expiries.empty()) {
        return std::nullopt;
    }
    const Instant expiry =
        family.expiries.at(static_cast<std::size_t>(share * static_cast<double>(family.expiries.size() - 1)));
    return ops::displayTtl(ops::KeyRow{.expiry = expiry}.ttlAt(now));
}

FamilyTable::FamilyTable()
    : CellsTable({{tr("Family")},
                  {tr("Keys"), 88, Qt::AlignRight},
                  {tr("Size"), 92, Qt::AlignRight},
                  {tr("TTL"), 190, Qt::AlignRight},
                  {tr("Spread"), 120}},
                 tr("Key families")) {
    addCopyAction(tr("Copy name"), 0);
}

void FamilyTable::display(std::shared_ptr<const ops::KeyCensus> census, const ops::Masks& masks, Instant now) {
    m_census = std::move(census);
    m_masks = masks;
    Rows rows;
    for (const ops::Family& family : m_census->families) {
        rows.push_back({family.name,
                        {{masks.displayText(family.name), Tone::Plain, Cell::Form::Name},
                         {QLocale().toString(qulonglong{family.keys})},
                         sizeCell(family.bytes == 0 ? std::nullopt : std::optional(family.bytes)),
                         rangeCell(family, now),
                         {.toolTip = tr("When its keys expire, from now until the last"),
                          .spread = spreadOf(family, now)}}});
    }
    setRows(std::move(rows));
}

const ops::Family* FamilyTable::selected() const {
    const auto row = selectedRow();
    const auto found = row ? std::ranges::find(m_census->families, nameAt(*row), &ops::Family::name)
                           : m_census->families.end();
    return found == m_census->families.end() ? nullptr : &*found;
}

ops::KeySelection FamilyTable::keysOf(const ops::Family& family) const {
    return {.classifier = m_census->classifier,
            .family = family.id,
            .title = tr("the keys like %1").arg(m_masks.displayText(family.name))};
}

} // namespace herdlock::ui
