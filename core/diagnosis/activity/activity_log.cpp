#include "diagnosis/activity/activity_log.h"

#include "catalog/keys/key_families.h"
#include "diagnosis/activity/rebuild_clues.h"

#include <unordered_set>

namespace herdlock::ops {
namespace {

constexpr std::size_t mostBursts = 200;

std::string_view stemOf(std::string_view key) {
    return key.substr(0, key.find_first_of(":/.|"));
}

/// The writes of a counter or a session are no rebuilds, however they are timed.
FamilyActivity shownAs(const QString& title, FamilyActivity family, bool hasNameOfValues) {
    family.title = title;
    family.unprotected = family.holdsValues.value_or(false) ? family.unprotected : 0;
    family.early = hasNameOfValues && family.holdsValues.value_or(true) ? family.early : 0;
    return family;
}

/// Keeps the `most` that are least by `rank`, in order.
template <class T, class Rank>
void keepLeast(std::vector<T>& items, std::size_t most, Rank rank) {
    const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(most, items.size()));
    std::ranges::partial_sort(items, end, {}, rank);
    items.erase(end, items.end());
}

} // namespace

KeyLife* ActivityLog::lifeOf(const std::string& key, Instant now) {
    if (const auto known = m_keys.find(key); known != m_keys.end()) {
        return &known->second;
    }
    if (key.size() > longestName) {
        return nullptr;
    }
    if (m_keys.size() >= mostKeys) {
        dropKeys(now);
    }
    const std::string shape = KeyFamilies::shapeOf(key);
    const bool hasOwn = m_families.size() < mostFamilies || m_families.contains(shape);
    return &m_keys.try_emplace(key, hasOwn ? m_families[shape] : m_otherKeys).first->second;
}

void ActivityLog::note(const KeyEvent& event, Instant at) {
    if (event.kind == KeyEvent::Kind::Flushed) {
        m_flushed = at;
        return;
    }
    KeyLife* life = event.kind == KeyEvent::Kind::Left ? nullptr : lifeOf(event.key, at);
    if (life == nullptr) {
        return;
    }
    life->note(event, at, m_flushed);
    if (event.kind == KeyEvent::Kind::Touched) {
        m_changed.push_back(event.key);
    }
    if ((life->needsValue() || life->isSample()) && m_bursting.size() < mostBursts) {
        m_bursting.insert(event.key);
    }
}

void ActivityLog::noteLock(const std::string& key, std::optional<KeyMark::Kind> mark, Instant at) {
    if (KeyLife* life = lifeOf(key, at)) {
        life->noteLockSeen(at);
        if (mark) {
            life->markLock(*mark, at);
        }
    }
}

void ActivityLog::noteBreak() {
    for (auto& [key, life] : m_keys) {
        life.forgetState();
    }
    m_changed.clear();
    m_flushed = {};
}

std::vector<std::string> ActivityLog::takeChanged(Instant now, std::size_t most) {
    // A key that is still being written is not missing.
    constexpr Millis quiet = 10ms;
    const std::vector<std::string> changed = std::exchange(m_changed, {});
    std::vector<std::pair<const std::string*, const KeyLife*>> due;
    std::unordered_set<const KeyLife*> seen;
    std::unordered_map<const FamilyActivity*, std::size_t> families;
    std::unordered_map<std::string_view, std::size_t> stems;
    for (const std::string& key : changed) {
        const auto life = m_keys.find(key);
        if (life == m_keys.end() || !seen.insert(&life->second).second) {
            continue;
        }
        ++families[&life->second.family()];
        ++stems[stemOf(key)];
        if (now - life->second.lastWrite() < quiet) {
            m_changed.push_back(key);
        } else {
            due.emplace_back(&key, &life->second);
        }
    }
    // Among so many, a look would hardly meet the one that is missing.
    std::erase_if(due, [&](const auto& each) {
        const KeyLife& life = *each.second;
        return families[&life.family()] > 100 && &life.family() != &m_otherKeys && !life.hasHadBurst();
    });
    keepLeast(due, most, [&](const auto& each) {
        const auto& [key, life] = each;
        return std::tuple(!m_stampedes.contains(*key),
                          &life->family() == &m_otherKeys ? 1 : families[&life->family()], stems[stemOf(*key)],
                          !life->hasHadBurst());
    });
    std::vector<std::string> keys;
    std::ranges::transform(due, std::back_inserter(keys), [](const auto& each) { return *each.first; });
    return keys;
}

