#include "ui/profiles/connector.h"

#include "base/keychain/keychain.h"
#include "catalog/profiles/passwords.h"
#include "monitor/connection/connection_check.h"
#include "monitor/history/history_store.h"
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

void Connector::openPasted(const ops::ConnectionString& connection) {
    m_dialler.run([connection](Job&) { return identifyServer(connection); },
                  [this, understood = connection](const Result<Url>& url) {
                      if (!url) {
                          fail(url.error());
                          return;
                      }
                      open({.url = *url});
                      if (understood.isTranslated) {
                          emit notice(Tone::Accent,
                                      ops::ConnectionString{{*url}, understood.ignored}.account());
                      }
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

void Connector::openNamed(const QString& name) {
    // A saved one is read again: it may have been made read-only meanwhile.
    if (!m_demo) {
        openSaved(name);
        return;
    }
    for (const ops::Profile& profile : m_demo->profiles()) {
        if (profile.name == name) {
            open(profile);
        }
    }
}

void Connector::setMonitored(const QString& name, bool isMonitored) {
    // A runner of its own, so that a second change does not supersede the first.
    auto* writer = new JobRunner(m_pool, this);
    const auto save = [store = m_store, name, isMonitored](Job&) {
        return store.load(name).and_then([&](const ops::Profile& before) {
            ops::Profile after = before;
            after.isMonitored = isMonitored;
            return store.replace(before, after);
        });
    };
    writer->run(save, [this, writer](const Result<void>& saved) {
        writer->deleteLater();
        if (!saved) {
            fail(saved.error());
        }
        reloadSaved();
    });
}

std::shared_ptr<ops::Demo> Connector::demoOf(const ops::Profile& profile) const {
    return m_demo && std::ranges::count(m_demo->profiles(), profile) > 0 ? m_demo : nullptr;
}

void Connector::open(const ops::Profile& profile) {
    if (const auto session = findOpen ? findOpen(profile) : nullptr) {
        m_dialler.drop();
        conclude(session, demoOf(profile));
        return;
    }
    emit waiting(tr("Connecting to %1…").arg(profile.title()));
    m_dialler.run([profile](const Job& job) { return withSavedPasswords(profile, job.stopToken()); },
                  std::bind_front(&Connector::askMissingPasswords, this));
}

void Connector::askMissingPasswords(const ops::Profile& profile) {
    if (const auto login = missingLogin(profile)) {
        askPassword(profile, *login, {}, [this, login](const ops::Profile& with) {
            // One that is left empty is for the server to refuse.
            if (login->isMissing(with)) {
                dial(with);
            } else {
                askMissingPasswords(with);
            }
        });
    } else {
        dial(profile);
    }
}

void Connector::conclude(const std::shared_ptr<ops::Session>& session, const std::shared_ptr<ops::Demo>& demo) {
    setDemo(demo);
    emit waiting({});
    emit opened(session);
}

void Connector::setDemo(std::shared_ptr<ops::Demo> demo) {
    // The one before stops only after those who watch it have been told.
    if (const auto before = std::exchange(m_demo, std::move(demo)); before != m_demo) {
        emit demoChanged();
    }
}

void Connector::dial(const ops::Profile& profile) {
    const auto demo = demoOf(profile);
    const auto work = [profile, home = demo ? demo->home() : m_home](Job&) {
        return ops::Session::open(profile, home, {}).and_then([](const std::shared_ptr<ops::Session>& session) {
            session->recipes().reload();
            // A server that is busy or full is the right one, and its Overview says what to do.
            const auto server = session->inspector().describe();
            // So is a saved one that is down but has a past, which is then what the operator has come for.
            const ops::Profile& saved = session->profile();
            const bool isKnown =
                !server && server.error().code == ErrorCode::Unreachable && !saved.name.isEmpty() &&
                (!saved.watcher.isEmpty() || ops::HistoryStore(session->home(), saved).exists());
            return server || refusalIn(server.error()) || isKnown
                       ? Result<std::shared_ptr<ops::Session>>(session)
                       : failure(server);
        });
    };
    m_dialler.run(work, [this, profile, demo](const Result<std::shared_ptr<ops::Session>>& session) {
        if (session) {
            conclude(*session, demo);
        } else if (const auto login = ops::Login::refusedIn(session.error());
                   login && login->appliesTo(profile.url)) {
            askPassword(profile, *login, ops::displayText(session.error()),
                        [this](const ops::Profile& with) { dial(with); });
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
    emit waiting(tr("Starting three private caches…"));
    m_dialler.run([](Job&) { return ops::Demo::start(); },
                  [this](const Result<std::shared_ptr<ops::Demo>>& demo) {
                      if (demo) {
                          emit waiting({});
                          setDemo(*demo);
                      } else {
                          fail(demo.error());
                      }
                  });
}

void Connector::leave() {
    m_dialler.drop();
    setDemo(nullptr);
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
