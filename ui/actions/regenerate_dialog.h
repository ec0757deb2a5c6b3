#pragma once

#include "actions/regenerate/regenerate.h"
#include "ui/actions/action_dialog.h"
#include "ui/common/job_runner.h"

#include <QComboBox>

namespace herdlock::ui {

/// Rebuilds a key by its recipe, or by a command that is typed once or saved as a new recipe.
class RegenerateDialog : public ActionDialog {
    Q_OBJECT

public:
    /// With a `lock`, this is "release and regenerate".
    RegenerateDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, std::string key,
                     std::optional<ops::LockReport> lock, QWidget* parent);

protected:
    void submit() override;

private:
    void buildForm();
    void showRelevantRows();
    [[nodiscard]] bool isTyped() const { return m_source->currentIndex() == m_source->count() - 1; }
    [[nodiscard]] ops::Planned<ops::RegenerateRequest> readRequest() const;
    [[nodiscard]] Result<void> readSettings(ops::Settings& settings) const;
    [[nodiscard]] Result<void> readCommand(ops::RegenerateRequest& request) const;

    std::string m_key;
    std::optional<ops::LockReport> m_lock;
    std::optional<ops::Recipe> m_recipe;
    bool m_formatRefused = false; ///< Only then does a recipe's user need the fields that name a format.
    JobRunner m_planner;
    QComboBox* m_source = new QComboBox;
    Label* m_recipeCommand = new Label({}, "muted");
    Label* m_origin = new Label({}, "muted");
    QLineEdit* m_command = new QLineEdit;
    QLineEdit* m_ttl = new QLineEdit;
    QComboBox* m_encoding = new QComboBox;
    QLineEdit* m_flags = new QLineEdit;
    QCheckBox* m_save = new QCheckBox(tr("Save as a recipe"));
    QLineEdit* m_name = new QLineEdit;
    QLineEdit* m_pattern = new QLineEdit;
};

} // namespace herdlock::ui