void ActivityLog::notePresence(const std::string& key, bool isPresent, Instant at) {
    if (const auto life = m_keys.find(key); life != m_keys.end()) {
        life->second.notePresence(isPresent, at);
    }
}

std::vector<std::string> ActivityLog::takeBursting(std::size_t most) {
    std::vector<std::string> keys;
    while (!m_bursting.empty() && keys.size() < most) {
        std::string key = std::move(m_bursting.extract(m_bursting.begin()).value());
        const auto life = m_keys.find(key);
        if (life == m_keys.end() || !(life->second.needsValue() || life->second.isSample())) {
            continue;
        }
        // A session that is written by a page and then by its many requests looks like an absence that was not
        // seen.
        const bool mayBeSession = !life->second.burst().value_or(Burst()).wasSeenMissing && hasLongId(key);
        if (mayBeRebuiltByName(key) && !mayBeSession) {
            keys.push_back(std::move(key));
        } else {
            life->second.noteIsRebuilt(false);
        }
    }
    return keys;
}

void ActivityLog::noteValue(const std::string& key, const Head* head, std::uint32_t database) {
    if (const auto life = m_keys.find(key);
        life != m_keys.end() && (head != nullptr || life->second.needsValue())) {
        const bool isRebuilt = head != nullptr && mayBeRebuiltByValue(key, *head);
        life->second.noteIsRebuilt(isRebuilt);
        if (isRebuilt && m_rebuilt.size() < 10 * mostBursts) {
            m_rebuilt[key] = database;
        }
    }
}

bool ActivityLog::review(Instant now, const Masks& masks) {
    bool hasNews = false;
    std::erase_if(m_rebuilt, [&](const auto& each) {
        const auto& [key, database] = each;
        const auto life = m_keys.find(key);
        const auto burst = life == m_keys.end() ? std::nullopt : life->second.burst();
        if (!burst) {
            return true;
        }
        if (life->second.isWrittenSteadily()) {
            m_stampedes.erase(key);
            return true;
        }
        if (life->second.isStampede(now) && (m_stampedes.size() < mostBursts || m_stampedes.contains(key))) {
            Stampede& stampede =
                m_stampedes.try_emplace(key, key, masks.displayText(key), database).first->second;
            const bool isNew = stampede.burst.firstWrite != burst->firstWrite;
            stampede.first =
                now - stampede.burst.lastWrite > Stampede::reportedFor ? burst->firstWrite : stampede.first;
            stampede.count += isNew ? 1 : 0;
            stampede.burst = *burst;
            hasNews |= isNew;
        }
        return now - burst->lastWrite > 11s;
    });
    // Many must not keep a new one out.
    const Millis keptFor = m_stampedes.size() < mostBursts ? Stampede::repeatsWithin : Stampede::reportedFor;
    std::erase_if(m_stampedes, [&](const auto& each) { return now - each.second.burst.lastWrite > keptFor; });

    if (now - m_turned.emplace(m_turned.value_or(now)) >= ActivitySnapshot::keysCover / 2) {
        m_turned = now;
        std::erase_if(
            m_keys, [&](const auto& each) { return now - each.second.lastEvent() > Stampede::repeatsWithin; });
        for (auto& [key, life] : m_keys) {
            life.turnCounts();
        }
        dropFamilies();
    }
    return hasNews;
}

