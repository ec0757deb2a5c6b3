#pragma once

#include "base/files/home.h"
#include "catalog/profiles/profile.h"
#include "training/demo/back_office.h"
#include "training/demo/shop.h"
#include "training/servers/private_server.h"

namespace herdlock::ops {

/// Three private caches, each serving a shop, with files of their own. The first is ill.
class Demo {
public:
    static Result<std::shared_ptr<Demo>> start();

    [[nodiscard]] std::vector<Profile> profiles() const;
    /// In a server's temporary directory, so that it is cleaned up with it.
    [[nodiscard]] Home home() const;

private:
    struct Site {
        Profile profile;
        std::shared_ptr<PrivateServer> server;
        std::shared_ptr<Store> store;
        std::unique_ptr<Shop> shop;
    };

    Result<void> openSite(const QString& name, const QString& group, ServerKind kind, Shop::State state);
    Result<void> openOffice();

    std::vector<Site> m_sites;
    std::unique_ptr<BackOffice> m_office;
};

} // namespace herdlock::ops
