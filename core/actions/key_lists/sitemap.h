#pragma once

#include "actions/key_lists/key_collector.h"
#include "actions/key_lists/list_loader.h"

namespace herdlock::ops {

/// The URLs of a sitemap, or of all the sitemaps that an index names. Other markup is refused.
Result<void> readSitemap(const QByteArray& content, KeyCollector& keys, ListLoader& loader);

} // namespace herdlock::ops
