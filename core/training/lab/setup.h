#pragma once

#include "base/text/display.h"
#include "herdlock/store/url.h"

#include <array>
#include <span>
#include <variant>

namespace herdlock::ops::lab {

enum class Defence { None, Wait, Status, Early, XFetch, Updater, Classic };
inline constexpr std::array allDefences{Defence::None,   Defence::Wait,    Defence::Status, Defence::Early,
                                        Defence::XFetch, Defence::Updater, Defence::Classic};

struct LaneSpec {
    /// "wait", or "wait+jitter"
    static Result<LaneSpec> named(const QString& name);

    [[nodiscard]] QString name() const;
    [[nodiscard]] QString title() const;
    bool operator==(const LaneSpec&) const = default;

    Defence defence = Defence::None;
    bool jitter = false; ///< Each TTL is shortened by up to half.
};

enum class Trouble { Expire, Kill, Stall, FailOrigin, StopServer };
inline constexpr std::array allTroubles{Trouble::Expire, Trouble::Kill, Trouble::Stall, Trouble::FailOrigin,
                                        Trouble::StopServer};

/// For scripts and CSV: "kill", "stop-server" and so on.
QString nameOf(Trouble trouble);
/// For the charts: "killed"
QString captionOf(Trouble trouble);

struct ScheduledTrouble {

    bool operator==(const ScheduledTrouble&) const = default;

    Millis at;
    Trouble trouble;
};

/// One experiment. It names no server, so it cannot be aimed at one.
struct Setup {
    static constexpr std::size_t mostLanes = 4;

    [[nodiscard]] Result<void> check() const;
    /// Its backend and every knob, in a sentence.
    [[nodiscard]] QString text() const;
    /// The keys start with this much of their TTL, so that even a short run sees them expire.
    [[nodiscard]] Millis firstExpiry() const { return std::min(ttl, std::max(duration / 3, 2 * originTime)); }
    /// An updater rebuilds as many keys at once as the origin can take.
    [[nodiscard]] int updaterThreads() const { return std::min(keys, capacity); }
    bool operator==(const Setup&) const = default;

    ServerKind backend = ServerKind::Redis;
    std::vector<LaneSpec> lanes{{Defence::None}, {Defence::Wait}, {Defence::Early}};
    int clients = 200; ///< In each lane.
    int rate = 2;      ///< Requests a second from each client.
    Millis originTime = 800ms;
    int capacity = 20;
    Millis timeout = 10s; ///< Of an origin call, and of a wait for another's rebuild.
    Millis ttl = 6s;
    Millis refreshAt = 3s;
    Millis lease = 3s;
    int keys = 1;
    Millis duration = 24s;
    std::uint32_t seed = 1;
    std::vector<ScheduledTrouble> script{};
};

/// One of a setup's numbers, for sliders, options and lessons alike. A duration counts in milliseconds.
struct Knob {
    [[nodiscard]] bool isDuration() const { return member.index() == 1; }
    [[nodiscard]] qint64 of(const Setup& setup) const;
    /// A shorter TTL takes the refresh window and the lease down with it.
    void set(Setup& setup, qint64 value) const;
    [[nodiscard]] QString text(qint64 value) const;
    /// Fails outside its range.
    [[nodiscard]] Result<qint64> parse(const QString& typed) const;

    QString name;
    QString title;
    std::variant<int Setup::*, Millis Setup::*> member;
    qint64 least;
    qint64 most;
};

std::span<const Knob> allKnobs();

Result<ServerKind> backendNamed(const QString& name);
QString titleOf(ServerKind backend);
/// "5s kill, 12s expire"
Result<std::vector<ScheduledTrouble>> scriptOf(const QString& text);
/// Separated by commas.
Result<std::vector<LaneSpec>> lanesNamed(const QString& names);

} // namespace herdlock::ops::lab
