#pragma once

#include "monitor/queries/live_matches.h"
#include "ui/common/cells_table.h"
#include "ui/common/job_runner.h"

namespace herdlock::ui {

/// The cached keys that a pattern matches while it is being typed, and which of them another recipe wins.
class MatchList : public QWidget {
    Q_OBJECT

public:
    /// `saved` is the name that the recipe has in its file, so that it is not its own rival.
    MatchList(std::shared_ptr<ops::Session> session, QThreadPool& pool, QString saved);

    void setRecipe(const QString& name, const std::optional<ops::KeyPattern>& pattern,
                   const QStringList& caches);

signals:
    void keyPicked(const std::string& key);
    /// A key that suits the pattern, for want of a picked one.
    void keySuggested(const std::string& key);

private:
    void search();
    void showMatches();

    std::shared_ptr<ops::Session> m_session;
    QString m_saved;
    QString m_name;
    QStringList m_caches;
    std::optional<ops::KeyPattern> m_pattern;
    std::optional<ops::LiveMatches> m_found;
    JobRunner m_searcher;
    QTimer m_typing;
    QTimer m_patience;
    Label* m_summary = new Label({}, "section");
    CellsTable* m_table;
};

} // namespace herdlock::ui
