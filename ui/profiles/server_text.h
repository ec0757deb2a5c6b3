#pragma once

#include "herdlock/store/node_stats.h"
#include "herdlock/store/url.h"

#include <QString>

namespace herdlock::ui {

/// "Redis 7.0.15 · 0.4 ms"
QString describeServer(const ServerInfo& server, const Url& url);

} // namespace herdlock::ui
