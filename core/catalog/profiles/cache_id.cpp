#include "catalog/profiles/cache_id.h"

#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

std::vector<Endpoint> placesOf(const Url& url) {
    std::vector<Endpoint> places;
    for (const Endpoint& endpoint : url.endpoints) {
        const bool isSocket = endpoint.port == 0;
        const std::string host = isSocket ? endpoint.host : lowerCase(endpoint.host);
        places.push_back({host == "localhost" ? "127.0.0.1" : host, endpoint.port});
    }
    std::ranges::sort(places, {}, &Endpoint::name);
    return places;
}

} // namespace

QString cacheIdOf(const Url& url) {
    const Url place{.kind = url.kind,
                    .endpoints = placesOf(url),
                    .database = url.database,
                    .prefix = url.prefix,
                    .sentinel = {.group = url.sentinel.group}};
    return QString::fromStdString(place.text());
}

bool mayShareKeys(const Url& one, const Url& other) {
    const std::vector<Endpoint> ours = placesOf(one);
    const bool shareAPlace = std::ranges::find_first_of(ours, placesOf(other)) != ours.end();
    return one.kind == other.kind && shareAPlace && one.sentinel.group == other.sentinel.group &&
           one.database == other.database &&
           (one.prefix.starts_with(other.prefix) || other.prefix.starts_with(one.prefix));
}

Result<void> migrateToCacheIds(const Database::Transaction& transaction, const QString& table) {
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
        const auto renamed = transaction.run("UPDATE OR REPLACE " + table + " SET server = ? WHERE server = ?",
                                             {url ? cacheIdOf(*url) : server, server});
        if (!renamed) {
            return failure(renamed);
        }
    }
    return {};
}

} // namespace herdlock::ops
