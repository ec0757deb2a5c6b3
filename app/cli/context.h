#pragma once

#include "actions/audit/audited_write.h"
#include "catalog/profiles/profile_store.h"
#include "herdlock/net/tunnel.h"
#include "monitor/reports/fleet_report.h"

namespace herdlock::cli {

enum class ExitCode { Done = 0, Failed = 1, Usage = 2, Refused = 3, Unreachable = 4 };

/// The options that every verb takes.
struct Context {
    [[nodiscard]] bool namesCache() const {
        return url || profileName || !qEnvironmentVariableIsEmpty("HERDLOCK_URL");
    }
    enum class Contact { IfNeeded, Never };
    /// The named cache, as it is saved or typed. A bare host and port is asked which kind of server it is.
    [[nodiscard]] Result<ops::Profile> namedProfile(Contact contact = Contact::IfNeeded) const;
    /// The same, with its password. Asks for that on a terminal if the keychain has none.
    [[nodiscard]] Result<ops::Profile> profile() const;
    [[nodiscard]] Result<std::shared_ptr<ops::Session>> openSession() const;
    /// For --all.
    [[nodiscard]] Result<void> checkNamesNoCache() const;
    /// For --all. Fails if there is none.
    [[nodiscard]] Result<std::vector<ops::ProfileStore::Listed>> savedProfiles() const;
    /// Nothing is asked for. HERDLOCK_PASSWORD is not used for one cache of several.
    [[nodiscard]] Result<std::shared_ptr<ops::Session>> openUnattended(const ops::Profile& named,
                                                                       bool isOneOfAll) const;
    /// One for each saved profile.
    [[nodiscard]] Result<std::vector<ops::NamedSession>> openAllSessions() const;
    /// Runs `work` on a session with the named cache, or says why there is none.
    ExitCode withSession(const std::function<ExitCode(ops::Session&)>& work) const;

    std::optional<std::string> url;
    std::optional<std::string> profileName;
    std::optional<std::uint32_t> database;
    std::optional<std::string> lockKey;
    std::optional<Millis> expect;
    ops::Arguments command; ///< What follows "--".
    bool json = false;
    ops::Home home = ops::Home::standard();

private:
    [[nodiscard]] Result<Url> typedUrl(Contact contact) const;

    mutable std::optional<Url> m_typedUrl;    ///< So that it is worked out, and told of, only once.
    mutable std::shared_ptr<Tunnel> m_tunnel; ///< So that its bastion is logged in to only once.
};

/// A sentence to append, on where the password comes from. Empty unless `error` is a refused login.
QString passwordHint(const Error& error);
/// Each prints the message, and gives the exit code that goes with it.
ExitCode report(const ops::Outcome& outcome);
ExitCode report(const Error& error);
/// A listing with something missing must not pass for a whole one.
ExitCode reportGaps(const std::vector<Error>& gaps);

/// For a verb that stays in database 0, although the URL names none.
void warnOfOtherDatabases(ops::Session& session, const std::string& key);

/// Runs an event loop until `start` has called the function that it is given.
void await(const std::function<void(QObject* context, std::function<void()> done)>& start);

} // namespace herdlock::cli
