#include "training/lab/recorded_store.h"

#include "herdlock/guard/lock_name.h"
#include "herdlock/guard/lock_token.h"
#include "herdlock/store/text.h"

namespace herdlock::ops::lab {
namespace {

bool isLock(std::string_view name) {
    return LockName().keyOf(name).has_value();
}

} // namespace

std::string keyNumbered(int number) {
    return "item:" + std::to_string(number);
}

void RecordedStore::note(std::string_view name, Step::Kind kind, Ttl lasts) {
    m_recording.note(m_client, parseNumber<int>(name.substr(name.rfind(':') + 1)).value_or(0), kind, lasts);
}

Result<std::optional<Entry>> RecordedStore::read(std::string_view key) {
    auto entry = RelayStore::read(key);
    if (!isLock(key) && entry) {
        note(key, *entry ? Step::Kind::Hit : Step::Kind::Miss);
    } else if (!isLock(key)) {
        note(key, Step::Kind::CacheDown);
    }
    return entry;
}

Result<void> RecordedStore::set(std::string_view key, const Write& write) {
    return RelayStore::set(key, write).map([&] { note(key, Step::Kind::Stored, write.ttl); });
}

Result<bool> RecordedStore::add(std::string_view key, const Write& write) {
    return RelayStore::add(key, write).map([&](bool added) {
        if (isLock(key)) {
            note(key, added ? Step::Kind::LockTaken : Step::Kind::LockRefused, write.ttl);
        } else if (added) {
            note(key, Step::Kind::Stored, write.ttl);
        }
        return added;
    });
}

Result<bool> RecordedStore::replaceIf(std::string_view key, const Revision& expected, const Write& write) {
    return RelayStore::replaceIf(key, expected, write).map([&](bool replaced) {
        if (isLock(key) && replaced) {
            const auto token = LockToken::parse(write.value.bytes);
            note(key,
                 token && token->state == LockToken::State::Failed ? Step::Kind::BacksOff
                                                                   : Step::Kind::LockRenewed,
                 write.ttl);
        } else if (isLock(key)) {
            note(key, Step::Kind::Fenced);
        } else if (replaced) {
            note(key, Step::Kind::Stored, write.ttl);
        }
        return replaced;
    });
}

Result<bool> RecordedStore::removeIf(std::string_view key, const Revision& expected) {
    return RelayStore::removeIf(key, expected).map([&](bool removed) {
        if (removed && isLock(key)) {
            note(key, Step::Kind::LockReleased);
        }
        return removed;
    });
}

Result<bool> RecordedStore::remove(std::string_view key) {
    return RelayStore::remove(key).map([&](bool removed) {
        if (removed && isLock(key)) {
            note(key, Step::Kind::LockReleased);
        }
        return removed;
    });
}

Result<OneStep> RecordedStore::publish(std::string_view lock, std::string_view token, std::string_view key,
                                       const Write& write) {
    return RelayStore::publish(lock, token, key, write).map([&](OneStep done) {
        if (done == OneStep::Stored) {
            note(key, Step::Kind::Stored, write.ttl);
            note(lock, Step::Kind::LockReleased);
        } else if (done == OneStep::Fenced) {
            note(lock, Step::Kind::Fenced);
        }
        return done;
    });
}

std::unique_ptr<Listener> RecordedStore::listen(std::string_view lock) {
    note(lock, Step::Kind::Waits);
    return RelayStore::listen(lock);
}

} // namespace herdlock::ops::lab
