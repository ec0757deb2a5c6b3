#pragma once

#include "base/files/export.h"
#include "ui/actions/activity_list.h"

namespace herdlock::ui {

/// Runs on a worker, and so must own what it uses.
using ExportSource = std::function<Result<ops::Export>()>;

/// Offers CSV and JSON Lines. `listed` is asked for what the page shows at the moment of the click.
QPushButton* newExportButton(const QString& baseName, ActivityList& activities,
                             const std::function<ExportSource()>& listed);

} // namespace herdlock::ui
