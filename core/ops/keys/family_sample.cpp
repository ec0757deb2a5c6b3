#include "ops/keys/family_sample.h"

#include "herdlock/guard/strategy.h"
#include "herdlock/store/text.h"
#include "ops/keys/key_families.h"
#include "ops/keys/key_scan.h"

namespace herdlock::ops {
namespace {

constexpr std::size_t mostGroups = 100;
constexpr std::size_t mostTtls = 200;
constexpr std::size_t mostValues = 9;

/// A TTL has run down a little by the time it is read, and people choose round ones.
Millis roundedUp(Millis ttl) {
    constexpr auto usual = std::to_array<Millis>(
        {30s, 1min, 2min, 3min, 5min, 10min, 15min, 20min,   30min,    1h,       2h,
         3h,  4h,   6h,   8h,   12h,  24h,   48h,   7 * 24h, 14 * 24h, 30 * 24h, 365 * 24h});
    const auto* next = std::ranges::lower_bound(usual, ttl);
    return next != usual.end() && *next <= ttl * 1.05 ? *next : std::chrono::ceil<std::chrono::seconds>(ttl);
}

/// The key that was written last shows it best, but one far beyond the others is an exception.
Millis longestOf(const std::vector<Millis>& sorted) {
    const Millis high = sorted[sorted.size() * 9 / 10];
    return roundedUp(*std::prev(std::ranges::upper_bound(sorted, high + high / 4)));
}

/// Keys with little time left may just be old. They show a short TTL if some are not due yet, or if they are
/// spread out as keys are that are written all the time.
bool showShortTtl(const std::vector<Millis>& sorted) {
    const auto notDue = sorted.end() - std::ranges::upper_bound(sorted, defaultRefreshAt(Policy().ttl));
    return notDue >= 3 || (sorted.size() >= 10 && sorted.front() <= sorted.back() / 2);
}

} // namespace

bool FamilySampler::Group::isFull() const {
    return keys.size() >= mostTtls;
}

FamilySampler::FamilySampler(LockNames names, std::span<const std::string> kept)
    : m_names(std::move(names)), m_kept(kept.begin(), kept.end()) {}

FamilySampler::GroupNames FamilySampler::groupsOf(std::string_view key) const {
    const Recipe* recipe = m_names.recipes().find(key);
    const std::string owner = recipe == nullptr ? "" : recipe->name.toStdString();
    const std::size_t word = key.find(':');
    return {"shape/" + owner + "/" + KeyFamilies::shapeOf(key),
            recipe == nullptr || recipe->pattern.isOneKey() ? "" : "recipe/" + owner,
            word == std::string_view::npos ? ""
                                           : "start/" + std::to_string(std::ranges::count(key, ':')) + "/" +
                                                 std::string(key.substr(0, word))};
}

void FamilySampler::want(const std::string& key, bool isCached, bool needsListing) {
    const GroupNames names = groupsOf(key);
    for (const Level level : {SameShape, SameRecipe, Distant}) {
        const std::string& name = names.at(level);
        auto group = m_groups.find(name);
        if (group == m_groups.end() && !name.empty() && m_groupsOnLevel.at(level) < mostGroups) {
            ++m_groupsOnLevel.at(level);
            group = m_groups.emplace(name, Group{level}).first;
        }
        if (group == m_groups.end()) {
            continue;
        }
        if (needsListing && !std::exchange(group->second.needsListing, true)) {
            narrowStart(key, names);
        }
        if (isCached && !group->second.isFull()) {
            group->second.keys.push_back(key);
            ++group->second.wantedKeys;
        }
    }
}

void FamilySampler::narrowStart(std::string_view key, const GroupNames& groups) {
    const std::string shape = KeyFamilies::shapeOf(key);
    std::size_t length = std::min(shape.find('*'), groups[Distant].empty() ? key.size() : key.find(':') + 1);
    if (const Recipe* recipe = m_names.recipes().find(key)) {
        length = std::min(length, recipe->pattern.start().size());
    }
    const std::string_view start = key.substr(0, length);
    // Such a key has no family, and so needs no listing.
    if (start.size() < key.size()) {
        m_start =
            std::string(start.begin(), m_start ? std::ranges::mismatch(start, *m_start).in1 : start.end());
    }
}

bool FamilySampler::take(std::string_view key) {
    bool hasFilled = false;
    for (const std::string& name : groupsOf(key)) {
        const auto found = m_groups.find(name);
        if (found == m_groups.end() || found->second.isFull()) {
            continue;
        }
        if (m_names.mayBeLock(key) || m_names.conventions().masks.hides(key)) {
            return true;
        }
        if (Group& group = found->second; std::ranges::count(group.keys, key) == 0) {
            group.keys.emplace_back(key);
            hasFilled |= group.isFull();
        }
    }
    return !hasFilled || lacksKeys();
}

bool FamilySampler::lacksKeys() const {
    return std::ranges::any_of(m_groups, [](const auto& each) {
        return each.second.level == SameShape && each.second.needsListing && !each.second.isFull();
    });
}

void FamilySampler::read(Inspector& inspector, const std::stop_token& stop) {
    std::optional<Error> problem;
    if (m_start && lacksKeys()) {
        const auto sink = [this](std::string_view key, const KeyFacts&) { return take(key); };
        problem = gapIn(inspector.scan(globLiteral(*m_start) + "*", Detail::Name, sink, stop));
    }
    m_none = std::make_shared<FamilySample>(FamilySample{.problem = problem});
    for (auto& [name, group] : m_groups) {
        if (!group.keys.empty() && !stop.stop_requested()) {
            group.sample = std::make_shared<FamilySample>();
            readValues(inspector, group);
            if (group.level != Distant) {
                readTtls(inspector, group);
            }
        }
    }
}

void FamilySampler::readValues(Inspector& inspector, Group& group) {
    std::vector<std::string> keys;
    const std::size_t count = std::min(group.keys.size(), mostValues);
    for (std::size_t i = 0; i < count; ++i) {
        keys.push_back(group.keys[i * group.keys.size() / count]);
    }
    std::vector<ValueSample> samples;
    for (std::size_t i = 0; auto& found : inspector.heads(keys, formatSampleLength)) {
        const std::string& key = keys[i++];
        if (!found) {
            group.sample->problem = found.error();
        } else if (const Head* head = presentIn(found)) {
            ValueSample sample = ValueSample::of(key, *head);
            sample.isDistant = group.level == Distant;
            if (sample.format.kind != Format::Kind::Empty &&
                (!sample.isDistant || sample.type == KeyType::String)) {
                samples.push_back(std::move(sample));
            }
        }
    }
    // Of formats that are as common, the one that is harder to replace counts.
    const auto weightOf = [&](const ValueSample& sample) {
        const auto isAlike = [&](const ValueSample& other) {
            return other.type == sample.type && other.format.name == sample.format.name &&
                   other.format.flags == sample.format.flags;
        };
        return std::pair(std::ranges::count_if(samples, isAlike), sample.format.kind);
    };
    if (const auto usual = std::ranges::max_element(samples, {}, weightOf); usual != samples.end()) {
        group.sample->value = *usual;
    }
}

void FamilySampler::readTtls(Inspector& inspector, Group& group) const {
    std::vector<Millis> ttls;
    std::size_t eternal = 0;
    std::size_t bystanders = 0;
    for (std::size_t i = 0; auto& found : inspector.facts(group.keys, Detail::Expiry)) {
        if (const KeyFacts* facts = presentIn(found); facts != nullptr && !facts->hidesTtl) {
            facts->ttl ? ttls.push_back(*facts->ttl) : void(++eternal);
            bystanders += facts->ttl && i >= group.wantedKeys && !m_kept.contains(group.keys[i]) ? 1U : 0U;
        }
        ++i;
    }
    std::ranges::sort(ttls);
    group.sample->neverExpires = eternal > 9 * ttls.size();
    if (!ttls.empty()) {
        const Millis longest = longestOf(ttls);
        const bool isShown = bystanders >= 3 || (m_kept.empty() && showShortTtl(ttls));
        if (longest >= Policy().ttl || (isShown && longest >= 10s)) {
            group.sample->usualTtl = longest;
        }
    }
}

std::shared_ptr<const FamilySample> FamilySampler::of(std::string_view key) const {
    bool wasSampled = false;
    for (const std::string& name : groupsOf(key)) {
        if (const auto group = m_groups.find(name); group != m_groups.end()) {
            if (group->second.sample) {
                return group->second.sample;
            }
            wasSampled = true;
        }
    }
    return wasSampled ? m_none : nullptr;
}

} // namespace herdlock::ops
