#pragma once

#include "actions/audit/audit_log.h"
#include "monitor/session/session.h"

#include <array>
#include <thread>

namespace herdlock::ops::lab {

enum class IncidentKind { DeadHolder, SlowHolder, LockOut, Stampede, ExpiryCliff, FullCache };
inline constexpr std::array allIncidents{IncidentKind::DeadHolder,  IncidentKind::SlowHolder,
                                         IncidentKind::LockOut,     IncidentKind::Stampede,
                                         IncidentKind::ExpiryCliff, IncidentKind::FullCache};

/// For the trainer: "A dead holder".
QString titleOf(IncidentKind kind);

/// What an incident is played on.
struct Site {
    Session& trainee;
    std::shared_ptr<Store> store; ///< The application's connection.
    Clock& clock;
    std::uint32_t seed;
};

/// What one of the trainee's actions came to.
struct ActionCost {
    QString text;
    bool didHarm = false;
};

/// One thing that is wrong with a drill's cache, or only seems so, and the application that suffers it.
class Incident {
public:
    /// The words of a debrief.
    struct Story {
        QString symptom; ///< All that the trainee is told beforehand.
        QString cause;
        QString evidence;
        QString rightAnswer;
    };

    explicit Incident(Site site) : m_site(std::move(site)) {}
    Q_DISABLE_COPY_MOVE(Incident)
    virtual ~Incident() = default;

    /// Sets the scene, and starts the application.
    virtual Result<void> begin() = 0;
    /// Before it is destroyed, because its threads use its members.
    void end();

    [[nodiscard]] virtual Story story() const = 0;
    /// Whether nothing is left that the trainee should do, by what the application sees.
    [[nodiscard]] virtual bool isSettled(std::span<const AuditEntry> actions) const = 0;
    /// What the incident has cost the shop so far, in a sentence.
    [[nodiscard]] virtual QString toll() const = 0;
    /// Of an action that went through. Nothing if it has no bearing on this incident.
    [[nodiscard]] virtual std::optional<ActionCost> costOf(const AuditEntry& action) const = 0;

protected:
    [[nodiscard]] const Site& site() const { return m_site; }
    /// Runs `work` on a thread of its own, until the end.
    void employ(std::function<void(const std::stop_token&)> work) { m_threads.emplace_back(std::move(work)); }
    /// For the trainee, with a source that takes this long.
    [[nodiscard]] Result<void> addRecipe(const std::string& pattern, Millis ttl, std::chrono::seconds work,
                                         std::optional<Millis> expect = {}) const;

private:
    Site m_site;
    std::vector<std::jthread> m_threads;
};

/// The value that a drill's recipes store, by which the application can tell it from its own.
inline constexpr const char* rebuiltByTrainee = "rebuilt";

} // namespace herdlock::ops::lab
