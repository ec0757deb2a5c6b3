#pragma once

#include "catalog/profiles/connection_string.h"
#include "ui/common/form.h"

#include <QCheckBox>
#include <QLineEdit>

namespace herdlock::ui {

/// The parts of a URL as fields. Options that have no field are kept as they are.
class AddressForm : public QWidget {
    Q_OBJECT

public:
    /// They stand beside the user's name, but are no part of the URL.
    struct PasswordFields {
        QCheckBox* isNeeded;
        QLineEdit* ofCache;
        QLineEdit* ofSentinels;
    };

    explicit AddressForm(const PasswordFields& passwords);

    void display(const ops::ConnectionString& connection);
    /// What the fields say, as a connection string. It may be incomplete or wrong.
    [[nodiscard]] QString text() const;

signals:
    /// By the operator.
    void edited();

private:
    enum class Kind { Redis, Sentinel, Memcached, Either };

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(m_kind->currentIndex()); }
    [[nodiscard]] bool isRedis() const { return kind() == Kind::Redis || kind() == Kind::Sentinel; }
    [[nodiscard]] bool isSecure() const { return isRedis() && m_tls->isChecked(); }
    [[nodiscard]] QStringList options() const;
    void showRows();

    Form* m_form = new Form;
    QLineEdit* m_sentinelPassword;
    QStringList m_otherOptions; ///< Each as `name=value`.
    QComboBox* m_kind = newChoiceBox();
    QLineEdit* m_hosts = new QLineEdit;
    QLineEdit* m_group = new QLineEdit;
    QLineEdit* m_database = new QLineEdit;
    QComboBox* m_distribution = newChoiceBox();
    QLineEdit* m_user = new QLineEdit;
    QCheckBox* m_tls = new QCheckBox(tr("Connect over TLS"));
    QLineEdit* m_authority = new QLineEdit;
    QLineEdit* m_certificate = new QLineEdit;
    QLineEdit* m_key = new QLineEdit;
    QLineEdit* m_bastion = new QLineEdit;
    QLineEdit* m_prefix = new QLineEdit;
};

} // namespace herdlock::ui
