#include "diagnosis/locks/lock_families.h"

namespace herdlock::ops {

void LockFamilies::add(KeyFamilies classifier, Families families) {
    m_groupings.emplace_back(std::move(classifier), std::move(families));
}

std::shared_ptr<const LockFamily> LockFamilies::of(std::string_view name) const {
    for (const auto& [classifier, families] : m_groupings) {
        if (const auto found = families.find(classifier.idOf(name)); found != families.end()) {
            return found->second;
        }
    }
    return nullptr;
}

std::vector<LockReport*> LockFamilies::thinOut(std::vector<LockReport*>& locks) const {
    constexpr std::size_t sampleSize = 20;
    constexpr std::size_t mostInAll = 2000;
    std::ranges::stable_partition(locks,
                                  [](const LockReport* lock) { return lock->evidence.looksAbandoned(); });

    // By place in the family, so that the limit on all takes from the large families first.
    std::multimap<std::size_t, LockReport*> byPlace;
    std::map<const LockFamily*, std::size_t> counts;
    for (LockReport* lock : locks) {
        lock->family = of(lock->name);
        byPlace.emplace(lock->family ? counts[lock->family.get()]++ : 0, lock);
    }
    locks.clear();
    std::vector<LockReport*> others;
    for (const auto& [place, lock] : byPlace) {
        const std::size_t room = lock->family && lock->family->locks > listedWhole ? sampleSize : listedWhole;
        (place < room && locks.size() < mostInAll ? locks : others).push_back(lock);
    }
    return others;
}

} // namespace herdlock::ops