void ActivityLog::dropKeys(Instant now) {
    using Worth = std::tuple<bool, bool, Instant>;
    const auto worthOf = [&](const KeyLife& life) {
        const bool isRecent = now - life.lastEvent() < 1min;
        return Worth(life.rank().first > 0, isRecent && (life.isMissing() || life.rank().second > 3),
                     life.lastEvent());
    };
    std::vector<std::pair<Worth, decltype(m_keys)::iterator>> all;
    all.reserve(m_keys.size());
    for (auto each = m_keys.begin(); each != m_keys.end(); ++each) {
        all.emplace_back(worthOf(each->second), each);
    }
    // The newest stay whatever they have shown, since they have had no time to show anything.
    const auto quarter = std::ssize(all) / 4;
    std::ranges::nth_element(all, all.end() - 2 * quarter, {},
                             [](const auto& each) { return std::get<Instant>(each.first); });
    const std::span older(all.begin(), all.end() - 2 * quarter);
    std::ranges::nth_element(older, older.begin() + quarter, {}, [](const auto& each) { return each.first; });
    for (const auto& [worth, each] : older.first(static_cast<std::size_t>(quarter))) {
        m_keys.erase(each);
    }
    dropFamilies();
}

// Names without ids make a family each, and would leave no room for those that come later.
void ActivityLog::dropFamilies() {
    if (m_families.size() < mostFamilies) {
        return;
    }
    std::unordered_set<const FamilyActivity*> used;
    for (const auto& [key, life] : m_keys) {
        used.insert(&life.family());
    }
    std::erase_if(m_families, [&](const auto& each) {
        return each.second.duplicateRebuilds == 0 && !used.contains(&each.second);
    });
}

ActivitySnapshot ActivityLog::snapshot(Instant now, const Masks& masks) const {
    ActivitySnapshot snapshot{.tellsMisses = m_tellsMisses};
    for (const auto& [key, stampede] : m_stampedes) {
        if (now - stampede.burst.lastWrite <= Stampede::reportedFor) {
            snapshot.stampedes.push_back(stampede);
        }
    }
    std::ranges::sort(snapshot.stampedes, {}, &Stampede::first);

    using Rank = std::tuple<bool, std::int64_t, std::int64_t, std::string_view>;
    std::vector<std::pair<Rank, const decltype(m_keys)::value_type*>> ranked;
    for (const auto& each : m_keys) {
        if (const auto [duplicates, events] = each.second.rank();
            events > 0 || (each.second.isMissing() && now - each.second.lastEvent() < 1min)) {
            const bool isStampeded =
                duplicates > 0 && std::ranges::count(snapshot.stampedes, each.first, &Stampede::key) > 0;
            ranked.emplace_back(Rank(!isStampeded, -static_cast<std::int64_t>(duplicates),
                                     -static_cast<std::int64_t>(events), each.first),
                                &each);
        }
    }
    keepLeast(ranked, ActivitySnapshot::mostKeys, [](const auto& each) -> const Rank& { return each.first; });
    for (const auto& [rank, each] : ranked) {
        KeyActivity& key = snapshot.keys.emplace_back(each->second.activity(m_tellsMisses));
        key.name = each->first;
        key.title = masks.displayText(key.name);
        key.isStampeded = !std::get<0>(rank);
    }

    std::vector<std::pair<const std::string*, const FamilyActivity*>> families;
    for (const auto& [shape, family] : m_families) {
        if (family.writes + family.misses > 0) {
            families.emplace_back(&shape, &family);
        }
    }
    keepLeast(families, ActivitySnapshot::mostKeys, [](const auto& each) {
        const auto most = [](std::size_t count) { return -static_cast<std::int64_t>(count); };
        return std::tuple(most(each.second->duplicateRebuilds),
                          most(each.second->holdsValues.value_or(false) ? each.second->unprotected : 0),
                          most(each.second->writes), std::string_view(*each.first));
    });
    for (const auto& [shape, family] : families) {
        snapshot.families.push_back(shownAs(masks.displayText(*shape), *family, mayBeRebuiltByName(*shape)));
    }
    if (m_otherKeys.writes + m_otherKeys.misses > 0) {
        snapshot.families.push_back(shownAs(QObject::tr("(all others)"), m_otherKeys, true));
    }
    return snapshot;
}

} // namespace herdlock::ops
