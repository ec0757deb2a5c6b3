#include "monitor/engine/watching.h"

namespace herdlock::ops {

std::vector<WatchedKey> lookAtWatched(Session& session, const std::vector<std::string>& keys) {
    const auto facts = session.inspector().facts(keys, Detail::Full);
    const Instant now = session.clock()->now();
    std::vector<WatchedKey> watched;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const auto row = facts[i].map([&](const std::optional<KeyFacts>& present) {
            return present ? std::optional(KeyRow::of({}, *present, now)) : std::nullopt;
        });
        const auto lock = row ? session.locks().lookGuarding(keys[i]) : Lookup<LockReport>();
        watched.push_back(lock ? WatchedKey{keys[i], row, *lock} : WatchedKey{keys[i], row, {}, lock.error()});
    }
    return watched;
}

Result<void> startWatching(const Session& session, const std::string& key) {
    if (const Masks masks = session.masks(); masks.hides(key) || masks.globBehind(key)) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 cannot be watched: the list is a file, and a session id must not be kept in one.")
                .arg(masks.displayText(key)));
    }
    return session.client()->store->checkKey(key).and_then([&] { return session.watchList().add(key); });
}

} // namespace herdlock::ops
