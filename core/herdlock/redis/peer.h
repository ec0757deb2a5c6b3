#pragma once

#include "herdlock/net/own_traffic.h"

#include <map>
#include <string>

namespace herdlock::redis {

/// What all connections to one address know of it, whatever their database.
struct Peer {
    OwnTraffic ownTraffic;
    /// It is a proxy that hangs up on a command which it does not know, as twemproxy does.
    std::atomic<bool> hangsUp = false;
    /// So it is not asked again, which would fill its ACL log.
    std::atomic<bool> refusesSlowLog = false;
};

/// Thread-safe.
class Peers {
public:
    Peer& named(const std::string& name) {
        const std::scoped_lock lock(m_mutex);
        return m_all[name];
    }

private:
    std::mutex m_mutex;
    std::map<std::string, Peer> m_all;
};

} // namespace herdlock::redis
