#include "catalog/profiles/cache_id.h"

#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

Endpoint normalised(const Endpoint& endpoint) {
    const bool isSocket = endpoint.port == 0;
    const std::string host = isSocket ? endpoint.host : lowerCase(endpoint.host);
    return {host == "localhost" ? "127.0.0.1" : host, endpoint.port};
}

bool isOnItsOwnMachine(const Endpoint& place) {
    return place.host.starts_with("127.") || place.host == "::1";
}

/// Any machine's Redis may call itself 127.0.0.1, so only the address map or the bastion tells them apart.
std::vector<Endpoint> placesOf(const Url& url) {
    std::vector<Endpoint> places;
    for (const Endpoint& endpoint : url.endpoints) {
        const Endpoint named = normalised(endpoint);
        places.push_back(isOnItsOwnMachine(named) ? normalised(url.addressOf(endpoint)) : named);
    }
    std::ranges::sort(places, {}, &Endpoint::name);
    return places;
}

std::vector<Endpoint> namesAndAddressesOf(const Url& url) {
    std::vector<Endpoint> all = placesOf(url);
    std::ranges::transform(url.addressMap, std::back_inserter(all),
                           [](const AddressMapping& mapping) { return normalised(mapping.via); });
    for (Endpoint& place : all) {
        if (url.ssh && (isOnItsOwnMachine(place) || place.port == 0)) {
            place.host = normalised({url.ssh->host, 22}).host + (place.port == 0 ? place.host : "");
        }
    }
    return all;
}

} // namespace

QString cacheIdOf(const Url& url) {
    // Staging and production may both call their cache `redis`, each behind a bastion of its own.
    const auto bastion =
        url.ssh ? std::optional(Bastion{.host = lowerCase(url.ssh->host),
                                        .port = url.ssh->port == 22 ? std::nullopt : url.ssh->port})
                : std::nullopt;
    const Url place{.kind = url.kind,
                    .endpoints = placesOf(url),
                    .database = url.database,
                    .prefix = url.prefix,
                    .sentinel = {.group = url.sentinel.group},
                    .ssh = bastion};
    return QString::fromStdString(place.text());
}

bool reachesKeysOf(const Url& one, const Url& other) {
    const std::vector<Endpoint> ours = namesAndAddressesOf(one);
    const bool shareAPlace = std::ranges::find_first_of(ours, namesAndAddressesOf(other)) != ours.end();
    return one.kind == other.kind && shareAPlace && one.sentinel.group == other.sentinel.group &&
           (other.coversEveryDatabase() || one.database == other.database) &&
           (one.prefix.starts_with(other.prefix) || other.prefix.starts_with(one.prefix));
}

Result<void> migrateToCacheIds(const Database::Transaction& transaction, const QString& table,
                               const QString& otherWins) {
    auto rows = transaction.run("SELECT DISTINCT server FROM " + table);
    if (!rows) {
        return failure(rows);
    }
    QStringList servers;
    while (rows->next()) {
        servers += rows->value(0).toString();
    }
    for (const QString& server : servers) {
        const auto url = Url::parse(server.toStdString());
        const QString id = url ? cacheIdOf(*url) : server;
        if (id == server) {
            continue;
        }
        const auto renamed =
            transaction
                .run(
                    QString(
                        "DELETE FROM %1 WHERE server = ? AND EXISTS (SELECT 1 FROM %1 AS other WHERE other.server = ? AND %2)")
                        .arg(table, otherWins),
                    {server, id})
                .and_then([&](const QSqlQuery&) {
                    return transaction.run("UPDATE OR REPLACE " + table + " SET server = ? WHERE server = ?",
                                           {id, server});
                });
        if (!renamed) {
            return failure(renamed);
        }
    }
    return {};
}

} // namespace herdlock::ops
