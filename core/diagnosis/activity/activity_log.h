#pragma once

#include "base/text/masks.h"
#include "diagnosis/activity/key_life.h"
#include "herdlock/store/inspector.h"

#include <set>
#include <unordered_map>

namespace herdlock::ops {

/// Bounded counts of a cache's live traffic, and the stampedes in it. It does no I/O, but says which keys are
/// worth a look. Not thread-safe.
class ActivityLog {
public:
    /// Past these, the keys and families that tell least are dropped.
    static constexpr std::size_t mostKeys = 40'000;
    static constexpr std::size_t mostFamilies = 2000;
    static constexpr std::size_t longestName = 512;

    explicit ActivityLog(bool tellsMisses) : m_tellsMisses(tellsMisses) {}

    /// For any key but a lock.
    void note(const KeyEvent& event, Instant at);
    /// `key` is the one that the lock guards. Without a `mark` it is not known yet what happened to the lock.
    void noteLock(const std::string& key, std::optional<KeyMark::Kind> mark, Instant at);
    /// Events have been lost.
    void noteBreak();

    /// Keys that have changed, and may be missing now. If there are too many, those are left out that have the
    /// most others like them, so that a bulk import cannot hide one hot key.
    std::vector<std::string> takeChanged(Instant now, std::size_t most);
    void notePresence(const std::string& key, bool isPresent, Instant at);

    /// Keys with a burst of writes, whose values have to tell whether those were rebuilds.
    std::vector<std::string> takeBursting(std::size_t most);
    /// `head` is null if the key is in none of the databases.
    void noteValue(const std::string& key, const Head* head, std::uint32_t database);

    /// To be called often. Gives true if there is a new stampede.
    bool review(Instant now, const Masks& masks);
    [[nodiscard]] ActivitySnapshot snapshot(Instant now, const Masks& masks) const;
    [[nodiscard]] std::size_t keysFollowed() const { return m_keys.size(); }

private:
    KeyLife* lifeOf(const std::string& key, Instant now);
    void dropKeys(Instant now);
    void dropFamilies();

    bool m_tellsMisses;
    std::unordered_map<std::string, KeyLife> m_keys;
    std::unordered_map<std::string, FamilyActivity> m_families;
    FamilyActivity m_otherKeys;
    std::vector<std::string> m_changed;
    std::set<std::string> m_bursting;               ///< They need their values read.
    std::map<std::string, std::uint32_t> m_rebuilt; ///< Their bursts may be stampedes. With their databases.
    std::map<std::string, Stampede> m_stampedes;
    Instant m_flushed;
    std::optional<Instant> m_turned;
};

} // namespace herdlock::ops
