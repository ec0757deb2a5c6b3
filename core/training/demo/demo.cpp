#include "training/demo/demo.h"

#include "herdlock/backend.h"
#include "monitor/queries/convention_draft.h"

namespace herdlock::ops {

Result<std::shared_ptr<Demo>> Demo::start() {
    auto demo = std::make_shared<Demo>();
    return demo->openSite(ServerKind::Redis)
        .and_then([&] { return demo->openSite(ServerKind::Memcached); })
        .and_then([&] { return demo->openOffice(); })
        .map([&] { return demo; });
}

Result<void> Demo::openSite(ServerKind kind) {
    const Arguments options =
        kind == ServerKind::Redis ? Arguments{"--notify-keyspace-events", "K$gx"} : Arguments();
    return PrivateServer::start(kind, options).and_then([this](std::unique_ptr<PrivateServer> server) {
        return Backend::open(server->url()).and_then([&](const Backend& backend) {
            return Shop::open(backend.store).map([&](std::unique_ptr<Shop> shop) {
                m_sites.push_back({std::move(server), backend.store, std::move(shop)});
            });
        });
    });
}

Result<void> Demo::openOffice() {
    return BackOffice::open(home().data, {m_sites.front().store, m_sites.back().store})
        .and_then([this](std::unique_ptr<BackOffice> office) {
            m_office = std::move(office);
            Result<void> saved;
            for (const Recipe& recipe : m_office->recipes()) {
                saved = saved.and_then([&] { return RecipeBook(home().recipes()).add(recipe); });
            }
            return saved.and_then([this] {
                const ConventionDraft comments{.kind = LockKind::Rebuild, .pattern = "lock:comments:{id}"};
                return ConventionBook(home().conventions()).add("comments", comments.fields());
            });
        });
}

std::vector<Profile> Demo::profiles() const {
    std::vector<Profile> profiles;
    profiles.reserve(m_sites.size());
    for (const Site& site : m_sites) {
        const Url& url = site.server->url();
        profiles.push_back(
            {.name = url.kind == ServerKind::Redis ? QObject::tr("Demo Redis") : QObject::tr("Demo memcached"),
             .url = url});
    }
    return profiles;
}

} // namespace herdlock::ops
