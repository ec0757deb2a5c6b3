#include "ui/connections/connector.h"

#include "ops/profiles/keychain.h"
#include "ui/connections/connection_dialog.h"
#include "ui/connections/password_dialog.h"

namespace herdlock::ui {

Connector::Connector(ops::Home home, QThreadPool& pool, QWidget* window)
    : m_home(std::move(home)),
      m_store(m_home.profiles()),
      m_pool(pool),
      m_window(window),
      m_dialler(pool),
      m_lister(pool),
      m_remover(pool) {}

std::vector<ops::Profile> Connector::choices() const {
    if (m_demo) {
        return m_demo->profiles();
    }
    std::vector<ops::Profile> profiles;
    for (const auto& listed : m_saved) {
        if (listed.profile) {
            profiles.push_back(*listed.profile);
        }
    }
    return profiles;
}

void Connector::reloadSaved() {
    m_lister.run([store = m_store](Job&) { return store.list(); },
                 [this](std::vector<ops::ProfileStore::Listed> listed) {
                     m_saved = std::move(listed);
                     emit savedChanged();
                 });
}

void Connector::openSaved(const QString& name) {
    m_dialler.run(
        [store = m_store, name](Job&) { return store.load(name); },
        [this](const Result<ops::Profile>& profile) { profile ? open(*profile) : fail(profile.error()); });
}

void Connector::open(const ops::Profile& profile) {
    emit waiting(tr("Connecting to %1…").arg(profile.title()));
    if (!profile.hasPassword || !profile.url.password.empty()) {
        dial(profile, m_demo && std::ranges::count(m_demo->profiles(), profile) > 0 ? m_demo : nullptr);
    } else if (profile.name.isEmpty()) {
        askPassword(profile, {});
    } else {
        ops::keychain::read(profile.name, this, [this, profile](const std::optional<std::string>& password) {
            ops::Profile complete = profile;
            complete.url.password = password.value_or("");
            password ? dial(complete, nullptr) : askPassword(profile, {});
        });
    }
}

void Connector::dial(const ops::Profile& profile, const std::shared_ptr<ops::Demo>& demo) {
    const auto work = [profile, home = demo ? demo->home() : m_home](Job&) {
        return ops::Session::open(profile, home, {}).and_then([](const std::shared_ptr<ops::Session>& session) {
            session->recipes().reload();
            return session->inspector().describe().map([&](const ServerInfo&) { return session; });
        });
    };
    m_dialler.run(work, [this, profile, demo](const Result<std::shared_ptr<ops::Session>>& session) {
        if (session) {
            m_demo = demo;
            emit waiting({});
            emit opened(*session);
        } else if (session.error().code == ErrorCode::LoginRefused) {
            askPassword(profile, ops::shown(session.error()));
        } else {
            fail(session.error());
        }
    });
}

void Connector::askPassword(const ops::Profile& profile, const QString& complaint) {
    auto* dialog = new PasswordDialog(profile, complaint, m_window);
    connect(dialog, &QDialog::rejected, this, [this] { emit waiting({}); });
    connect(dialog, &QDialog::accepted, this, [this, dialog, complete = profile]() mutable {
        complete.url.password = dialog->password();
        if (dialog->shouldRemember()) {
            keepPassword(complete);
        }
        dial(complete, nullptr);
    });
    dialog->open();
}

void Connector::keepPassword(const ops::Profile& profile) {
    ops::keychain::write(profile.name, profile.url.password, this, [this](const Result<void>& kept) {
        if (!kept) {
            emit notice(Tone::Warning,
                        tr("The password will be asked for each time. %1").arg(ops::shown(kept.error())));
        }
    });
}

void Connector::startDemo() {
    emit waiting(tr("Starting a private Redis and memcached…"));
    m_dialler.run([](Job&) { return ops::Demo::start(); },
                  [this](const Result<std::shared_ptr<ops::Demo>>& demo) {
                      demo ? dial((*demo)->profiles().front(), *demo) : fail(demo.error());
                  });
}

void Connector::leave() {
    m_dialler.drop();
    m_demo.reset();
    emit waiting({});
}

void Connector::edit(const std::optional<ops::Profile>& profile) {
    auto* dialog = new ConnectionDialog(m_store, m_pool, profile, m_window);
    connect(dialog, &ConnectionDialog::chosen, this,
            [this, before = profile.value_or(ops::Profile())](const ops::Profile& chosen) {
                const bool keep = !chosen.name.isEmpty() && !chosen.url.password.empty();
                if (before.hasPassword && (!keep || before.name != chosen.name)) {
                    ops::keychain::forget(before.name, this, [] {});
                }
                if (keep) {
                    keepPassword(chosen);
                }
                reloadSaved();
                open(chosen);
            });
    dialog->open();
}

void Connector::remove(const QString& name) {
    m_remover.run([store = m_store, name](Job&) { return store.remove(name); },
                  [this, name](const Result<void>& removed) {
                      removed ? ops::keychain::forget(name, this, [] {}) : fail(removed.error());
                      reloadSaved();
                  });
}

void Connector::fail(const Error& error) {
    emit waiting({});
    emit notice(Tone::Bad, ops::shown(error));
}

} // namespace herdlock::ui
