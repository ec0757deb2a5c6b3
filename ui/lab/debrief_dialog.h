#pragma once

#include "training/drills/drill.h"

#include <QDialog>

namespace herdlock::ui {

/// What was wrong, how one could tell, and what each of the trainee's actions cost. It is accepted to ask for
/// another drill.
class DebriefDialog : public QDialog {
    Q_OBJECT

public:
    DebriefDialog(const ops::lab::Debrief& debrief, QWidget* parent);
};

} // namespace herdlock::ui
