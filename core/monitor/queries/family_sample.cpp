#include "monitor/queries/family_sample.h"

#include "catalog/keys/key_families.h"
#include "herdlock/store/text.h"
#include "monitor/queries/key_scan.h"

namespace herdlock::ops {
namespace {

constexpr std::size_t mostKeysOfGroup = 200;
constexpr std::size_t enoughOtherKeys = 50;
constexpr std::size_t mostValues = 9;

/// The names that have the numbers around the last one in this name.
std::vector<std::string> neighboursOf(const std::string& key) {
    constexpr std::string_view digits = "0123456789";
    constexpr std::int64_t reach = 50;
    const std::size_t last = key.find_last_of(digits);
    const std::size_t first = key.find_last_not_of(digits, last) + 1;
    const auto number = last == std::string::npos
                            ? std::nullopt
                            : parseNumber<std::int32_t>(key.substr(first, last + 1 - first));
    std::vector<std::string> names;
    for (std::int64_t id = std::max<std::int64_t>(number.value_or(0) - reach, 0);
         number && id <= *number + reach; ++id) {
        names.push_back(key.substr(0, first) + std::to_string(id) + key.substr(last + 1));
    }
    return names;
}

} // namespace

bool FamilySampler::Group::isFull() const {
    return keys.size() >= mostKeysOfGroup;
}

bool FamilySampler::Group::lacksKeys() const {
    return needsListing && !isFull() && keys.size() < wantedKeys + enoughOtherKeys;
}

FamilySampler::FamilySampler(LockNames names, std::span<const std::string> kept)
    : m_names(std::move(names)), m_kept(kept.begin(), kept.end()) {}

FamilySampler::GroupNames FamilySampler::groupsOf(std::string_view key) const {
    const Recipe* recipe = m_names.recipes().find(key);
    const std::string owner = recipe == nullptr ? "" : recipe->name.toStdString();
    const std::size_t word = key.find(':');
    const std::string shape = KeyFamilies::shapeOf(key);
    GroupNames names;
    names[shape == key ? SameKey : SameShape] = "shape/" + owner + "/" + shape;
    if (recipe != nullptr && !recipe->pattern.isOneKey()) {
        names[SameRecipe] = "recipe/" + owner;
    }
    if (word != std::string_view::npos) {
        names[Distant] =
            "start/" + std::to_string(std::ranges::count(key, ':')) + "/" + std::string(key.substr(0, word));
    }
    return names;
}

void FamilySampler::want(const std::string& key, bool isCached, bool needsListing) {
    const GroupNames names = groupsOf(key);
    for (const Level level : {SameShape, SameRecipe, SameKey, Distant}) {
        const std::string& name = names.at(level);
        // Distant keys tell only the format, which a cached key tells by itself.
        if (name.empty() || (level == SameKey && !isCached) || (level == Distant && isCached)) {
            continue;
        }
        auto found = m_groups.find(name);
        if (found == m_groups.end()) {
            if (m_groupsOnLevel.at(level)++ >= mostFamilies) {
                continue;
            }
            found = m_groups.emplace(name, Group{level, key}).first;
        }
        Group& group = found->second;
        if (level != SameKey && std::exchange(needsListing, false) &&
            !std::exchange(group.needsListing, true)) {
            narrowStart(key, names);
        }
        if (isCached && !group.isFull()) {
            group.keys.push_back(key);
            ++group.wantedKeys;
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
    m_start = std::string(start.begin(), m_start ? std::ranges::mismatch(start, *m_start).in1 : start.end());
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
            const bool lacked = group.lacksKeys();
            group.keys.emplace_back(key);
            hasFilled |= lacked && !group.lacksKeys();
        }
    }
    return !hasFilled || lacksKeys();
}

bool FamilySampler::lacksKeys() const {
    return std::ranges::any_of(m_groups, [](const auto& each) { return each.second.lacksKeys(); });
}

// One round trip that often spares a listing, and works where there can be none.
void FamilySampler::tryNeighbours(Inspector& inspector, const std::stop_token& stop) {
    for (std::size_t triesLeft = 20; const auto& [name, group] : m_groups) {
        if (group.level != SameShape || !group.lacksKeys() || triesLeft == 0 || stop.stop_requested()) {
            continue;
        }
        --triesLeft;
        const std::vector<std::string> keys = neighboursOf(group.example);
        for (std::size_t i = 0; auto& found : inspector.facts(keys, Detail::Expiry)) {
            if (presentIn(found) != nullptr) {
                take(keys[i]);
            }
            ++i;
        }
    }
}

void FamilySampler::read(Inspector& inspector, const std::stop_token& stop) {
    tryNeighbours(inspector, stop);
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
            if (group.level == SameShape || group.level == SameRecipe) {
                readTtls(inspector, group);
            }
        }
    }
}

void FamilySampler::readValues(Inspector& inspector, Group& group) {
    std::vector<std::string> keys(std::min(group.keys.size(), mostValues));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = group.keys[i * group.keys.size() / keys.size()];
    }
    std::vector<ValueSample> samples;
    for (std::size_t i = 0; auto& found : inspector.heads(keys, formatSampleLength)) {
        const std::string& key = keys[i++];
        if (!found) {
            group.sample->problem = found.error();
        } else if (const Head* head = presentIn(found)) {
            ValueSample sample = ValueSample::of(key, *head);
            sample.isDistant = group.level == Distant;
            // A list or an image among distant keys says nothing of how the application serializes.
            const bool isAside = sample.type != KeyType::String || sample.format.kind == Format::Kind::Media;
            if (sample.format.kind != Format::Kind::Empty && !(sample.isDistant && isAside)) {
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
    using Role = UsualTtl::Key::Role;
    std::vector<UsualTtl::Key> keys;
    for (std::size_t i = 0; auto& found : inspector.facts(group.keys, Detail::Expiry)) {
        if (const KeyFacts* facts = presentIn(found); facts != nullptr && !facts->hidesTtl) {
            const Role role = i < group.wantedKeys ? Role::Rebuilt : Role::Other;
            keys.push_back({facts->ttl, m_kept.contains(group.keys[i]) ? Role::KeptWarm : role});
        }
        ++i;
    }
    group.sample->ttl = UsualTtl::of(keys);
}

std::shared_ptr<const FamilySample> FamilySampler::of(std::string_view key) const {
    const GroupNames names = groupsOf(key);
    bool wasLeftOut = false;
    for (const Level level : {SameShape, SameRecipe, SameKey, Distant}) {
        const auto group = m_groups.find(names.at(level));
        if (group != m_groups.end() && group->second.sample) {
            return group->second.sample;
        }
        wasLeftOut |= group == m_groups.end() && level != SameKey && !names.at(level).empty() &&
                      m_groupsOnLevel.at(level) > mostFamilies;
    }
    return wasLeftOut ? nullptr : m_none;
}

} // namespace herdlock::ops
