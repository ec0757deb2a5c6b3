#include "ui/profiles/connector.h"

#include "base/keychain/keychain.h"
#include "ui/profiles/connection_dialog.h"
#include "ui/profiles/password_dialog.h"

namespace herdlock::ui {

Connector::Connector(ops::Home home, QThreadPool& pool, QWidget* window)
    : m_home(std::move(home)),
      m_store(m_home.profiles()),
      m_pool(pool),
      m_window(window),
      m_dialler(pool),
      m_lister(pool),
      m_reader(pool),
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
    m_dialler.run([store = m_store, name](Job&) { return store.load(name); },
                  [this](const Result<ops::Profile>& profile) {
                      if (profile) {
                          open(*profile);
                      } else {
                          fail(profile.error());
                      }
                  });
}

void Connector::open(const ops::Profile& profile) {
    emit waiting(tr("Connecting to %1…").arg(profile.title()));
    gatherPasswords(profile, 0);
}

void Connector::gatherPasswords(const ops::Profile& profile, std::size_t next) {
    if (next == ops::Login::all().size()) {
        dial(profile, m_demo && std::ranges::count(m_demo->profiles(), profile) > 0 ? m_demo : nullptr);
        return;
    }
    const ops::Login login = ops::Login::all().at(next);
    const auto goOn = [this, next](const ops::Profile& with) { gatherPasswords(with, next + 1); };
    if (!login.isNeeded(profile) || !login.password(profile).empty()) {
        goOn(profile);
    } else if (profile.name.isEmpty()) {
        askPassword(profile, login, {}, goOn);
    } else {
        ops::keychain::read(login.entry(profile.name), this,
                            [this, profile, login, goOn](const std::optional<std::string>& password) {
                                ops::Profile with = profile;
                                login.password(with) = password.value_or("");
                                if (password) {
                                    goOn(with);
                                } else {
                                    askPassword(profile, login, {}, goOn);
                                }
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
        } else if (const auto login = ops::Login::refusedIn(session.error());
                   login && login->appliesTo(profile.url)) {
            askPassword(profile, *login, ops::displayText(session.error()),
                        [this](const ops::Profile& with) { dial(with, nullptr); });
        } else {
            fail(session.error());
        }
    });
}

void Connector::askPassword(const ops::Profile& profile, ops::Login login, const QString& errorText,
                            const std::function<void(const ops::Profile&)>& goOn) {
    auto* dialog = new PasswordDialog(profile, login, errorText, m_window);
    connect(dialog, &QDialog::rejected, this, [this] { emit waiting({}); });
    connect(dialog, &QDialog::accepted, this, [this, dialog, login, goOn, with = profile]() mutable {
        login.password(with) = dialog->password();
        if (dialog->shouldRemember()) {
            keepPassword(with, login);
        }
        goOn(with);
    });
    dialog->open();
}

void Connector::keepPassword(const ops::Profile& profile, ops::Login login) {
    ops::keychain::write(
        login.entry(profile.name), login.password(profile), this, [this](const Result<void>& kept) {
            if (!kept) {
                emit notice(
                    Tone::Warning,
                    tr("The password will be asked for each time. %1").arg(ops::displayText(kept.error())));
            }
        });
}

void Connector::startDemo() {
    emit waiting(tr("Starting a private Redis and memcached…"));
    m_dialler.run([](Job&) { return ops::Demo::start(); },
                  [this](const Result<std::shared_ptr<ops::Demo>>& demo) {
                      if (demo) {
                          dial((*demo)->profiles().front(), *demo);
                      } else {
                          fail(demo.error());
                      }
                  });
}

void Connector::leave() {
    m_dialler.drop();
    m_demo.reset();
    emit waiting({});
}

void Connector::edit(const std::optional<ops::Profile>& profile, const std::optional<Url>& proposed) {
    if (!profile || profile->name.isEmpty()) {
        openDialog(profile, proposed);
        return;
    }
    // The file may have changed since the connection was opened.
    m_reader.run([store = m_store, name = profile->name](Job&) { return store.load(name); },
                 [this, proposed](const Result<ops::Profile>& saved) {
                     if (saved) {
                         openDialog(*saved, proposed);
                     } else {
                         fail(saved.error());
                     }
                 });
}

void Connector::openDialog(const std::optional<ops::Profile>& profile, const std::optional<Url>& proposed) {
    auto* dialog = new ConnectionDialog(m_store, m_pool, profile, m_window);
    connect(dialog, &ConnectionDialog::chosen, this,
            [this, dialog, before = profile.value_or(ops::Profile())](const ops::Profile& chosen) {
                for (const ops::Login login : ops::Login::all()) {
                    const bool isVoid =
                        before.name != chosen.name || !login.isNeeded(chosen) || dialog->wasCleared(login);
                    if (!before.name.isEmpty() && login.isNeeded(before) && isVoid) {
                        ops::keychain::forget(login.entry(before.name), this, [] {});
                    }
                    if (!chosen.name.isEmpty() && !login.password(chosen).empty()) {
                        keepPassword(chosen, login);
                    }
                }
                reloadSaved();
                open(chosen);
            });
    if (proposed) {
        dialog->propose(*proposed);
    }
    dialog->open();
}

void Connector::remove(const QString& name) {
    m_remover.run([store = m_store, name](Job&) { return store.remove(name); },
                  [this, name](const Result<void>& removed) {
                      if (removed) {
                          for (const ops::Login login : ops::Login::all()) {
                              ops::keychain::forget(login.entry(name), this, [] {});
                          }
                      } else {
                          fail(removed.error());
                      }
                      reloadSaved();
                  });
}

void Connector::fail(const Error& error) {
    emit waiting({});
    emit notice(Tone::Bad, ops::displayText(error));
}

} // namespace herdlock::ui
