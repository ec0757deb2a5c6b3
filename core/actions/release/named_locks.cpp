#include "actions/release/named_locks.h"

#include "monitor/engine/paced_task.h"

namespace herdlock::ops {
namespace {

void takeReading(NamedLock& lock, const LockReader::Reading& reading, const LockNames& names) {
    const bool isFirst = lock.seen->name.empty();
    lock.seen = lockIn(reading, names, lock.name).and_then([&](const LockReport& now) {
        return (isFirst ? Planned<void>() : checkSameInstance(*lock.seen, now)).map([&] { return now; });
    });
}

/// All at once, so that they can share connections. False once there is no point in looking again.
bool lookAgain(Session& session, std::vector<NamedLock>& all) {
    std::vector<NamedLock*> open;
    std::vector<std::string> names;
    for (NamedLock& each : all) {
        // One that cannot be watched would pass for another at each look.
        if (each.seen && (each.seen->name.empty() || each.seen->evidence.unchanged)) {
            names.push_back(open.emplace_back(&each)->name);
        }
    }
    const LockNames lockNames = session.lockNames();
    for (std::size_t i = 0; const auto& reading : session.locks().look(names)) {
        takeReading(*open[i++], reading, lockNames);
    }
    return std::ranges::any_of(
        open, [](const NamedLock* each) { return each->seen && each->seen->evidence.unchanged; });
}

} // namespace

std::vector<std::uint32_t> databasesInUse(Session& session) {
    std::vector<std::uint32_t> numbers;
    // If the server is down, the look at the lock says so.
    const auto server =
        session.profile().url.coversEveryDatabase() ? session.inspector().describe() : ServerInfo();
    if (const auto keys = server ? server->keysByDatabase() : std::nullopt) {
        std::ranges::transform(*keys, std::back_inserter(numbers), [](const auto& each) { return each.first; });
    }
    return numbers;
}

Holding databasesHolding(Session& session, const std::vector<std::uint32_t>& databases,
                         const std::string& name) {
    Holding holding;
    for (const std::uint32_t database : databases) {
        const Session& there = session.inDatabase(database);
        const auto facts = there.unmasked(name).and_then(
            [&](const std::string& key) { return there.inspector().facts({&key, 1}, Detail::Expiry).front(); });
        if (facts && *facts) {
            holding.databases.push_back(database);
        } else if (!facts) {
            holding.gap = facts.error();
        }
        if (&there != &session) {
            there.inspector().closeIdleConnections();
        }
    }
    return holding;
}

QString Holding::text() const {
    QStringList numbers;
    std::ranges::transform(databases, std::back_inserter(numbers),
                           [](std::uint32_t each) { return QString::number(each); });
    return (numbers.size() == 1 ? QObject::tr("database %1") : QObject::tr("the databases %1"))
        .arg(numbers.join(", "));
}

Planned<std::uint32_t> databaseOfLock(Session& session, const std::vector<std::uint32_t>& databases,
                                      const std::string& name) {
    if (databases == std::vector{session.database()}) {
        return session.database();
    }
    const Holding holding = databasesHolding(session, databases, name);
    // A database that this user may not enter cannot be the one that is meant, if another has the name.
    if (holding.gap && (holding.databases.empty() || holding.gap->code != ErrorCode::Forbidden)) {
        return tl::unexpected(Outcome::of(*holding.gap));
    }
    if (holding.databases.size() > 1) {
        return refusal(Outcome::Kind::Invalid, QObject::tr("%1 is in %2. Say which with --database N.")
                                                   .arg(session.masks().displayText(name), holding.text()));
    }
    return holding.databases.empty() ? session.database() : holding.databases.front();
}

std::vector<NamedLock> observeLocks(Session& session, const std::vector<std::string>& names, Millis time) {
    std::vector<NamedLock> locks;
    const auto writable = checkWritable(session, Change::Removal);
    for (std::set<std::string> met; const std::string& given : names) {
        if (met.insert(given).second) {
            const auto name = writable.and_then([&] { return session.unmasked(given).map_error(Outcome::of); });
            locks.push_back({name ? *name : given, name.map([](const std::string&) { return LockReport(); })});
        }
    }
    repeatFor(session, time, [&] { return lookAgain(session, locks); });
    return locks;
}

} // namespace herdlock::ops
