#pragma once

#include "actions/warming/warm_run.h"
#include "ui/common/live_model.h"

namespace herdlock::ui {

/// A plan, or its run, and the keys of it to show.
struct WarmView {
    std::shared_ptr<const ops::WarmPlan> plan{};
    std::shared_ptr<const ops::WarmRun> run{};
    std::vector<std::size_t> rows{}; ///< Indices of the plan's targets.

    /// Fills `rows`. It takes a while for a million keys, so it belongs on a worker.
    void select(const QString& filter, bool problemsOnly);
};

/// Reads each outcome straight from the run, so a repaint is all that it takes to follow one.
class WarmModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { StateField, KeyField, RecipeField, NoteField };

    struct Row {
        QString key;
        Pill state;
        QString recipe;
        QString note;    ///< In brief.
        QString message; ///< In full.
    };

    WarmModel(ops::Masks masks, QObject* parent);

    void setView(WarmView view);
    [[nodiscard]] Row at(int row) const;
    /// The first row at or after this target.
    [[nodiscard]] int rowNear(std::size_t target) const;
    [[nodiscard]] std::string nameAt(int row) const override { return m_view.plan->targets[indexAt(row)].key; }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    [[nodiscard]] std::size_t indexAt(int row) const { return m_view.rows.at(static_cast<std::size_t>(row)); }

    ops::Masks m_masks;
    WarmView m_view;
};

} // namespace herdlock::ui
