#pragma once

#include "ui/common/live_table.h"
#include "ui/timeline/timeline_entry.h"

#include <QSplitter>

namespace herdlock::ui {

/// The entries of a timeline, the latest first, beside the evidence of the one that is picked.
class EntryList : public QSplitter {
    Q_OBJECT

public:
    EntryList();

    /// They must live until the next call. `now` decides which times need their date.
    void display(std::vector<const TimelineEntry*> entries, WallTime now);
    [[nodiscard]] LiveTable& table() const { return *m_table; }

signals:
    /// Nothing if none is.
    void picked(std::optional<herdlock::WallTime> time);
    void noteRemovalRequested(qint64 id);

private:
    class Model;
    class Detail;

    [[nodiscard]] const TimelineEntry* selected() const;
    void showSelection();

    Model* m_model;
    LiveTable* m_table;
    QAction* m_remove;
    Detail* m_detail = nullptr;
};

} // namespace herdlock::ui
