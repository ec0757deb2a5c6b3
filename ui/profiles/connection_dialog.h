#pragma once

#include "catalog/profiles/login.h"
#include "catalog/profiles/profile_store.h"
#include "ui/common/banner.h"
#include "ui/common/job_runner.h"
#include "ui/profiles/address_form.h"

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>

namespace herdlock::ui {

/// Describes a connection, tests it, and saves it if it is given a name.
class ConnectionDialog : public QDialog {
    Q_OBJECT

public:
    ConnectionDialog(ops::ProfileStore store, QThreadPool& pool, const std::optional<ops::Profile>& edited,
                     QWidget* parent);

    void propose(const Url& url);
    /// By the operator. A field is also empty while the keychain has not answered.
    [[nodiscard]] bool wasCleared(ops::Login login) const;
    void accept() override;

signals:
    /// With the password, which is not in the keychain yet.
    void chosen(const herdlock::ops::Profile& profile);

private:
    [[nodiscard]] QLineEdit* fieldOf(ops::Login login) const {
        return login == ops::Login::ofCache() ? m_password : m_sentinelPassword;
    }
    void buildForm();
    void fill(const ops::Profile& profile);
    void setUrl(const Url& url);
    void followUrl();
    /// Spells it as Herdlock does, and moves its passwords to their fields.
    void tidyUrl();
    void showUnderstood();
    void test();
    /// With the passwords of the fields.
    [[nodiscard]] Result<ops::ConnectionString> readConnection() const;
    [[nodiscard]] Result<ops::Profile> readProfile(const Url& url) const;

    ops::ProfileStore m_store;
    std::optional<ops::Profile> m_edited; ///< As it was saved.
    JobRunner m_tester;
    JobRunner m_saver;
    QLineEdit* m_url = new QLineEdit;
    QLineEdit* m_sentinelPassword = new QLineEdit;
    QCheckBox* m_hasPassword = new QCheckBox(tr("The server needs a password"));
    QLineEdit* m_password = new QLineEdit;
    AddressForm* m_address = new AddressForm({m_hasPassword, m_password, m_sentinelPassword});
    Label* m_understood = new Label({}, "small");
    std::vector<Endpoint> m_pastedFor; ///< The hosts of the URL that the passwords were taken out of.
    QStringList m_ignored;             ///< The options of what was pasted, which the tidied URL no longer has.
    QLineEdit* m_name = new QLineEdit;
    QCheckBox* m_readOnly = new QCheckBox(tr("Read-only: refuse every write"));
    QCheckBox* m_production = new QCheckBox(tr("Production: confirm each write by name"));
    QLineEdit* m_group = new QLineEdit;
    QCheckBox* m_monitored = new QCheckBox(tr("Monitor it in the background"));
    QLineEdit* m_lockName = new QLineEdit;
    QLineEdit* m_refreshAt = new QLineEdit;
    QLineEdit* m_watcher = new QLineEdit;
    Banner* m_result = new Banner;
    QPushButton* m_connect = newButton(tr("Connect"), "connect", "primary");
};

} // namespace herdlock::ui
