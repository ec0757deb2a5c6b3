#pragma once

#include "base/text/display.h"
#include "herdlock/guard/client.h"
#include "herdlock/guard/lock_token.h"

#include <thread>

namespace herdlock::ops {

/// A small shop's traffic through the real guard.
class Shop {
public:
    enum class State { Well, WithIncidents };

    /// Starts the traffic, which runs until the shop is destroyed. The incidents are for an operator to repair.
    static Result<std::unique_ptr<Shop>> open(std::shared_ptr<Store> store, State state);

    static constexpr const char* hotItems = "hot_items";
    static constexpr const char* bestsellers = "bestsellers";
    /// The values that the shop caches.
    static std::string product(int id, int price);
    static Value orders();
    /// What a holder leaves behind when it dies 41 minutes into a lease of an hour.
    static LockToken crashedHolder(WallTime now);

    explicit Shop(std::shared_ptr<Store> store) : m_store(std::move(store)) {}
    Shop(const Shop&) = delete;
    Shop& operator=(const Shop&) = delete;
    ~Shop();

private:
    Result<void> plantIncidents();
    void stock(int index);
    void visit(int index, const std::stop_token& stop);
    void browse(const std::stop_token& stop);
    void keepAsking(const std::string& key, Millis ttl, Millis work, const std::stop_token& stop);
    void readUnprotected(const std::stop_token& stop);
    void runLegacyCode(const std::stop_token& stop);

    std::shared_ptr<Store> m_store;
    std::shared_ptr<Clock> m_clock = systemClock();
    std::shared_ptr<Client> m_client = std::make_shared<Client>(m_store, m_clock);
    std::vector<std::jthread> m_customers;
};

} // namespace herdlock::ops
