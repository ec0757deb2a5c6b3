#include "ui/profiles/address_form.h"

#include "herdlock/store/text.h"

namespace herdlock::ui {
namespace {

QString encodedTextOf(const QLineEdit* field) {
    return QString::fromStdString(percentEncode(ops::parseKey(field->text().trimmed())));
}

} // namespace

AddressForm::AddressForm(const PasswordFields& passwords) : m_sentinelPassword(passwords.ofSentinels) {
    setLayout(m_form);
    m_form->setContentsMargins({});
    const auto tell = [this] {
        showRows();
        emit edited();
    };
    const auto addText = [&](const QString& label, QLineEdit* field, const char* name, const QString& hint) {
        field->setPlaceholderText(hint);
        m_form->addField(label, field, name);
        connect(field, &QLineEdit::textEdited, this, tell);
    };
    m_kind->addItems({tr("Redis or Valkey, also a cluster"), tr("Redis under Sentinel"), "memcached",
                      tr("Whichever answers")});
    m_distribution->addItems({tr("modula (PHP's default)"), "consistent", "ketama"});
    m_form->addField(tr("&Kind"), m_kind, "kind");
    addText(tr("&Hosts"), m_hosts, "hosts", {});
    addText(tr("Pr&imary's name"), m_group, "sentinelGroup", tr("As the Sentinels know it, such as mymaster"));
    addText(tr("&Database"), m_database, "database", tr("All of them"));
    m_form->addField(tr("Distributi&on"), m_distribution, "distribution");
    addText(tr("Us&er"), m_user, "user", tr("Optional"));
    m_form->addField({}, passwords.isNeeded, "hasPassword");
    m_form->addField(tr("&Password"), passwords.ofCache, "password");
    m_form->addField(tr("Sentinel password"), passwords.ofSentinels, "sentinelPassword");
    m_form->addField({}, m_tls, "tls");
    addText(tr("&Authority"), m_authority, "cacert", tr("A PEM file, if not the system's"));
    addText(tr("&Certificate"), m_certificate, "cert", tr("A PEM file, if the server asks for one"));
    addText(tr("Its ke&y"), m_key, "key", tr("If it is in a file of its own"));
    addText(tr("&SSH bastion"), m_bastion, "ssh", tr("Optional: user@host, or an SSH alias"));
    addText(tr("Key prefi&x"), m_prefix, "prefix", tr("Optional, such as app:"));
    connect(m_kind, &QComboBox::activated, this, tell);
    connect(m_distribution, &QComboBox::activated, this, tell);
    connect(m_tls, &QCheckBox::clicked, this, tell);
    showRows();
}

void AddressForm::display(const ops::ConnectionString& connection) {
    const Url& url = connection.candidates.front();
    Kind shown = url.hasSentinels() ? Kind::Sentinel : Kind::Redis;
    shown = url.kind == ServerKind::Memcached ? Kind::Memcached : shown;
    m_kind->setCurrentIndex(static_cast<int>(connection.candidates.size() > 1 ? Kind::Either : shown));
    QStringList hosts;
    for (const Endpoint& endpoint : url.endpoints) {
        hosts += ops::displayText(endpoint.name());
    }
    const TlsOptions tls = url.tls.value_or(TlsOptions());
    for (const auto& [field, text] :
         {std::pair(m_hosts, hosts.join(", ")),
          {m_group, ops::displayText(url.sentinel.group)},
          {m_database, url.namesDatabase ? QString::number(url.database) : QString()},
          {m_user, ops::displayText(url.user)},
          {m_authority, ops::displayText(tls.authority)},
          {m_certificate, ops::displayText(tls.certificate)},
          {m_key, ops::displayText(tls.key)},
          {m_bastion, url.ssh ? ops::displayText(url.ssh->text()) : QString()},
          {m_prefix, ops::displayText(url.prefix).replace(' ', "\\x20")}}) {
        field->setText(text);
        field->setCursorPosition(0);
    }
    m_distribution->setCurrentIndex(static_cast<int>(url.distribution));
    m_tls->setChecked(url.tls.has_value());
    static const QRegularExpression withoutField(
        "\\A(timeout|map|weights|placement|sentinel_user|servername|verify)=");
    m_otherOptions = QString::fromStdString(url.text()).section('?', 1).split('&').filter(withoutField);
    showRows();
}

QStringList AddressForm::options() const {
    QStringList all;
    const auto add = [&](bool applies, const QString& name, const QString& value) {
        if (applies && !value.isEmpty()) {
            all += name + "=" + value;
        }
    };
    const bool isPool = kind() == Kind::Memcached;
    add(isRedis() && m_hosts->text().trimmed().startsWith('/'), "db", encodedTextOf(m_database));
    add(isPool && m_distribution->currentIndex() > 0, "distribution", m_distribution->currentText());
    add(true, "prefix", encodedTextOf(m_prefix));
    add(isSecure(), "cacert", encodedTextOf(m_authority));
    add(isSecure(), "cert", encodedTextOf(m_certificate));
    add(isSecure(), "key", encodedTextOf(m_key));
    const std::map<QString, bool> applying{{"timeout", true},
                                           {"map", true},
                                           {"weights", isPool},
                                           {"placement", isPool},
                                           {"sentinel_user", kind() == Kind::Sentinel},
                                           {"servername", isSecure()},
                                           {"verify", isSecure()}};
    for (const QString& option : m_otherOptions) {
        add(applying.at(option.section('=', 0, 0)), option.section('=', 0, 0), option.section('=', 1));
    }
    add(true, "ssh", encodedTextOf(m_bastion).replace("%40", "@"));
    return all;
}

QString AddressForm::text() const {
    static const QRegularExpression between(R"([,;\s]+)");
    const bool isSocket = m_hosts->text().trimmed().startsWith('/');
    QString text;
    if (kind() != Kind::Either) {
        text = isRedis() ? "redis" : "memcached";
        text += QString(isSecure() ? "s" : "") + (kind() == Kind::Sentinel ? "+sentinel" : "") +
                (isSocket ? "+unix://" : "://");
    }
    text += encodedTextOf(m_user).isEmpty()
                ? ""
                : encodedTextOf(m_user).replace(':', "%3A").replace('/', "%2F") + ":@";
    text += isSocket ? encodedTextOf(m_hosts) : m_hosts->text().split(between, Qt::SkipEmptyParts).join(',');
    text += kind() == Kind::Sentinel ? "/" + encodedTextOf(m_group).replace('/', "%2F") : "";
    text +=
        isRedis() && !isSocket && !encodedTextOf(m_database).isEmpty() ? "/" + encodedTextOf(m_database) : "";
    const QStringList query = options();
    return query.isEmpty() ? text : text + "?" + query.join('&');
}

void AddressForm::showRows() {
    m_form->setRowVisible(m_group, kind() == Kind::Sentinel);
    m_form->setRowVisible(m_sentinelPassword, kind() == Kind::Sentinel);
    m_form->setRowVisible(m_database, isRedis());
    m_form->setRowVisible(m_distribution, kind() == Kind::Memcached);
    m_form->setRowVisible(m_tls, isRedis());
    for (QLineEdit* file : {m_authority, m_certificate, m_key}) {
        m_form->setRowVisible(file, isSecure());
    }
    const std::map<Kind, QString> hints{{Kind::Redis, tr("cache1:6379, or the path of a socket")},
                                        {Kind::Sentinel, tr("The Sentinels: s1:26379, s2:26379")},
                                        {Kind::Memcached, tr("In the application's order: a, b, c")},
                                        {Kind::Either, tr("A host with its port")}};
    m_hosts->setPlaceholderText(hints.at(kind()));
}

} // namespace herdlock::ui
