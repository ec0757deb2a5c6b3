#include "monitor/locks/lock_watches.h"

#include <set>

namespace herdlock::ops {

std::vector<Watched> LockWatches::check(const std::vector<Lock>& locks, Demand demand) {
    constexpr std::size_t operatorsGroups = 4;
    std::vector<Watched> states(locks.size(), Watched::No);
    std::set<const Group*> intact;
    std::vector<const Lock*> unwatched;
    for (std::size_t i = 0; i < locks.size(); ++i) {
        if (const auto found = m_groupOf.find(locks[i].name); found != m_groupOf.end()) {
            const auto group = found->second;
            const bool isShared = group->isShared;
            if (group->node != locks[i].node) {
                dissolve(group);
            } else if (const auto held = intact.contains(&*group) ? true : renew(group); held == true) {
                intact.insert(&*group);
                states[i] = Watched::Unwritten;
                continue;
            } else if (held && !isShared) {
                states[i] = Watched::Written;
            }
        }
        unwatched.push_back(&locks[i]);
    }
    if (unwatched.empty()) {
        return states;
    }
    makeRoom(std::min(unwatched.size(), mostGroups / 2));
    const std::size_t most = mostGroups + (demand == Demand::Operator ? operatorsGroups : 0);
    place(unwatched, most - std::min(m_groups.size(), most));
    for (std::size_t i = 0; i < locks.size(); ++i) {
        if (states[i] == Watched::No && m_groupOf.contains(locks[i].name)) {
            states[i] = Watched::FromNowOn;
        }
    }
    return states;
}

void LockWatches::forget(const std::string& name) {
    if (const auto found = m_groupOf.extract(name)) {
        std::erase(found.mapped()->names, name);
        if (found.mapped()->names.empty()) {
            dissolve(found.mapped());
        }
    }
}

void LockWatches::exclude(const std::string& name) {
    if (const auto found = m_groupOf.find(name); found != m_groupOf.end()) {
        const auto group = found->second;
        const bool hasOthers = group->names.size() > 1;
        forget(name);
        if (hasOthers) {
            std::ignore = renew(group);
        }
    }
}

Result<bool> LockWatches::renew(Groups::iterator group, std::optional<Groups::iterator> joining) {
    std::vector<std::unique_ptr<WriteWatch>> previous;
    previous.push_back(std::move(group->watch));
    if (joining) {
        for (const std::string& name : (*joining)->names) {
            m_groupOf.at(group->names.emplace_back(name)) = group;
        }
        previous.push_back(std::move((*joining)->watch));
        m_groups.erase(*joining);
    }
    Result<bool> held = m_inspector.watch(group->names).map([&](std::unique_ptr<WriteWatch> next) {
        group->watch = std::move(next);
        group->isShared = group->names.size() > 1;
        return true;
    });
    for (const auto& watch : previous) {
        held =
            held.and_then([&](bool soFar) { return watch->end().map([&](bool own) { return soFar && own; }); });
    }
    if (held != true) {
        dissolve(group);
    }
    return held;
}

void LockWatches::dissolve(Groups::iterator group) {
    if (group->watch) {
        std::ignore = group->watch->end();
    }
    for (const std::string& name : group->names) {
        m_groupOf.erase(name);
    }
    m_groups.erase(group);
}

void LockWatches::makeRoom(std::size_t wanted) {
    for (auto group = m_groups.begin(); group != m_groups.end() && m_groups.size() + wanted > mostGroups;) {
        const auto partner = std::find_if(std::next(group), m_groups.end(), [&](const Group& other) {
            return other.node == group->node && other.names.size() + group->names.size() <= largestGroup;
        });
        if (partner == m_groups.end()) {
            ++group;
        } else if (renew(group, partner) != true) {
            return;
        }
    }
}

void LockWatches::place(const std::vector<const Lock*>& locks, std::size_t groups) {
    std::map<std::uint16_t, std::vector<std::string>> byNode;
    for (const Lock* lock : locks) {
        byNode[lock->node].push_back(lock->name);
    }
    for (std::size_t nodesLeft = byNode.size(); const auto& [node, names] : byNode) {
        std::span<const std::string> left = names;
        for (std::size_t share = (groups + nodesLeft - 1) / nodesLeft; share > 0 && !left.empty(); --share) {
            const auto part = left.first(std::min((left.size() + share - 1) / share, largestGroup));
            auto watch = m_inspector.watch(part);
            // One failure is enough: each could cost a whole timeout.
            if (!watch) {
                break;
            }
            m_groups.push_back({{part.begin(), part.end()}, node, std::move(*watch), part.size() > 1});
            for (const std::string& name : part) {
                m_groupOf[name] = std::prev(m_groups.end());
            }
            left = left.subspan(part.size());
            --groups;
        }
        --nodesLeft;
    }
}

} // namespace herdlock::ops
