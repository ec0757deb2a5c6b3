#pragma once

#include "ui/common/banner.h"
#include "ui/common/live_table.h"
#include "ui/common/page.h"

#include <QLineEdit>
#include <QSplitter>
#include <QStackedWidget>

namespace herdlock::ui {

/// A filter and a table on the left, and a detail pane on the right.
class ListPage : public Page {
    Q_OBJECT

public:
    void focusFilter() override;
    void togglePause() override { m_pause->click(); }
    /// Greys it.
    void setOutdated(bool outdated) override;

    [[nodiscard]] QVariantList saveLayout() const override;
    void restoreLayout(const QVariantList& saved) override;

protected:
    ListPage(const char* name, const QString& filterHint, QWidget* parent);

    struct Parts {
        LiveTable* table;
        QWidget* detail;
        QLayout* summary = nullptr; ///< Above the filter.
        QWidget* tool = nullptr;    ///< Beside it.
        QWidget* below = nullptr;   ///< Under the table.
        bool pausable = true;
    };

    void assemble(const Parts& parts);
    /// Puts another table in the place of the first, or the first back.
    void showTable(LiveTable* table);
    QLineEdit& filter() { return *m_filter; }
    /// Above the table.
    Banner& banner() { return *m_warning; }

    [[nodiscard]] bool isPaused() const { return m_pause->isChecked(); }

    /// Tells "not allowed to look" from "cannot look".
    static void explainFailure(EmptyState& empty, const Error& error, const QString& whatStillWorks);
    /// What a scan left out. `capped` says where it stops by itself.
    static std::vector<Error> gapsOf(const Result<ScanSummary>& summary, const QString& capped);
    /// A partial list must never look complete.
    void showGaps(const std::vector<Error>& gaps, const std::vector<Error>& notes = {});

private:
    QLineEdit* m_filter = new QLineEdit;
    QPushButton* m_pause = newButton(tr("Pause"), "pause");
    Banner* m_warning = new Banner;
    QSplitter* m_splitter = new QSplitter(this);
    QStackedWidget* m_tables = new QStackedWidget;
    LiveTable* m_table = nullptr;
};

} // namespace herdlock::ui
