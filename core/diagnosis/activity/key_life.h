#pragma once

#include "diagnosis/activity/activity_snapshot.h"
#include "herdlock/store/key_stream.h"

#include <array>

namespace herdlock::ops {

/// Follows one key through its absences and rebuilds. It does no I/O.
///
/// memcached tells each miss and each write. Redis only tells that a key has changed, so there a look at the
/// key has to tell an expiry from a write.
class KeyLife {
public:
    /// Its counts are added to `family` too, which must outlive it.
    explicit KeyLife(FamilyActivity& family) : m_family(&family) {}

    /// `flushed` is when the server was last flushed.
    void note(const KeyEvent& event, Instant at, Instant flushed);
    /// A Redis lock may have been taken, renewed or released.
    void noteLockSeen(Instant at) { m_lockSeen = m_lastEvent = at; }
    void markLock(KeyMark::Kind kind, Instant at);
    /// The answer to a look after its last change.
    void notePresence(bool isPresent, Instant at);
    /// Its events have had a gap.
    void forgetState();
    /// Starts the next half of the time that its counts cover.
    void turnCounts() { m_counts = {Counts(), m_counts[0]}; }

    /// Its burst has enough writes for a look at its value to be worth while.
    [[nodiscard]] bool needsValue() const;
    /// It has been written after an absence, and no value of its family has been looked at.
    [[nodiscard]] bool isSample() const {
        return !m_family->holdsValues && m_burst && m_burst->wasSeenMissing && !m_burst->hadLock;
    }
    void noteIsRebuilt(bool isRebuilt);
    [[nodiscard]] const std::optional<Burst>& burst() const { return m_burst; }
    /// Whether its burst is one, as far as can be told by now.
    [[nodiscard]] bool isStampede(Instant now) const;
    /// Its writes have gone on for too long to be the rebuilds of one absence.
    [[nodiscard]] bool isWrittenSteadily() const { return m_burst && m_burst->length() > 1min; }

    [[nodiscard]] Instant lastEvent() const { return m_lastEvent; }
    [[nodiscard]] Instant lastWrite() const { return m_lastWrite; }
    [[nodiscard]] bool isMissing() const { return m_state == State::Missing; }
    [[nodiscard]] bool hasHadBurst() const { return m_hasHadBurst; }
    [[nodiscard]] const FamilyActivity& family() const { return *m_family; }
    /// Duplicate rebuilds, and then writes and misses together.
    [[nodiscard]] std::pair<std::size_t, std::size_t> rank() const;
    /// Without its name.
    [[nodiscard]] KeyActivity activity(bool tellsMisses) const;

private:
    enum class State : std::uint8_t { Unknown, Present, Missing };
    struct Counts {
        std::uint32_t writes = 0;
        std::uint32_t misses = 0;
        std::uint32_t duplicates = 0;
    };

    void mark(KeyMark::Kind kind, Instant at);
    void noteChange(Instant at, Instant flushed);
    void noteMiss(Instant at);
    void noteStore(const KeyEvent& event, Instant at);
    void countWrite(KeyMark::Kind kind, Instant at);
    void beginBurst(const Burst& burst);
    void extendBurst(Instant at, std::uint64_t client);
    void countDuplicates();
    /// Redis does not tell who writes, but a herd does not keep time.
    [[nodiscard]] bool isWrittenByTimer() const;

    FamilyActivity* m_family;
    std::array<Counts, 2> m_counts{};
    std::vector<KeyMark> m_marks;
    std::optional<Burst> m_burst;
    std::array<std::uint64_t, 2> m_writers{}; ///< The first of the burst.
    Instant m_lastEvent;
    Instant m_lastWrite;
    Instant m_stateSince;
    Instant m_lockSeen;
    std::optional<Millis> m_rebuildTime;
    double m_squaredPauses = 0;            ///< The sum over this burst, in seconds.
    std::uint32_t m_misses = 0;            ///< Of this absence.
    std::uint32_t m_countedDuplicates = 0; ///< Of this burst.
    std::uint8_t m_busySeconds = 0;        ///< Of this life: those with a write that was in no burst.
    State m_state = State::Unknown;
    std::optional<bool> m_isRebuilt; ///< Of this burst.
    bool m_hasManyWriters = false;
    bool m_mayBeEarly = false; ///< Its last change came while it was there, and after a long quiet.
    bool m_wasEarly = false;   ///< And it has been counted as an early refresh.
    bool m_hasHadBurst = false;
    bool m_isLocked = false;
};

} // namespace herdlock::ops
