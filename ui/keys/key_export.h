#pragma once

#include "ui/actions/export_button.h"
#include "ui/keys/key_loader.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// The rows of a view, in their order: its keys, or its families if it is grouped.
ExportSource exportOf(std::shared_ptr<const KeyView> view, const ops::Session& session,
                      std::shared_ptr<const ops::LockIndex> locks);
ExportSource exportOf(const std::vector<ops::WatchedKey>& watched, const ops::Session& session);

} // namespace herdlock::ui
