#pragma once

#include "actions/warming/schedule.h"

namespace herdlock::ops {

/// What an updater has to tell. Its threads call these one at a time.
struct KeepWarmObserver {
    WarmRun::Observer key = [](const Target&, const KeyResult&) {};
    /// Every schedule, whenever one has been looked at or the recipes have changed.
    std::function<void(const std::vector<ScheduleStatus>&)> schedules = [](const auto&) {};
};

/// Reads the recipes again, and says when each schedule is next due. It writes nothing.
std::vector<ScheduleStatus> lookAtSchedules(Session& session, const std::stop_token& stop);

/// Each source that the schedules use, in words that are safe to log. Does no I/O.
QStringList accountsOfSchedules(Session& session);

bool namesKeyToKeep(const Recipe& recipe, const std::string& key);

/// The change to a recipe that has one more key kept warm.
struct Keeping {
    std::string key;
    Recipe before;
    Recipe after;                          ///< The same, if it names the key already.
    std::vector<ScheduleStatus> schedules; ///< All of them, as they will be.
};

/// Nothing if no recipe matches the key. It writes nothing.
Result<std::optional<Keeping>> planKeeping(Session& session, const std::string& key,
                                           const std::stop_token& stop);
Result<void> saveKeeping(Session& session, const Keeping& keeping);

/// Refreshes what is due now. With nothing due, it logs nothing.
Outcome refreshOnce(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                    const std::stop_token& cancel);

/// Runs every schedule until `stop` fires, and follows changes to the recipes. Each schedule has one entry in
/// the audit log, and a new one when it changes.
Outcome keepWarm(Session& session, const Approval& approval, const KeepWarmObserver& observer,
                 const std::stop_token& stop);

} // namespace herdlock::ops
