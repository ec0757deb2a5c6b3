#include "monitor/locks/lock_sampler.h"

#include <bit>

namespace herdlock::ops {
namespace {

void addLock(std::string name, LockSampler::Findings& findings) {
    findings.isCut |= findings.locks.size() >= mostLocks;
    if (!findings.isCut) {
        findings.locks.insert(std::move(name));
    }
}

} // namespace

LockSampler::LockSampler(const LockReader& reader, const KeyTable& keys, Budget budget, std::size_t round,
                         std::stop_token stop)
    : m_reader(reader), m_keys(keys), m_budget(budget), m_round(round), m_stop(std::move(stop)) {}

std::size_t LockSampler::run(Instant now, Findings& findings) {
    std::vector<Group> groups = groupKeys(now);
    setEternalOnesApart(groups);
    // What the small groups leave of their share goes to the larger ones.
    std::ranges::stable_sort(groups, {}, [](const Group& group) { return group.rows.size(); });
    std::size_t readsLeft = m_budget.reads;
    std::size_t unread = 0;
    std::map<KeyFamilies::Id, LockFamily> tallies;
    for (std::size_t groupsLeft = groups.size(); Group & group : groups) {
        const std::size_t size = group.rows.size();
        const std::size_t share = std::max<std::size_t>(readsLeft / groupsLeft--, 1);
        const std::size_t quota = std::min(size <= m_budget.largestWhole ? size : m_budget.sampleSize, share);
        readsLeft -= std::min(quota, readsLeft);
        const Counts counts = sample(group, quota, findings);
        unread += size - counts.read;
        if (counts.possible > 0) {
            tallies[group.family].locks += counts.possible * size / counts.read;
            tallies[group.family].isEstimate |= counts.read < size;
        }
    }
    LockFamilies::Families families;
    for (auto& [id, family] : tallies) {
        if (family.locks >= LockFamilies::smallest) {
            family.title = m_names.conventions().masks.displayText(m_classifier.nameOf(id));
            families[id] = std::make_shared<const LockFamily>(family);
        }
    }
    findings.families.add(std::move(m_classifier), std::move(families));
    return unread;
}

// So that one lock stands apart from a crowd of data by whatever the listing shows of it.
std::vector<LockSampler::Group> LockSampler::groupKeys(Instant now) const {
    const auto traitsOf = [&](const KeyRow& row) {
        const KeyFamilies::Id family = m_classifier.idOf(row.name);
        const auto guarded = m_names.keyOf(row.name);
        const Ttl ttl = row.ttlAt(now);
        return std::tuple(family, KeyFamilies::shapeOf(row.name) == m_classifier.nameOf(family),
                          m_names.firstNaming(row.name), guarded && m_names.recipes().find(*guarded) != nullptr,
                          row.type, std::bit_width(row.size.value_or(0)), ttl.has_value(), ttl < 5min);
    };
    std::map<decltype(traitsOf({})), std::size_t> places;
    std::vector<Group> groups;
    for (RowId id = 0; id < m_keys.size() && !m_stop.stop_requested(); ++id) {
        const auto [place, isNew] = places.try_emplace(traitsOf(m_keys.row(id)), groups.size());
        if (isNew) {
            groups.push_back({std::get<KeyFamilies::Id>(place->first), {}});
        }
        groups[place->second].rows.push_back(id);
    }
    return groups;
}

// A listing of names has no TTLs, and among many classic locks the stuck one is the one without.
void LockSampler::setEternalOnesApart(std::vector<Group>& groups) const {
    std::size_t lookupsLeft = 20'000;
    for (std::size_t index = 0, count = groups.size(); index < count; ++index) {
        const std::vector<RowId>& rows = groups[index].rows;
        const KeyRow first = m_keys.row(rows.front());
        if (rows.size() <= m_budget.largestWhole || rows.size() > lookupsLeft ||
            first.type != KeyType::Unknown || !m_names.keyOf(first.name)) {
            continue;
        }
        lookupsLeft -= rows.size();
        Group expiring{groups[index].family, {}};
        Group eternal = expiring;
        for (std::size_t i = 0; auto& facts : m_reader.inspector().facts(namesOf(rows), Detail::Expiry)) {
            const KeyFacts* present = presentIn(facts);
            (present != nullptr && !present->ttl ? eternal : expiring).rows.push_back(rows[i++]);
        }
        if (!eternal.rows.empty() && !expiring.rows.empty()) {
            groups[index] = std::move(expiring);
            groups.push_back(std::move(eternal));
        }
    }
}

LockSampler::Counts LockSampler::sample(Group& group, std::size_t quota, Findings& findings) {
    std::ranges::rotate(group.rows,
                        group.rows.begin() + static_cast<std::ptrdiff_t>(m_round * quota % group.rows.size()));
    const std::span<const RowId> rest = std::span(group.rows).subspan(quota);
    Counts counts;
    read(std::span(group.rows).first(quota), counts, findings);
    // Data stays, so keys that have mostly gone since the listing are short locks.
    if (counts.known == 0 && 2 * counts.absent <= counts.read) {
        return counts;
    }
    if (counts.known + counts.absent == counts.read && counts.known > 0) {
        std::ranges::for_each(rest, [&](RowId id) { addLock(std::string(m_keys.name(id)), findings); });
        counts.read += rest.size();
        return counts;
    }
    const std::size_t more = std::min(rest.size(), m_extraReads);
    m_extraReads -= more;
    read(rest.first(more), counts, findings);
    return counts;
}

void LockSampler::read(std::span<const RowId> rows, Counts& counts, Findings& findings) const {
    constexpr std::size_t batchSize = 500;
    // The families keep fewer, and this bounds the memory until then.
    constexpr std::size_t mostPossible = 200;
    while (!rows.empty() && !m_stop.stop_requested()) {
        std::vector<std::string> names = namesOf(rows.first(std::min(batchSize, rows.size())));
        rows = rows.subspan(names.size());
        counts.read += names.size();
        for (std::size_t i = 0; auto& [lock, isOtherKey] : m_reader.read(names)) {
            std::string& name = names[i++];
            LockReport* report = presentIn(lock);
            if (report != nullptr && report->isOnlyPossible()) {
                if (++counts.possible <= mostPossible || report->evidence.looksAbandoned()) {
                    findings.possible.push_back(std::move(*report));
                }
            } else if (report != nullptr || !lock) {
                counts.known += report != nullptr ? 1 : 0;
                addLock(std::move(name), findings);
            } else if (isOtherKey) {
                findings.data.push_back(std::move(name));
            } else {
                ++counts.absent;
            }
        }
    }
}

std::vector<std::string> LockSampler::namesOf(std::span<const RowId> rows) const {
    std::vector<std::string> names;
    std::ranges::transform(rows, std::back_inserter(names),
                           [this](RowId id) { return std::string(m_keys.name(id)); });
    return names;
}

} // namespace herdlock::ops
