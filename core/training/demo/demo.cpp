#include "training/demo/demo.h"

#include "herdlock/backend.h"
#include "monitor/queries/convention_draft.h"

namespace herdlock::ops {
namespace {

/// So that there is a second database to pick.
Result<void> fillWithSettings(Store& store) {
    Result<void> filled;
    for (int branch = 1; branch <= 24 && filled; ++branch) {
        filled = store.set("settings:branch:" + std::to_string(branch),
                           {std::string(R"({"opens":9,"closes":18})"), std::nullopt});
    }
    return filled;
}

} // namespace

Result<std::shared_ptr<Demo>> Demo::start() {
    auto demo = std::make_shared<Demo>();
    const QString live = QObject::tr("production");
    return demo->openSite(QObject::tr("Demo Redis"), live, ServerKind::Redis, Shop::State::WithIncidents)
        .and_then([&] {
            return demo->openSite(QObject::tr("Demo memcached"), live, ServerKind::Memcached,
                                  Shop::State::Well);
        })
        .and_then([&] {
            return demo->openSite(QObject::tr("Demo staging"), QObject::tr("staging"), ServerKind::Redis,
                                  Shop::State::Well);
        })
        .and_then([&] { return demo->openOffice(); })
        .map([&] { return demo; });
}

Result<void> Demo::openSite(const QString& name, const QString& group, ServerKind kind, Shop::State state) {
    const Arguments options = kind == ServerKind::Redis
                                  ? Arguments{"--maxmemory", "16mb", "--maxmemory-policy", "allkeys-lru"}
                                  : Arguments();
    return PrivateServer::start(kind, options).and_then([&](std::unique_ptr<PrivateServer> server) {
        const Profile profile{.name = name, .url = server->url(), .group = group, .isMonitored = true};
        return Backend::open(profile.url).and_then([&](const Backend& backend) {
            return (backend.inDatabase ? fillWithSettings(*backend.inDatabase(1).store) : Result<void>())
                .and_then([&] { return Shop::open(backend.store, state); })
                .map([&](std::unique_ptr<Shop> shop) {
                    m_sites.push_back({profile, std::move(server), backend.store, std::move(shop)});
                });
        });
    });
}

Result<void> Demo::openOffice() {
    std::vector<std::shared_ptr<Store>> stores;
    std::ranges::transform(m_sites, std::back_inserter(stores), &Site::store);
    return BackOffice::open(home().data, stores).and_then([this](std::unique_ptr<BackOffice> office) {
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

Home Demo::home() const {
    const auto& server = m_sites.front().server;
    Home home = Home::under(server->directory() + "/home");
    home.owner = server;
    return home;
}

std::vector<Profile> Demo::profiles() const {
    std::vector<Profile> profiles;
    std::ranges::transform(m_sites, std::back_inserter(profiles), &Site::profile);
    return profiles;
}

} // namespace herdlock::ops
