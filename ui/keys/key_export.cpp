#include "ui/keys/key_export.h"

namespace herdlock::ui {
namespace {

QJsonValue millisOf(Ttl ttl) {
    return ttl ? QJsonValue(qint64{ttl->count()}) : QJsonValue();
}

/// The columns are those of `herdlockctl keys --long --json`, and the verdict on the key's lock.
struct KeyCells {
    static QStringList columns() { return {"key", "type", "size", "ttl_ms", "node", "lock"}; }

    QJsonArray operator()(std::string_view key, const std::optional<ops::KeyRow>& row,
                          const ops::LockReport* lock) const {
        const QJsonValue verdict = lock == nullptr ? QJsonValue() : nameOf(lock->verdict());
        if (!row) {
            return {masks.displayText(key), QJsonValue(), QJsonValue(), QJsonValue(), QJsonValue(), verdict};
        }
        return {masks.displayText(key),
                ops::displayText(nameOf(row->type)),
                row->size ? QJsonValue(static_cast<qint64>(*row->size)) : QJsonValue(),
                row->hidesTtl ? QJsonValue("unknown") : millisOf(row->ttlAt(now)),
                QString::fromStdString(nodes.at(row->node)),
                verdict};
    }

    static KeyCells of(const ops::Session& session) {
        return {session.masks(), session.inspector().nodes(), session.clock()->now()};
    }

    ops::Masks masks;
    std::vector<std::string> nodes;
    Instant now;
};

ops::Export familiesOf(const std::shared_ptr<const ops::KeyCensus>& census, const ops::Masks& masks,
                       Instant now) {
    const auto cells = [=](std::size_t index) {
        const ops::Family& family = census->families[index];
        const std::size_t timed = family.expiries.size();
        const auto ttlAt = [&](std::size_t rank) {
            return timed == 0 ? QJsonValue()
                              : millisOf(ops::KeyRow{.expiry = family.expiries[rank]}.ttlAt(now));
        };
        return QJsonArray{masks.displayText(family.name),
                          static_cast<qint64>(family.keys),
                          static_cast<qint64>(family.bytes),
                          static_cast<qint64>(family.keys - timed),
                          ttlAt(0),
                          ttlAt((timed - 1) / 2),
                          ttlAt(timed - 1)};
    };
    return {{"family", "keys", "size", "no_expiry", "min_ttl_ms", "median_ttl_ms", "max_ttl_ms"},
            "family",
            census->families.size(),
            cells};
}

} // namespace

ExportSource exportOf(std::shared_ptr<const KeyView> view, const ops::Session& session,
                      std::shared_ptr<const ops::LockIndex> locks) {
    return [view = std::move(view), locks = std::move(locks),
            cells = KeyCells::of(session)]() -> Result<ops::Export> {
        if (view->census) {
            return familiesOf(view->census, cells.masks, cells.now);
        }
        return ops::Export{KeyCells::columns(), "key", view->order.size(), [=](std::size_t index) {
                               const ops::KeyRow row = view->table.row(view->order[index]);
                               return cells(row.name, row, locks->guarding(row.name));
                           }};
    };
}

ExportSource exportOf(const std::vector<ops::WatchedKey>& watched, const ops::Session& session) {
    return [watched, cells = KeyCells::of(session)]() -> Result<ops::Export> {
        return ops::Export{KeyCells::columns(), "key", watched.size(), [=](std::size_t index) {
                               const auto& [name, row, lock, lockProblem] = watched[index];
                               return cells(name, row.value_or(std::nullopt), lock ? &*lock : nullptr);
                           }};
    };
}

} // namespace herdlock::ui
