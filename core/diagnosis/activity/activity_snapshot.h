#pragma once

#include "base/text/display.h"

#include <vector>

namespace herdlock::ops {

/// The writes that followed one absence of a key.
struct Burst {
    [[nodiscard]] Millis missingFor() const { return std::chrono::round<Millis>(firstWrite - missingSince); }
    [[nodiscard]] Millis length() const { return std::chrono::round<Millis>(lastWrite - firstWrite); }

    Instant missingSince{};
    /// Otherwise it only changed at `missingSince`, and was not looked at in time to tell how.
    bool wasSeenMissing = false;
    Instant firstWrite{};
    Instant lastWrite{};
    std::size_t writes = 0;
    std::optional<std::size_t> misses{};
    bool hadLock = false;
};

struct Stampede {
    /// For so long after its last write it is a finding.
    static constexpr Millis reportedFor = 2min;
    static constexpr Millis repeatsWithin = 1h;
    static constexpr Millis lastingFrom = 10s;

    [[nodiscard]] bool isCritical() const { return count > 1 || burst.length() >= lastingFrom; }

    std::string key{};
    QString title{}; ///< Masked.
    std::uint32_t database = 0;
    Burst burst{};         ///< The latest.
    std::size_t count = 0; ///< Each within repeatsWithin of the one before.
    Instant first{};
};

/// Like events in a row.
struct KeyMark {
    enum class Kind : std::uint8_t {
        Changed, ///< Written or removed: it was not looked at in time.
        Gone,
        Missed,
        Written,
        LockTaken,
        LockRewritten, ///< Renewed, or taken again after an end that was not told.
        LockReleased,
    };

    Kind kind;
    std::uint32_t count;
    Instant first;
    Instant last;
};

struct KeyActivity {
    std::string name{};
    QString title{}; ///< Masked.
    std::size_t writes = 0;
    std::optional<std::size_t> misses{};
    std::size_t duplicateRebuilds = 0;
    std::optional<Millis> rebuildTime{}; ///< For how long it was last missing before it was written.
    bool isStampeded = false;
    std::vector<KeyMark> marks{}; ///< The latest, oldest first.
};

struct FamilyActivity {
    enum class Protection { NotSeen, Locked, RefreshedEarly, Neither };

    /// That of most of its rebuilds. A duplicate among them shows that it is not protected.
    [[nodiscard]] Protection protection() const;

    QString title{}; ///< Masked.
    std::size_t writes = 0;
    std::size_t misses = 0;
    // The rebuilds that were seen, by how they were protected.
    std::size_t locked = 0;
    std::size_t early = 0;
    std::size_t unprotected = 0;
    std::size_t duplicateRebuilds = 0;
    /// Rather than counters, queues or sessions, which nobody rebuilds. Nothing until one has been looked at.
    std::optional<bool> holdsValues{};
};

/// What a cache's live traffic has shown.
struct ActivitySnapshot {
    /// The counts of keys cover at most this long, and at least half of it.
    static constexpr Millis keysCover = 5min;
    static constexpr std::size_t mostKeys = 500;

    /// The origin calls that the family's duplicate rebuilds would waste in an hour like the time heard.
    [[nodiscard]] double wastedPerHour(const FamilyActivity& family) const;

    std::vector<KeyActivity> keys{};        ///< Worst first.
    std::vector<FamilyActivity> families{}; ///< Worst first, since listening began.
    std::vector<Stampede> stampedes{};      ///< The earliest first.
    bool tellsMisses = false;
    Millis heardFor{};
};

QString titleOf(KeyMark::Kind kind);
QString titleOf(FamilyActivity::Protection protection);

} // namespace herdlock::ops
