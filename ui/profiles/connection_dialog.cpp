#include "ui/profiles/connection_dialog.h"

#include "base/keychain/keychain.h"
#include "catalog/keys/outer_space.h"
#include "monitor/connection/connection_check.h"
#include "ui/common/dialog_body.h"
#include "ui/profiles/server_text.h"

namespace herdlock::ui {

using ops::failure;

ConnectionDialog::ConnectionDialog(ops::ProfileStore store, QThreadPool& pool,
                                   const std::optional<ops::Profile>& edited, QWidget* parent)
    : QDialog(parent), m_store(std::move(store)), m_tester(pool), m_saver(pool) {
    setWindowTitle(edited ? tr("Edit connection") : tr("New connection"));

    buildForm();
    connect(m_url, &QLineEdit::textEdited, this, &ConnectionDialog::followUrl);
    // What a test has found is about the URL that it was given.
    const auto forgetTest = [this] {
        m_tester.drop();
        m_result->clear();
    };
    connect(m_url, &QLineEdit::textEdited, this, forgetTest);
    connect(m_address, &AddressForm::edited, this, forgetTest);
    connect(m_url, &QLineEdit::editingFinished, this, &ConnectionDialog::tidyUrl);
    connect(m_address, &AddressForm::edited, this, [this] {
        m_url->setText(m_address->text());
        m_url->setCursorPosition(0);
        showUnderstood();
    });
    connect(m_hasPassword, &QCheckBox::toggled, m_password, &QWidget::setEnabled);
    connect(m_name, &QLineEdit::textChanged, this, [this](const QString& name) {
        m_connect->setText(name.trimmed().isEmpty() ? tr("Connect") : tr("Save and connect"));
    });
    if (edited) {
        fill(*edited);
    }
    showUnderstood();
    m_url->setFocus();
}

void ConnectionDialog::buildForm() {
    QVBoxLayout* column = dialogColumn(this, 900);
    column->addWidget(new Label(windowTitle(), "title"));
    auto* top = new Form;
    m_url->setPlaceholderText(
        tr("Paste a URL, a line of your configuration or a redis-cli command, or fill in the form"));
    top->addField(tr("&URL"), m_url, "url");
    top->addField({}, m_understood, "understood");
    column->addLayout(top);
    column->addWidget(newFrame("rule"));

    auto* form = new Form;
    auto* halves = new QHBoxLayout;
    halves->setSpacing(32);
    halves->addWidget(m_address, 1, Qt::AlignTop);
    halves->addLayout(form, 1);
    column->addWidget(new DialogBody(halves, this));

    const auto addRow = [form](const QString& label, QWidget* field, const char* name,
                               const QString& hint = {}) {
        field->setProperty("placeholderText", hint);
        form->addField(label, field, name);
    };
    m_password->setPlaceholderText(tr("Leave empty to be asked each time"));
    m_sentinelPassword->setPlaceholderText(tr("If the Sentinels have one"));
    addRow(tr("&Name"), m_name, "name", tr("Enter a name to save this connection"));
    addRow(tr("&Group"), m_group, "group", tr("Optional, such as production or staging"));
    addRow({}, m_monitored, "monitored");
    addRow({}, m_readOnly, "readOnly");
    addRow({}, m_production, "production");
    addRow(tr("&Lock name"), m_lockName, "lockName", ops::displayText(LockName().pattern()));
    addRow(tr("&Refresh window"), m_refreshAt, "refreshAt",
           tr("%1, for keys without a recipe")
               .arg(ops::displayText(durationText(ops::Profile().refreshWindow()))));
    addRow(tr("&Watcher"), m_watcher, "watcher", tr("Optional, such as http://monitor:9479"));
    m_watcher->setToolTip(tr("The watcher whose history the Timeline shows"));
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
    setUrl(profile.url);
    m_hasPassword->setChecked(profile.hasPassword || (!m_edited && !profile.url.password.empty()));
    m_name->setText(profile.name);
    m_group->setText(profile.group);
    m_watcher->setText(profile.watcher.toString());
    m_monitored->setChecked(profile.isMonitored);
    m_readOnly->setChecked(profile.readOnly);
    m_production->setChecked(profile.production);
    m_lockName->setText(QString::fromStdString(ops::spellingOf(profile.lockName)));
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
    setUrl(url);
    test();
}

void ConnectionDialog::setUrl(const Url& url) {
    m_url->setText(QString::fromStdString(url.text()));
    m_url->setCursorPosition(0);
    m_address->display({{url}});
    showUnderstood();
}

void ConnectionDialog::followUrl() {
    const auto connection = ops::ConnectionString::read(m_url->text());
    m_ignored = connection ? connection->ignored : QStringList();
    // A password that came with one address must not be sent to the next.
    if (!m_pastedFor.empty() && (!connection || connection->candidates.front().endpoints != m_pastedFor)) {
        m_pastedFor.clear();
        for (QLineEdit* field : {m_password, m_sentinelPassword}) {
            field->setText(field->isModified() ? field->text() : QString());
        }
        m_hasPassword->setChecked(!m_password->text().isEmpty());
    }
    if (connection) {
        m_address->display(*connection);
    }
    showUnderstood();
}

void ConnectionDialog::tidyUrl() {
    const auto connection = ops::ConnectionString::read(m_url->text());
    if (!connection) {
        return;
    }
    const Url& url = connection->candidates.front();
    for (const auto& [password, field] :
         {std::pair(url.password, m_password), {url.sentinel.password, m_sentinelPassword}}) {
        if (!password.empty()) {
            m_hasPassword->setChecked(m_hasPassword->isChecked() || field == m_password);
            field->setText(QString::fromStdString(password));
            m_pastedFor = url.endpoints;
        }
    }
    m_address->display(*connection);
    m_url->setText(connection->candidates.size() == 1 ? QString::fromStdString(url.text()) : m_address->text());
    m_url->setCursorPosition(0);
}

void ConnectionDialog::showUnderstood() {
    if (m_url->text().trimmed().isEmpty()) {
        m_understood->display(
            tr("For example: cache1:6379, or memcached://a,b,c?distribution=ketama&ssh=ops@bastion"));
    } else if (const auto connection = ops::ConnectionString::read(m_url->text())) {
        m_understood->display(ops::ConnectionString{connection->candidates, m_ignored}.account());
    } else {
        m_understood->display(ops::displayText(connection.error()), Tone::Warning);
    }
}

Result<ops::ConnectionString> ConnectionDialog::readConnection() const {
    return ops::ConnectionString::read(m_url->text()).map([this](ops::ConnectionString connection) {
        for (Url& url : connection.candidates) {
            if (m_hasPassword->isChecked() && url.password.empty()) {
                url.password = m_password->text().toStdString();
            }
            if (url.hasSentinels() && url.sentinel.password.empty()) {
                url.sentinel.password = m_sentinelPassword->text().toStdString();
            }
        }
        return connection;
    });
}

Result<ops::Profile> ConnectionDialog::readProfile(const Url& url) const {
    ops::Profile profile{.name = m_name->text().trimmed(),
                         .readOnly = m_readOnly->isChecked(),
                         .production = m_production->isChecked(),
                         .group = m_group->text().simplified(),
                         .isMonitored = m_monitored->isChecked()};
    if (profile.name.isEmpty() &&
        (profile.production || profile.isMonitored || !profile.group.isEmpty() || m_edited)) {
        return failure(ErrorCode::InvalidArgument, tr("This connection needs a name."));
    }
    profile.url = url;
    profile.hasPassword = m_hasPassword->isChecked() || !url.password.empty();
    const bool hadOne = m_edited && m_edited->hasSentinelPassword && !wasCleared(ops::Login::ofSentinels());
    profile.hasSentinelPassword = url.hasSentinels() && (hadOne || !url.sentinel.password.empty());
    const QString lockName = m_lockName->text().trimmed();
    const QString refreshAt = m_refreshAt->text().trimmed();
    return (lockName.isEmpty() ? LockName() : ops::parseLockName(lockName.toStdString()))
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
    tidyUrl();
    const auto connection = readConnection();
    if (!connection) {
        m_tester.drop();
        m_result->say(Tone::Bad, ops::displayText(connection.error()));
        return;
    }
    m_result->say(Tone::Accent, tr("Testing…"));
    m_tester.run([connection = *connection](
                     const Job& job) { return ops::ConnectionCheck::of(connection, job.stopToken()); },
                 [this](const ops::ConnectionCheck& check) {
                     QStringList lines{check.failureText()};
                     if (check.server && check.url) {
                         lines.prepend(tr("Connected to %1.").arg(describeServer(*check.server, *check.url)));
                         setUrl(*check.url);
                     }
                     lines += check.doubts;
                     lines.removeAll({});
                     const Tone ifAnswered = lines.size() == 1 ? Tone::Good : Tone::Warning;
                     m_result->say(check.server ? ifAnswered : Tone::Bad, lines.join('\n'));
                 });
}

void ConnectionDialog::accept() {
    tidyUrl();
    m_tester.drop();
    m_connect->setEnabled(false);
    const auto connection = readConnection();
    const auto read =
        connection.and_then([this](const auto& each) { return readProfile(each.candidates.front()); });
    const auto save = [store = m_store, connection, read, edited = m_edited](Job&) {
        return read
            .and_then([&](ops::Profile profile) {
                return identifyServer(*connection).map([&](const Url& url) {
                    profile.url = url;
                    return profile;
                });
            })
            .and_then([&](const ops::Profile& profile) {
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
