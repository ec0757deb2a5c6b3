#pragma once

#include "herdlock/store/inspector.h"
#include "ui/common/banner.h"
#include "ui/common/live_table.h"

#include <QLineEdit>
#include <QSplitter>

namespace herdlock::ui {

/// What every page has: a filter and a table on the left, a detail pane on the right, a line of status.
class Page : public QWidget {
    Q_OBJECT

public:
    [[nodiscard]] virtual QString status() const = 0;
    virtual void refresh() = 0;

    void focusFilter();
    virtual void togglePause() { m_pause->click(); }
    /// Greys what came from a server that has stopped answering.
    virtual void setOutdated(bool outdated);

    [[nodiscard]] QVariantList saveLayout() const;
    void restoreLayout(const QVariantList& saved);

signals:
    void statusChanged();

protected:
    /// `name` is the page's name for --page.
    Page(const char* name, const QString& filterHint);

    struct Parts {
        LiveTable* table;
        QWidget* detail;
        QLayout* summary = nullptr; ///< Above the filter.
        QWidget* tool = nullptr;    ///< Beside it.
        QWidget* below = nullptr;   ///< Under the table.
        bool pausable = true;
    };

    void assemble(const Parts& parts);
    QLineEdit& filter() { return *m_filter; }

    [[nodiscard]] bool isPaused() const { return m_pause->isChecked(); }

    /// "1,204 keys swept on 3 of 3 nodes, 6 s ago"
    static QString describeSweep(const ScanSummary& summary, std::size_t nodes, Millis age);
    /// Tells "not allowed to look" from "cannot look".
    void explainFailure(const Error& error, const QString& whatStillWorks);
    /// What a scan left out. `capped` says where it stops by itself.
    static std::vector<Error> gapsOf(const Result<ScanSummary>& summary, const QString& capped);
    /// A partial list must never look complete.
    void showGaps(const std::vector<Error>& gaps);

private:
    QLineEdit* m_filter = new QLineEdit;
    QPushButton* m_pause = newButton(tr("Pause"), "pause");
    Banner* m_warning = new Banner;
    QSplitter* m_splitter = new QSplitter;
    LiveTable* m_table = nullptr;
};

} // namespace herdlock::ui
