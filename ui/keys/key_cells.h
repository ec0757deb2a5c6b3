#pragma once

#include "monitor/session/session.h"
#include "ui/common/cell_delegate.h"

namespace herdlock::ui {

/// The cells that the list of keys and the watch list share.
Cell sizeCell(std::optional<std::uint64_t> size);
Cell ttlCell(const ops::Session& session, std::string_view key, const ops::KeyRow& row);
Cell lockCell(const ops::LockReport& lock);

} // namespace herdlock::ui
