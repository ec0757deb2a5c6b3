#include "monitor/queries/selected_keys.h"

#include "herdlock/store/text.h"
#include "monitor/queries/key_scan.h"

namespace herdlock::ops {

Result<std::vector<std::string>> listSelection(const Session& session, const KeySelection& selection,
                                               std::size_t limit, const std::stop_token& stop) {
    const LockNames names = session.lockNames();
    const std::string family = selection.classifier ? selection.classifier->nameOf(selection.family) : "";
    const KeyScan scan{
        .glob = globLiteral(family.substr(0, family.find('*'))) + "*",
        .detail = Detail::Expiry,
        .limit = static_cast<RowId>(limit),
        .admits = [&](const KeyRow& row) { return selection.admits(row) && !names.mayBeLock(row.name); }};
    return listKeys(session.inspector(), *session.clock(), scan, stop)
        .and_then([](const KeyListing& listing) -> Result<std::vector<std::string>> {
            if (const auto gap = gapIn(listing.summary)) {
                return tl::unexpected(*gap);
            }
            std::vector<std::string> keys;
            keys.reserve(listing.table.size());
            for (RowId id = 0; id < listing.table.size(); ++id) {
                keys.emplace_back(listing.table.name(id));
            }
            return keys;
        });
}

} // namespace herdlock::ops
