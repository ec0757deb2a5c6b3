#pragma once

#include "diagnosis/locks/hold_times.h"
#include "monitor/queries/convention_draft.h"
#include "ui/actions/activity_list.h"
#include "ui/common/cells_table.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// Declares what the family of one key is, and shows which keys that would cover.
class DeclareDialog : public QDialog {
    Q_OBJECT

public:
    DeclareDialog(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                  QThreadPool& pool, const std::string& key, QWidget* parent);

    /// Fills in the time that these suggest, and shows them in place of those that this connection has seen.
    void offer(const ops::HoldTimes& times);
    /// Saves, and closes only if that worked.
    void accept() override;

private:
    Form* newForm();
    QWidget* newTimeField();
    void fill(const ops::ConventionDraft& guess);
    [[nodiscard]] ops::ConventionDraft draft() const;
    [[nodiscard]] bool changesSaved() const;
    void nameAfterPattern();
    void check();
    /// Empty unless some lock that is held now is past the time that would be declared.
    [[nodiscard]] QString warningOfStale(const ops::Convention& convention) const;
    void showHoldTimes(const ops::Convention& convention);
    void search();
    void showPreview(const ops::ConventionPreview& preview);
    [[nodiscard]] QString consequence() const;

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    ActivityList& m_activities;
    std::optional<ops::ConventionDraft> m_saved; ///< The declaration that the key has already.
    std::string m_type;                          ///< The key's, which is not for the operator to choose.
    Millis m_suggestion{};
    std::optional<std::pair<QString, ops::HoldTimes>> m_offered; ///< With the pattern that they are for.
    JobRunner m_sampler;
    JobRunner m_searcher;
    JobRunner m_writer;
    QTimer m_typing;
    QTimer m_patience;
    QLineEdit* m_pattern = new QLineEdit;
    QComboBox* m_kind = newChoiceBox();
    QLineEdit* m_expect = new QLineEdit;
    QPushButton* m_suggest = newButton({}, "suggest");
    QWidget* m_time = nullptr;
    Label* m_holdTimes = new Label({}, "small");
    QLineEdit* m_guards = new QLineEdit;
    QComboBox* m_like = newChoiceBox();
    QLineEdit* m_value = new QLineEdit;
    QLineEdit* m_name = new QLineEdit;
    Form* m_form = nullptr;
    Label* m_consequence = new Label({}, "muted");
    Label* m_summary = new Label({}, "section");
    CellsTable* m_matches;
    Banner* m_problem = new Banner;
    QPushButton* m_save = newButton(tr("Save"), "confirm", "primary");
};

} // namespace herdlock::ui
