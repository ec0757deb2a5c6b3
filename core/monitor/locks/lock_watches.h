#pragma once

#include "diagnosis/locks/instance_record.h"

#include <list>
#include <map>

namespace herdlock::ops {

/// Keeps a WATCH on the locks that show no other sign of a write. Each WATCH takes a connection, so many locks
/// share one. A write to one of those leaves the others unproven, so they are then spread out again, while the
/// groups that have been quiet for longest are joined. Not thread-safe.
class LockWatches {
public:
    static constexpr std::size_t mostGroups = 16;
    static constexpr std::size_t largestGroup = 256;

    struct Lock {
        std::string name;
        std::uint16_t node;
    };
    enum class Demand {
        Routine,
        Operator, ///< May take a few more connections, so that a lock that is asked for can be released.
    };

    explicit LockWatches(Inspector& inspector) : m_inspector(inspector) {}

    /// What has become of each since it was last checked. Those that are not watched yet get a place if there
    /// is one, the first first.
    std::vector<Watched> check(const std::vector<Lock>& locks, Demand demand);
    /// For one that needs no more watching.
    void forget(const std::string& name);
    /// The same, at once, so that our own write to it costs the others of its group nothing.
    void exclude(const std::string& name);

private:
    struct Group {
        std::vector<std::string> names;
        std::uint16_t node;
        std::unique_ptr<WriteWatch> watch;
        bool isShared; ///< Its WATCH covers more than one key.
    };
    using Groups = std::list<Group>;

    /// Starts a new WATCH on the names of `group` and of `joining`, and then ends their old ones. Unless that
    /// shows them unwritten, the groups are dissolved.
    Result<bool> renew(Groups::iterator group, std::optional<Groups::iterator> joining = std::nullopt);
    void dissolve(Groups::iterator group);
    void makeRoom(std::size_t wanted);
    void place(const std::vector<const Lock*>& locks, std::size_t groups);

    Inspector& m_inspector;
    Groups m_groups; ///< The oldest first.
    std::map<std::string, Groups::iterator> m_groupOf;
};

} // namespace herdlock::ops
