#include "monitor/engine/node_event_store.h"

#include <nlohmann/json.hpp>

// NOLINTBEGIN(readability-identifier-naming): the JSON library calls these by name.
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& stored, const std::optional<T>& value) { stored = value ? json(*value) : json(); }
    static void from_json(const json& stored, std::optional<T>& value) {
        value = stored.is_null() ? std::nullopt : std::optional(stored.get<T>());
    }
};

template <>
struct nlohmann::adl_serializer<std::chrono::seconds> {
    static void to_json(json& stored, std::chrono::seconds time) { stored = time.count(); }
    static void from_json(const json& stored, std::chrono::seconds& time) {
        time = std::chrono::seconds(stored.get<std::int64_t>());
    }
};

template <>
struct nlohmann::adl_serializer<herdlock::WallTime> {
    static void to_json(json& stored, herdlock::WallTime time) { stored = time.time_since_epoch().count(); }
    static void from_json(const json& stored, herdlock::WallTime& time) {
        time = herdlock::WallTime(herdlock::Millis(stored.get<std::int64_t>()));
    }
};

// These names are the file's format.
namespace herdlock {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lifetime, refusedClients, refusedWrites, flushes, itemsStored)
} // namespace herdlock

namespace herdlock::ops {

NLOHMANN_JSON_SERIALIZE_ENUM(KeyLoss::Cause, {{KeyLoss::Cause::Unknown, "unknown"},
                                              {KeyLoss::Cause::Restart, "restart"},
                                              {KeyLoss::Cause::Flush, "flush"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(KeyLoss, cause, before, now, from, until, itemsStored, occasion)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refused, count, from, until)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeEvents::Reading, at, life, uptime, keys, lifetime, expiredOrEvicted,
                                   replicas)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeEvents::MemoryUse, at, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NodeChange, lastRead, noticed, life, replaced, isAnotherServer, keysBefore,
                                   keysAfter, emptiedDatabases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NodeEvents, last, change, losses, refusedClients, refusedWrites,
                                                lostReplicas, memory)
// NOLINTEND(readability-identifier-naming)

NodeEventStore::NodeEventStore(const QString& path, QString cacheId)
    : m_database(
          path,
          {"CREATE TABLE nodes (server TEXT, node TEXT, read_ms INTEGER, events TEXT, PRIMARY KEY (server, node))"}),
      m_cacheId(std::move(cacheId)) {}

Result<std::map<QString, NodeEvents>> NodeEventStore::load() const {
    std::map<QString, NodeEvents> nodes;
    const auto collect = [&](QSqlQuery query) -> Result<void> {
        try {
            while (query.next()) {
                nodes[query.value(0).toString()] =
                    nlohmann::json::parse(query.value(1).toString().toStdString()).get<NodeEvents>();
            }
        } catch (const nlohmann::json::exception& error) {
            return failure(ErrorCode::LocalFault, std::string(error.what()));
        }
        return {};
    };
    return m_database
        .read([&](const Database::Transaction& transaction) {
            return transaction.run("SELECT node, events FROM nodes WHERE server = ?", {m_cacheId})
                .and_then(collect);
        })
        .map([&] { return std::move(nodes); });
}

Result<void> NodeEventStore::save(const std::vector<NodeHealth>& nodes) const {
    const auto isRead = [](const NodeHealth& node) { return node.events.last.has_value(); };
    if (std::ranges::none_of(nodes, isRead)) {
        return {};
    }
    return m_database.write([&](const Database::Transaction& transaction) {
        Result<void> going;
        const auto run = [&](const QString& statement, const QVariantList& values) {
            going =
                going.and_then([&] { return transaction.run(statement, values).map([](const QSqlQuery&) {}); });
        };
        QStringList names;
        std::ranges::transform(nodes, std::back_inserter(names), &NodeHealth::name);
        // Or a later run would take a node that is added for the successor of one that has long gone.
        run("DELETE FROM nodes WHERE server = ? AND instr(?, char(10) || node || char(10)) = 0",
            {m_cacheId, '\n' + names.join('\n') + '\n'});
        for (const NodeHealth& node : nodes) {
            if (const auto& last = node.events.last) {
                const auto millis = [&](Millis ago) {
                    return qint64{(last->at - ago).time_since_epoch().count()};
                };
                const std::string events =
                    nlohmann::json(node.events).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
                run("REPLACE INTO nodes VALUES (?, ?, ?, ?)",
                    {m_cacheId, node.name, millis(0s), QString::fromStdString(events)});
                run("DELETE FROM nodes WHERE read_ms < ?", {millis(48h)});
            }
        }
        return going;
    });
}

} // namespace herdlock::ops
