#include "actions/regenerate/lock_site.h"

#include "actions/regenerate/split_store.h"

namespace herdlock::ops {

LockSite LockSite::of(Session& session, const Builder& builder, const std::string& key,
                      const LockReport* seen) {
    if (seen != nullptr) {
        return {.lock = seen->name, .valueDatabase = seen->valueDatabase};
    }
    const auto& both = builder.locking().convention->databases;
    return {.lock = builder.locking().name.lockOf(key),
            .lockDatabase = both ? session.databases().across(both->values, both->locks) : std::nullopt};
}

Planned<Subject> LockSite::subjectOf(Session& session, const Builder& builder, const std::string& key) const {
    return builder.subjectOf(key).map([&](Subject subject) {
        if (builder.recipe().writer != Writer::LockingApplication) {
            subject.lock = lock;
        }
        if (lockDatabase || valueDatabase) {
            Databases& all = session.databases();
            const auto store = std::make_shared<SplitStore>(subject.lock, all.at(lockDatabase).store,
                                                            all.at(valueDatabase).store);
            subject.scope = std::make_shared<Scope>(std::make_shared<Client>(store, session.clock()),
                                                    builder.resolved(), Observer());
        }
        return subject;
    });
}

} // namespace herdlock::ops
