#include "ui/profiles/connection_dialog.h"

#include "base/keychain/keychain.h"
#include "herdlock/backend.h"
#include "ui/common/form.h"
#include "ui/profiles/server_text.h"

namespace herdlock::ui {
namespace {

using ops::failure;

/// Only reads: who answers, and whether it lets its keys be listed.
std::pair<Tone, QString> probe(const Url& url, const std::stop_token& stop) {
    const auto backend = Backend::open(url);
    const auto server = backend.and_then([](const Backend& opened) { return opened.inspector->describe(); });
    if (!server) {
        return {Tone::Bad, ops::displayText(server.error())};
    }
    QStringList doubts;
    for (const Error& missing : server->missingNodes()) {
        doubts += ops::displayText(missing);
    }
    const auto listed = backend->inspector->scan("*", Detail::Name, [](auto, auto) { return false; }, stop);
    if (!listed) {
        doubts += ops::displayText(listed.error());
    }
    if (const auto landing = backend->inspector->checkWritesLand(); !landing) {
        doubts += ops::displayText(landing.error());
    }
    for (const std::string& warning : url.warnings()) {
        doubts += QString::fromStdString(warning);
    }
    const QString answer = ConnectionDialog::tr("Connected to %1.").arg(describeServer(*server, url));
    return {doubts.isEmpty() ? Tone::Good : Tone::Warning, (QStringList(answer) + doubts).join('\n')};
}

} // namespace

ConnectionDialog::ConnectionDialog(ops::ProfileStore store, QThreadPool& pool,
                                   const std::optional<ops::Profile>& edited, QWidget* parent)
    : QDialog(parent), m_store(std::move(store)), m_tester(pool), m_saver(pool) {
    setWindowTitle(edited ? tr("Edit connection") : tr("New connection"));

    buildForm();
    connect(m_url, &QLineEdit::editingFinished, this, &ConnectionDialog::movePasswordOutOfUrl);
    connect(m_hasPassword, &QCheckBox::toggled, m_password, &QWidget::setEnabled);
    connect(m_name, &QLineEdit::textChanged, this, [this](const QString& name) {
        m_connect->setText(name.trimmed().isEmpty() ? tr("Connect") : tr("Save and connect"));
    });
    if (edited) {
        fill(*edited);
    }
}

void ConnectionDialog::buildForm() {
    QVBoxLayout* column = dialogColumn(this, 580);
    column->addWidget(new Label(windowTitle(), "title"));
    auto* form = new Form;
    column->addLayout(form);

    const auto addRow = [form](const QString& label, QWidget* field, const char* name,
                               const QString& hint = {}) {
        field->setProperty("placeholderText", hint);
        form->addField(label, field, name);
    };
    addRow(tr("&URL"), m_url, "url", "redis://localhost:6379");
    addRow(
        {},
        new Label(
            "redis://user:@host:6379    redis+unix:///run/redis.sock\nrediss://host?cacert=/etc/ca.pem    redis+sentinel://a,b,c/mymaster\nmemcached://a,b,c?distribution=ketama&prefix=app:",
            "small"),
        "examples");
    addRow({}, m_hasPassword, "hasPassword");
    addRow(tr("&Password"), m_password, "password",
           tr("Kept in the keychain. Leave it empty to be asked each time."));
    addRow(tr("&Sentinel password"), m_sentinelPassword, "sentinelPassword",
           tr("If the Sentinels have one of their own"));
    const auto showSentinelRow = [this, form](const QString& url) {
        form->setRowVisible(m_sentinelPassword, url.contains("+sentinel://", Qt::CaseInsensitive));
    };
    connect(m_url, &QLineEdit::textChanged, this, showSentinelRow);
    showSentinelRow({});
    addRow(tr("&Name"), m_name, "name", tr("Give it one to save this connection"));
    addRow(tr("&Group"), m_group, "group", tr("Optional, such as production or staging"));
    addRow({}, m_monitored, "monitored");
    addRow({}, m_readOnly, "readOnly");
    addRow({}, m_production, "production");
    addRow(tr("&Lock name"), m_lockName, "lockName", ops::displayText(LockName().pattern()));
    addRow(tr("&Refresh window"), m_refreshAt, "refreshAt",
           tr("%1, for keys without a recipe")
               .arg(ops::displayText(durationText(ops::Profile().refreshWindow()))));
    addRow(tr("&Watcher"), m_watcher, "watcher",
           tr("Optional: where its history is recorded, such as http://monitor:9479"));
    m_password->setEchoMode(QLineEdit::Password);
    m_sentinelPassword->setEchoMode(QLineEdit::Password);
    m_password->setEnabled(false);
    column->addWidget(m_result);

    QPushButton* test = newButton(tr("&Test connection"), "test");
    QHBoxLayout* buttons = dialogButtons(this, m_connect);
    buttons->insertWidget(0, test);
    column->addLayout(buttons);
    connect(test, &QPushButton::clicked, this, &ConnectionDialog::test);
}

void ConnectionDialog::fill(const ops::Profile& profile) {
    m_edited = profile.name.isEmpty() ? std::nullopt : std::optional(profile);
    m_url->setText(profile.address());
    m_hasPassword->setChecked(profile.hasPassword || (!m_edited && !profile.url.password.empty()));
    m_name->setText(profile.name);
    m_group->setText(profile.group);
    m_watcher->setText(profile.watcher.toString());
    m_monitored->setChecked(profile.isMonitored);
    m_readOnly->setChecked(profile.readOnly);
    m_production->setChecked(profile.production);
    m_lockName->setText(ops::displayText(profile.lockName.pattern()));
    m_refreshAt->setText(profile.refreshAt ? ops::displayText(durationText(*profile.refreshAt)) : QString());
    for (const ops::Login login : ops::Login::all()) {
        QLineEdit* field = fieldOf(login);
        // A saved connection's password that was only typed must not slip into the keychain.
        if (!m_edited) {
            field->setText(QString::fromStdString(login.password(profile)));
        } else if (login.isNeeded(profile)) {
            ops::keychain::read(login.entry(profile.name), this,
                                [field](const std::optional<std::string>& password) {
                                    if (password && !field->isModified()) {
                                        field->setText(QString::fromStdString(*password));
                                    }
                                });
        }
    }
}

bool ConnectionDialog::wasCleared(ops::Login login) const {
    return fieldOf(login)->isModified() && fieldOf(login)->text().isEmpty();
}

void ConnectionDialog::propose(const Url& url) {
    m_url->setText(QString::fromStdString(url.text()));
    test();
}

void ConnectionDialog::movePasswordOutOfUrl() {
    const Url url = Url::parse(m_url->text().toStdString()).value_or(Url());
    for (const auto& [password, field] :
         {std::pair(url.password, m_password), {url.sentinel.password, m_sentinelPassword}}) {
        if (!password.empty()) {
            m_hasPassword->setChecked(m_hasPassword->isChecked() || field == m_password);
            field->setText(QString::fromStdString(password));
            m_url->setText(QString::fromStdString(url.text()));
        }
    }
}

Result<ops::Profile> ConnectionDialog::readProfile() const {
    ops::Profile profile{.name = m_name->text().trimmed(),
                         .readOnly = m_readOnly->isChecked(),
                         .production = m_production->isChecked(),
                         .group = m_group->text().simplified(),
                         .isMonitored = m_monitored->isChecked()};
    if (profile.name.isEmpty() &&
        (profile.production || profile.isMonitored || !profile.group.isEmpty() || m_edited)) {
        return failure(ErrorCode::InvalidArgument, tr("This connection needs a name."));
    }
    const QString lockName = m_lockName->text().trimmed();
    const QString refreshAt = m_refreshAt->text().trimmed();
    return Url::parse(m_url->text().toStdString())
        .and_then([&](const Url& url) {
            profile.url = url;
            profile.hasPassword = m_hasPassword->isChecked() || !url.password.empty();
            if (m_hasPassword->isChecked() && url.password.empty()) {
                profile.url.password = m_password->text().toStdString();
            }
            if (url.hasSentinels() && url.sentinel.password.empty()) {
                profile.url.sentinel.password = m_sentinelPassword->text().toStdString();
            }
            const bool hadOne =
                m_edited && m_edited->hasSentinelPassword && !wasCleared(ops::Login::ofSentinels());
            profile.hasSentinelPassword =
                url.hasSentinels() && (hadOne || !profile.url.sentinel.password.empty());
            return lockName.isEmpty() ? LockName() : LockName::parse(ops::parseKey(lockName));
        })
        .and_then([&](const LockName& name) {
            profile.lockName = name;
            return refreshAt.isEmpty() ? Result<void>()
                                       : parseDuration(refreshAt.toStdString()).map([&](Millis window) {
                                             profile.refreshAt = window;
                                         });
        })
        .and_then([this] { return ops::parseWatcherUrl(m_watcher->text().toStdString()); })
        .map([&](const QUrl& watcher) {
            profile.watcher = watcher;
            return profile;
        });
}

void ConnectionDialog::test() {
    const auto profile = readProfile();
    if (!profile) {
        m_tester.drop();
        m_result->say(Tone::Bad, ops::displayText(profile.error()));
        return;
    }
    m_result->say(Tone::Accent, tr("Testing…"));
    m_tester.run(
        [url = profile->url](const Job& job) { return probe(url, job.stopToken()); },
        [this](const std::pair<Tone, QString>& result) { m_result->say(result.first, result.second); });
}

void ConnectionDialog::accept() {
    m_tester.drop();
    m_connect->setEnabled(false);
    const auto save = [store = m_store, read = readProfile(), edited = m_edited](Job&) {
        return read.and_then([&](const ops::Profile& profile) {
            Result<void> saved;
            if (edited) {
                saved = store.replace(*edited, profile);
            } else if (!profile.name.isEmpty()) {
                saved = store.add(profile);
            }
            return saved.map([&] { return profile; });
        });
    };
    m_saver.run(save, [this](const Result<ops::Profile>& profile) {
        m_connect->setEnabled(true);
        if (profile) {
            emit chosen(*profile);
            done(Accepted);
        } else {
            m_result->say(Tone::Bad, ops::displayText(profile.error()));
        }
    });
}

} // namespace herdlock::ui
