#pragma once

#include "base/files/database.h"
#include "herdlock/store/url.h"

namespace herdlock::ops {

/// Names a cache by where it is, its database and its prefix, however its URL is spelt. It is itself a URL,
/// without the user, the timeout, TLS or any other setting that only says how to connect.
QString cacheIdOf(const Url& url);

/// Whether a key that is written over `one` can be a key that `other` covers.
bool reachesKeysOf(const Url& one, const Url& other);

/// Replaces the URLs in the column `server` of this table by their ids. Of two rows that then have one key, the
/// one called `other` stays if the SQL condition `otherWins` holds.
Result<void> migrateToCacheIds(const Database::Transaction& transaction, const QString& table,
                               const QString& otherWins);

} // namespace herdlock::ops
