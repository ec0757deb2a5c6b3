#pragma once

#include "catalog/profiles/connection_string.h"
#include "catalog/profiles/login.h"
#include "catalog/profiles/profile_store.h"
#include "monitor/session/session.h"
#include "training/demo/demo.h"
#include "ui/common/colours.h"
#include "ui/common/job_runner.h"

namespace herdlock::ui {

/// Everything between "I want this cache" and an open session: profiles, passwords, and the demo.
class Connector : public QObject {
    Q_OBJECT

public:
    /// Dialogs open over `window`.
    Connector(ops::Home home, QThreadPool& pool, QWidget* window);

    [[nodiscard]] const std::vector<ops::ProfileStore::Listed>& saved() const { return m_saved; }
    /// What the header offers: the demo's servers while it runs, otherwise the saved profiles.
    [[nodiscard]] std::vector<ops::Profile> choices() const;
    [[nodiscard]] bool isDemo() const { return m_demo != nullptr; }

    /// Gives the session that is open for this profile already, or null. open() then takes that.
    std::function<std::shared_ptr<ops::Session>(const ops::Profile&)> findOpen;

    /// Null unless it is running.
    [[nodiscard]] const ops::Demo* demo() const { return m_demo.get(); }

    void reloadSaved();
    void setMonitored(const QString& name, bool isMonitored);
    void open(const ops::Profile& profile);
    /// Finds out which kind of server it is, if need be, and says what was understood.
    void openPasted(const ops::ConnectionString& connection);
    void openSaved(const QString& name);
    /// One of the choices().
    void openNamed(const QString& name);
    void startDemo();
    /// Abandons a connection in progress, and stops the demo.
    void leave();

    /// Opens the connection dialog, for a new profile if none is given. A `proposed` URL is filled in and
    /// tested.
    void edit(const std::optional<ops::Profile>& profile, const std::optional<Url>& proposed = {});
    void remove(const QString& name);

signals:
    void savedChanged();
    /// The demo has started or ended.
    void demoChanged();
    /// What is being waited for. Empty when the wait is over.
    void waiting(const QString& what);
    void opened(const std::shared_ptr<herdlock::ops::Session>& session);
    void notice(herdlock::ui::Tone tone, const QString& text);

private:
    void openDialog(const std::optional<ops::Profile>& profile, const std::optional<Url>& proposed);
    void dial(const ops::Profile& profile);
    /// Asks for each that is missing, and then dials.
    void askMissingPasswords(const ops::Profile& profile);
    void setDemo(std::shared_ptr<ops::Demo> demo);
    void conclude(const std::shared_ptr<ops::Session>& session, const std::shared_ptr<ops::Demo>& demo);
    /// The demo, if the profile is one of its own.
    [[nodiscard]] std::shared_ptr<ops::Demo> demoOf(const ops::Profile& profile) const;
    void askPassword(const ops::Profile& profile, ops::Login login, const QString& errorText,
                     const std::function<void(const ops::Profile&)>& goOn);
    void keepPassword(const ops::Profile& profile, ops::Login login);
    void fail(const Error& error);

    ops::Home m_home;
    ops::ProfileStore m_store;
    QThreadPool& m_pool;
    QWidget* m_window;
    std::vector<ops::ProfileStore::Listed> m_saved;
    std::shared_ptr<ops::Demo> m_demo;
    JobRunner m_dialler;
    JobRunner m_lister;
    JobRunner m_reader;
    JobRunner m_remover;
};

} // namespace herdlock::ui
