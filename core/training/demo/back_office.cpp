#include "training/demo/back_office.h"

#include "base/files/database.h"
#include "herdlock/store/clock.h"
#include "herdlock/store/text.h"
#include "training/demo/shop.h"

#include <QScopeGuard>

namespace herdlock::ops {
namespace {

KeyPattern patternOf(std::string_view text) {
    return KeyPattern::parse(text).value();
}

Recipe slowEcho(const QString& name, std::string_view pattern, const std::string& value, Millis ttl = 600s) {
    return {.name = name,
            .pattern = patternOf(pattern),
            .source = CommandSource{{"sh", "-c", R"(sleep 1; printf %s "$0")", value}},
            .settings = {.ttl = ttl},
            .expect = 3s};
}

} // namespace

Result<std::unique_ptr<BackOffice>> BackOffice::open(const QString& directory,
                                                     std::vector<std::shared_ptr<Store>> caches) {
    auto office = std::make_unique<BackOffice>();
    office->m_caches = std::move(caches);
    office->m_database = directory + "/shop.sqlite";
    const Database carts(
        office->m_database,
        {"CREATE TABLE carts AS WITH RECURSIVE ids (id) AS (VALUES (1000) UNION ALL SELECT id + 1 FROM ids WHERE id < 1999) "
         "SELECT CAST(id AS INTEGER) AS customer, 1 + id % 4 AS items, 24.5 + id % 4 * 25 AS total FROM ids"});
    return carts.write([](const Database::Transaction&) { return Result<void>(); })
        .and_then([&] { return LocalOrigin::start(std::bind_front(&BackOffice::answer, office.get())); })
        .map([&](std::unique_ptr<LocalOrigin> service) {
            office->m_service = std::move(service);
            return std::move(office);
        });
}

// It takes its time and has its limit, so that a warm run has something to show.
LocalOrigin::Reply BackOffice::answer(const LocalOrigin::Request& request) {
    constexpr int capacity = 16;
    const auto leave = qScopeGuard([this] { --m_requests; });
    if (++m_requests > capacity) {
        return {503, "The shop is busy."};
    }
    systemClock()->sleepFor(120ms, request.closing);
    const std::string_view target = request.target;
    const int id = parseNumber<int>(target.substr(target.rfind('/') + 1)).value_or(0);
    // Every hundredth product has been discontinued.
    if (target.starts_with("/products/") && id > 0 && id % 100 != 13) {
        return {200, Shop::product(id, 19)};
    }
    if (target.starts_with("/offers/") && id > 0) {
        return {200, Shop::product(id, 9)};
    }
    if (target.starts_with("/rebuild/orders/") && id > 0) {
        for (const auto& cache : m_caches) {
            std::ignore = cache->set("customer:" + std::to_string(id) + ":orders", {Shop::orders(), 24h});
        }
        return {204};
    }
    return {404, "There is no such thing in the shop."};
}

std::vector<Recipe> BackOffice::recipes() const {
    return {slowEcho("hot items", Shop::hotItems, R"({"items":[1004,1017,1029]})"),
            slowEcho("bestsellers", Shop::bestsellers, R"({"items":[1017,1204,1029]})", 30s),
            slowEcho("prices", "price:{region}:{id}", R"({"region":"{region}","id":"{id}","price":24.95})"),
            slowEcho("UK prices", "price:uk:{id}", R"({"region":"uk","id":"{id}","price":21.95})"),
            {.name = "carts",
             .pattern = patternOf("customer:{id}:cart"),
             .source = SqlSource{"sqlite:" + m_database.toStdString(),
                                 "SELECT items, total FROM carts WHERE customer = {id}", SqlSource::Shape::Row},
             .settings = {.ttl = 3min, .encoding = Encoding::Php}},
            {.name = "offers",
             .pattern = patternOf("offer:{id}"),
             .source = HttpSource{m_service->url() + "/offers/{id}"},
             .settings = {.ttl = 25min}},
            {.name = "orders",
             .pattern = patternOf("customer:{id}:orders"),
             .source = HttpSource{m_service->url() + "/rebuild/orders/{id}", {}, HttpSource::Method::Post},
             .writer = Writer::Application,
             .settings = {.ttl = 24h}},
            {.name = "products",
             .pattern = patternOf("product:{id}"),
             .source = HttpSource{m_service->url() + "/products/{id}"},
             .settings = {.ttl = 600s},
             .expect = 3s,
             .keep = {"product:{1..10}"},
             .every = 30s}};
}

} // namespace herdlock::ops
