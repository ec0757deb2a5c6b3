#pragma once

#include "ops/conventions/convention_draft.h"
#include "ui/common/banner.h"
#include "ui/common/cells_table.h"
#include "ui/common/form.h"
#include "ui/common/job_runner.h"

#include <QLineEdit>

namespace herdlock::ui {

/// Makes a convention from one key, and shows which keys it would take for locks.
class ConventionDialog : public QDialog {
    Q_OBJECT

public:
    ConventionDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, const std::string& key,
                     QWidget* parent);

    /// Saves, and closes only if that worked.
    void accept() override;

signals:
    void saved(const QString& name);

private:
    Form* newForm();
    void fill(const ops::ConventionDraft& guess);
    [[nodiscard]] ops::ConventionDraft draft() const;
    void check();
    void search();
    void showPreview(const ops::ConventionPreview& preview);

    std::shared_ptr<ops::Session> m_session;
    std::string m_type; ///< The key's, which is not for the operator to choose.
    JobRunner m_reader;
    JobRunner m_writer;
    QTimer m_typing;
    QTimer m_patience;
    QLineEdit* m_name = new QLineEdit;
    QLineEdit* m_pattern = new QLineEdit;
    QLineEdit* m_guards = new QLineEdit;
    QComboBox* m_like = newChoiceBox();
    QLineEdit* m_value = new QLineEdit;
    QLineEdit* m_expect = new QLineEdit;
    Form* m_form = nullptr;
    Label* m_summary = new Label({}, "section");
    CellsTable* m_matches;
    Banner* m_problem = new Banner;
    QPushButton* m_save = newButton(tr("Save"), "confirm", "primary");
};

} // namespace herdlock::ui
