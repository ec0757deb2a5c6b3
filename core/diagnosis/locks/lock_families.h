#pragma once

#include "catalog/keys/key_families.h"
#include "diagnosis/locks/lock_report.h"

namespace herdlock::ops {

/// The families of possible locks that one sweep has found.
class LockFamilies {
public:
    using Families = std::map<KeyFamilies::Id, std::shared_ptr<const LockFamily>>;

    /// Fewer are no family.
    static constexpr std::size_t smallest = 4;
    /// Of more, a sample is listed.
    static constexpr std::size_t listedWhole = 100;

    void add(KeyFamilies classifier, Families families);
    /// Null if it is in none.
    [[nodiscard]] std::shared_ptr<const LockFamily> of(std::string_view name) const;

    /// Gives each of these possible locks its family, and keeps a sample of each family: those that look
    /// abandoned first, and then in the order given. Gives the others.
    std::vector<LockReport*> thinOut(std::vector<LockReport*>& locks) const;

private:
    std::vector<std::pair<KeyFamilies, Families>> m_groupings;
};

} // namespace herdlock::ops
