#pragma once

#include "ui/actions/export_button.h"
#include "ui/keys/key_loader.h"
#include "ui/keys/watch_monitor.h"

namespace herdlock::ui {

/// The rows of a view, in their order: its keys, or its families if it is grouped.
ExportSource exportOf(std::shared_ptr<const KeyView> view, const ops::Session& session,
                      std::shared_ptr<const LockBoard> locks);
ExportSource exportOf(const std::vector<ops::WatchedKey>& watched, const ops::Session& session);

} // namespace herdlock::ui
