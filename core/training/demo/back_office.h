#pragma once

#include "catalog/recipes/recipe.h"
#include "herdlock/store/store.h"
#include "training/demo/local_origin.h"

namespace herdlock::ops {

/// What stands behind the demo's shop: a web service and a database, with a recipe of each kind.
class BackOffice {
public:
    /// Its trigger writes to each of `caches`, as the application would.
    static Result<std::unique_ptr<BackOffice>> open(const QString& directory,
                                                    std::vector<std::shared_ptr<Store>> caches);

    /// They rebuild the shop's keys, those of its incidents included.
    [[nodiscard]] std::vector<Recipe> recipes() const;

private:
    LocalOrigin::Reply answer(const LocalOrigin::Request& request);

    std::vector<std::shared_ptr<Store>> m_caches;
    QString m_database;
    std::atomic<int> m_requests = 0;
    std::unique_ptr<LocalOrigin> m_service;
};

} // namespace herdlock::ops
