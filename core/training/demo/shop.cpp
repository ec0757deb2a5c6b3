#include "training/demo/shop.h"

#include "herdlock/guard/lock_name.h"

#include <QByteArray>

namespace herdlock::ops {
namespace {

constexpr const char* stuckPrice = "price:eu:4411";

struct Page {
    const char* key;
    Millis ttl;
    Millis work;
};

// Slow to build and quick to expire, so that their locks are seen coming and going.
constexpr auto slowPages = std::to_array<Page>({{"home:banner", 9s, 2s},
                                                {"report:daily", 30s, 14s},
                                                {"search:top", 12s, 5s},
                                                {"friends:88213", 15s, 4s},
                                                {"feed:global", 20s, 8s},
                                                {Shop::hotItems, 600s, 1s},
                                                {stuckPrice, 600s, 1s}});

struct Item {
    std::string key;
    Value value;
    Millis ttl;
};

constexpr int catalogueSize = 3000;
constexpr int unprotectedVisitors = 24;

Item catalogueItem(int index) {
    const std::string id = std::to_string(1000 + (index / 10));
    switch (index % 10) {
    case 0:
        return {"customer:" + id + ":banner", "<h2>Welcome back</h2>\n<p>Scarves are 20% off today.</p>\n",
                30min};
    case 1:
        return {"customer:" + id + ":cart", R"(a:2:{s:5:"items";i:3;s:5:"total";d:74.5;})", 3min};
    case 2:
        return {"stock:" + id, std::to_string(index % 97), 4min};
    case 3:
        return {"customer:" + id + ":orders", Shop::orders(), 24h};
    default:
        return {"product:" + std::to_string(1000 + index), Shop::product(1000 + index, 10 + (index % 80)),
                10min};
    }
}

} // namespace

Result<std::unique_ptr<Shop>> Shop::open(std::shared_ptr<Store> store, State state) {
    auto shop = std::make_unique<Shop>(std::move(store));
    return (state == State::Well ? Result<void>() : shop->plantIncidents()).map([&] {
        // Before any window looks, or the rush would dwarf all else in its charts.
        for (int index = 0; index < catalogueSize; ++index) {
            shop->stock(index);
        }
        const auto employ = [&](auto work) {
            shop->m_customers.emplace_back(std::bind_front(work, shop.get()));
        };
        employ(&Shop::browse);
        employ(&Shop::runLegacyCode);
        for (int visitor = 0; state == State::WithIncidents && visitor < unprotectedVisitors; ++visitor) {
            employ(&Shop::readUnprotected);
        }
        for (const Page& page : slowPages) {
            employ([page](Shop* self, const std::stop_token& stop) {
                self->keepAsking(page.key, page.ttl, page.work, stop);
            });
        }
        return std::move(shop);
    });
}

Shop::~Shop() {
    // All are told before any is waited for.
    std::ranges::for_each(m_customers, &std::jthread::request_stop);
}

std::string Shop::product(int id, int price) {
    return R"({"id":)" + std::to_string(id) + R"(,"name":"Wool scarf","price":)" + std::to_string(price) +
           R"(.95,"tags":["winter","gift"],"in_stock":true})";
}

Value Shop::orders() {
    // Without its first four bytes, what Qt compresses is plain zlib.
    return qCompress(QByteArray("order 1004, paid, sent\n").repeated(40)).mid(4).toStdString();
}

LockToken Shop::crashedHolder(WallTime now) {
    LockToken crashed = LockToken::issue(now - 41min, 1h);
    crashed.host = "web-07";
    crashed.pid = 2210;
    return crashed;
}

Result<void> Shop::plantIncidents() {
    const LockToken crashed = crashedHolder(m_clock->wallNow());
    const LockName name;
    // What the classic SETNX leaves when its process dies before the EXPIRE.
    return m_store->set(name.lockOf(hotItems), {std::string("1"), std::nullopt})
        .and_then([&] { return m_store->set(name.lockOf(stuckPrice), {crashed.text(), 19min}); })
        .and_then([&] {
            return m_store->set(stuckPrice, {std::string(R"({"region":"eu","id":"4411","price":29.95})"), 90s});
        })
        .and_then([&] {
            // What an import leaves that gives every key the same TTL.
            Result<void> imported;
            for (int id = 1; id <= 600 && imported; ++id) {
                imported = m_store->set("offer:" + std::to_string(id), {product(id, 9), 25min});
            }
            return imported;
        })
        .and_then([&] {
            // Accounts that are locked out for a day. They only look like locks.
            Result<void> lockedOut;
            for (int user = 7001; user <= 7040 && lockedOut; ++user) {
                lockedOut = m_store->set("lock:user:" + std::to_string(user), {std::string("1"), 24h});
            }
            return lockedOut;
        });
}

void Shop::browse(const std::stop_token& stop) {
    while (m_clock->sleepFor(20ms, stop)) {
        visit(static_cast<int>(m_clock->chance() * catalogueSize), stop);
    }
}

void Shop::stock(int index) {
    const Item item = catalogueItem(index);
    std::ignore = m_store->set(
        item.key, {item.value, std::chrono::ceil<Millis>(item.ttl * (1 - 0.8 * m_clock->chance()))});
}

void Shop::visit(int index, const std::stop_token& stop) {
    const Item item = catalogueItem(index);
    std::ignore = Guard(m_client, {.ttl = item.ttl, .jitter = 0.8})
                      .fetch(item.key, [&](const std::stop_token&) { return item.value; }, stop);
}

void Shop::keepAsking(const std::string& key, Millis ttl, Millis work, const std::stop_token& stop) {
    const Guard guard(m_client, {.ttl = ttl, .refreshAt = std::min(work + 2s, ttl / 2)});
    const auto build = [&](const std::stop_token& abandoned) -> Result<Value> {
        if (!m_clock->sleepFor(work, abandoned)) {
            return failure(ErrorCode::Cancelled, QObject::tr("The page was abandoned."));
        }
        return R"({"page":")" + key + R"(","built_by":"shop"})";
    };
    do {
        std::ignore = guard.fetch(key, build, stop);
    } while (m_clock->sleepFor(300ms, stop));
}

// No lock and no early refresh: every visitor who finds it missing asks the origin.
void Shop::readUnprotected(const std::stop_token& stop) {
    while (m_clock->sleepFor(std::chrono::ceil<Millis>(500ms + 500ms * m_clock->chance()), stop)) {
        if (const auto cached = m_store->peek(bestsellers); cached && !*cached && m_clock->sleepFor(1s, stop)) {
            std::ignore = m_store->set(bestsellers, {std::string(R"({"items":[1017,1204,1029]})"), 15s});
        }
    }
}

// The classic recipe, which never deletes its lock.
void Shop::runLegacyCode(const std::stop_token& stop) {
    for (int post = 0; !stop.stop_requested(); post = (post + 1) % 10) {
        const std::string key = "comments:" + std::to_string(1200 + post);
        if (m_store->add(LockName().lockOf(key), {std::string("1"), 20s}).value_or(false) &&
            m_clock->sleepFor(5s, stop)) {
            std::ignore = m_store->set(key, {std::string(R"([{"stars":5,"text":"Warm and soft."}])"), 600s});
        }
        m_clock->sleepFor(4s, stop);
    }
}

} // namespace herdlock::ops
