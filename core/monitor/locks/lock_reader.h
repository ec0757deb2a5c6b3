#pragma once

#include "diagnosis/locks/lock_report.h"
#include "monitor/connection/databases.h"
#include "monitor/locks/idle_times.h"

namespace herdlock::ops {

/// Reads locks and the values that they guard, at one moment and with no memory. Thread-safe.
class LockReader {
public:
    struct Options {
        ServerKind server{};
        Millis refreshWindow{}; ///< The profile's.
        std::uint32_t database = 0;
        std::string prefix{}; ///< The URL's.
    };
    struct Reading {
        Lookup<LockReport> lock{}; ///< Not judged yet.
        bool isOtherKey = false;   ///< Something is there, but it is no lock.
    };

    LockReader(Databases& databases, const Clock& clock, std::function<LockNames()> names, Options options);

    [[nodiscard]] Inspector& inspector() const { return *m_databases.at().inspector; }
    [[nodiscard]] ServerKind server() const { return m_options.server; }
    [[nodiscard]] std::uint32_t database() const { return m_options.database; }
    [[nodiscard]] LockNames names() const { return m_names(); }

    /// The head that a lock is known to have still, or else null. Then only its TTL is asked for, which leaves
    /// its idle time alone.
    using KnownHead = std::function<const Head*(const std::string& lock)>;

    [[nodiscard]] std::vector<Reading> read(std::span<const std::string> locks,
                                            const KnownHead& known = {}) const;
    /// Nothing if that cannot be told.
    [[nodiscard]] std::optional<bool> isValueMissing(const LockReport& lock) const;

private:
    [[nodiscard]] LockReport reportOf(const LockNames& names, const std::string& name, const Head& head,
                                      LockIdentity identity) const;
    [[nodiscard]] std::vector<Lookup<Head>> headsOf(std::span<const std::string> locks,
                                                    const KnownHead& known) const;
    void addWaiters(std::vector<Reading>& readings) const;
    [[nodiscard]] bool isInUse(std::uint32_t database) const;
    void addGuardedValues(const std::vector<LockReport*>& locks, std::optional<std::uint32_t> database) const;

    Databases& m_databases;
    const Clock& m_clock;
    std::function<LockNames()> m_names;
    Options m_options;
    std::shared_ptr<IdleTimes> m_idleTimes = std::make_shared<IdleTimes>();
    Millis m_tick = m_databases.at().store->capabilities().tick;
};

} // namespace herdlock::ops
