#include "training/lab/setup.h"

namespace herdlock::ops::lab {
namespace {

constexpr std::array<const char*, allDefences.size()> defenceNames{"none",   "wait",    "status", "early",
                                                                   "xfetch", "updater", "classic"};

tl::unexpected<Error> wrongSetup(const QString& cause) {
    return failure(ErrorCode::InvalidArgument, cause);
}

} // namespace

Result<LaneSpec> LaneSpec::named(const QString& name) {
    for (const Defence defence : allDefences) {
        for (const LaneSpec spec : {LaneSpec{defence, false}, LaneSpec{defence, true}}) {
            if (spec.name() == name.trimmed().toLower()) {
                return spec;
            }
        }
    }
    return wrongSetup(
        QObject::tr("'%1' is not a strategy: use none, wait, status, early, xfetch, updater or classic.")
            .arg(displayText(name.trimmed().toStdString())));
}

QString LaneSpec::name() const {
    return defenceNames.at(static_cast<std::size_t>(defence)) + QString(jitter ? "+jitter" : "");
}

QString LaneSpec::title() const {
    const std::array titles{QObject::tr("No protection"),
                            QObject::tr("Lock and wait"),
                            QObject::tr("Status codes"),
                            QObject::tr("Early refresh"),
                            QString("XFetch"),
                            QObject::tr("Updater"),
                            QObject::tr("Classic lock")};
    const QString& title = titles.at(static_cast<std::size_t>(defence));
    return jitter ? QObject::tr("%1, with jitter").arg(title) : title;
}

QString nameOf(Trouble trouble) {
    constexpr std::array names{"expire", "kill", "stall", "fail-origin", "stop-server"};
    return names.at(static_cast<std::size_t>(trouble));
}

QString captionOf(Trouble trouble) {
    const std::array captions{QObject::tr("expired"), QObject::tr("killed"), QObject::tr("stalled"),
                              QObject::tr("origin fails"), QObject::tr("no cache")};
    return captions.at(static_cast<std::size_t>(trouble));
}

Result<std::vector<ScheduledTrouble>> scriptOf(const QString& text) {
    std::vector<ScheduledTrouble> script;
    for (const QString& cue : text.toLower().split(',')) {
        const QStringList words = cue.simplified().split(' ');
        const auto at = parseDuration(words.front().toStdString());
        const auto* trouble =
            std::ranges::find(allTroubles, words.back(), [](Trouble each) { return nameOf(each); });
        if (words.size() != 2 || !at || trouble == allTroubles.end()) {
            return wrongSetup(QObject::tr(
                "Trouble is a time and one of expire, kill, stall, fail-origin or stop-server, as in '5s kill'."));
        }
        script.push_back({*at, *trouble});
    }
    return script;
}

QString Setup::text() const {
    QStringList parts;
    for (const Knob& knob : allKnobs()) {
        parts += knob.title + ": " + knob.text(knob.of(*this));
    }
    return QObject::tr("On a private %1; the origin is a model of a database. %2.")
               .arg(titleOf(backend), parts.join("; ")) +
           (backend == ServerKind::Memcached
                ? " " + QObject::tr("On memcached, Herdlock's own lease is at least 3 s.")
                : "");
}

Result<void> Setup::check() const {
    if (lanes.empty() || lanes.size() > mostLanes) {
        return wrongSetup(QObject::tr("The lab runs one to %1 strategies side by side.").arg(mostLanes));
    }
    if (refreshAt >= ttl || lease >= ttl) {
        return wrongSetup(QObject::tr("The refresh window and the lease must be shorter than the TTL (%1).")
                              .arg(displayText(ttl)));
    }
    if (std::ranges::any_of(script, [this](const ScheduledTrouble& cue) { return cue.at >= duration; })) {
        return wrongSetup(
            QObject::tr("Trouble must come before the end of the run (%1).").arg(displayText(duration)));
    }
    return {};
}

qint64 Knob::of(const Setup& setup) const {
    return isDuration() ? (setup.*std::get<1>(member)).count() : setup.*std::get<0>(member);
}

void Knob::set(Setup& setup, qint64 value) const {
    if (!isDuration()) {
        setup.*std::get<0>(member) = static_cast<int>(value);
        return;
    }
    setup.*std::get<1>(member) = Millis(value);
    for (Millis* part : {&setup.refreshAt, &setup.lease}) {
        if (std::get<1>(member) == &Setup::ttl && *part >= setup.ttl) {
            *part = setup.ttl / 2;
        }
    }
}

QString Knob::text(qint64 value) const {
    if (!isDuration()) {
        return QString("%L1").arg(value);
    }
    return value < 1000 ? QObject::tr("%1 ms").arg(value)
                        : QObject::tr("%L1 s").arg(static_cast<double>(value) / 1000);
}

Result<qint64> Knob::parse(const QString& typed) const {
    auto value = isDuration()
                     ? parseDuration(typed.toStdString()).map([](Millis time) { return qint64{time.count()}; })
                     : typed.toLongLong();
    if (value && (*value < least || *value > most)) {
        return wrongSetup(
            QObject::tr("%1 must be a number from %2 to %3.").arg(title, text(least), text(most)));
    }
    return value;
}

std::span<const Knob> allKnobs() {
    // The TTL comes before those that it bounds.
    static const std::array<Knob, 10> knobs{
        {{"clients", QObject::tr("Clients"), &Setup::clients, 1, 500},
         {"rate", QObject::tr("Requests a second, each"), &Setup::rate, 1, 20},
         {"origin_time", QObject::tr("Origin time"), &Setup::originTime, 1, 30'000},
         {"capacity", QObject::tr("Origin capacity"), &Setup::capacity, 1, 500},
         {"ttl", QObject::tr("TTL"), &Setup::ttl, 100, 600'000},
         {"refresh_at", QObject::tr("Refresh window"), &Setup::refreshAt, 50, 300'000},
         {"lease", QObject::tr("Lease"), &Setup::lease, 50, 60'000},
         {"timeout", QObject::tr("Timeout"), &Setup::timeout, 100, 60'000},
         {"keys", QObject::tr("Keys"), &Setup::keys, 1, 500},
         {"duration", QObject::tr("Length of the run"), &Setup::duration, 100, 600'000}}};
    return knobs;
}

Result<ServerKind> backendNamed(const QString& name) {
    for (const ServerKind kind : {ServerKind::Redis, ServerKind::Memcached}) {
        if (name.compare(titleOf(kind), Qt::CaseInsensitive) == 0) {
            return kind;
        }
    }
    return wrongSetup(QObject::tr("The backend is redis or memcached."));
}

QString titleOf(ServerKind backend) {
    return backend == ServerKind::Redis ? "Redis" : "memcached";
}

Result<std::vector<LaneSpec>> lanesNamed(const QString& names) {
    std::vector<LaneSpec> lanes;
    for (const QString& name : names.split(',')) {
        const auto spec = LaneSpec::named(name);
        if (!spec) {
            return failure(spec);
        }
        lanes.push_back(*spec);
    }
    return lanes;
}

} // namespace herdlock::ops::lab
