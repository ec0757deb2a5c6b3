#pragma once

#include "base/text/masks.h"
#include "catalog/keys/key_census.h"
#include "ui/common/cells_table.h"

namespace herdlock::ui {

/// The key families, the largest first.
class FamilyTable : public CellsTable {
    Q_OBJECT

public:
    FamilyTable();

    void display(std::shared_ptr<const ops::KeyCensus> census, const ops::Masks& masks, Instant now);
    /// Null if none is. Valid until the next display().
    [[nodiscard]] const ops::Family* selected() const;
    [[nodiscard]] ops::KeySelection keysOf(const ops::Family& family) const;

private:
    std::shared_ptr<const ops::KeyCensus> m_census = std::make_shared<ops::KeyCensus>();
    ops::Masks m_masks;
};

/// What is left at `now` of the TTL that this share of a family's TTLs are below. Nothing if it has none.
std::optional<QString> ttlAtShare(const ops::Family& family, double share, Instant now);

} // namespace herdlock::ui
