#include "catalog/keys/key_order.h"
#include "tests/support/test_case.h"

#include <QRandomGenerator>

namespace herdlock::test {

class KeyTableTest : public QObject {
    Q_OBJECT

    static QStringList arranged(const ops::KeyTable& table, const ops::KeyQuery& query) {
        QStringList names;
        for (const ops::RowId id : arrangeKeys(table, query, {})) {
            names += QString::fromUtf8(QByteArrayView(table.name(id)));
        }
        return names;
    }

private slots:
    void keepsEachKeyOnceAcrossChunks() {
        constexpr ops::RowId count = 10'000;
        ops::KeyTableBuilder builder;
        ops::KeyTable early;
        for (ops::RowId i = 0; i < 2 * count; ++i) {
            early = i == 5000 ? builder.table() : early;
            builder.add(
                {.name = std::to_string(i % count), .expiry = Instant(Millis(i)), .size = i + 1, .node = 2});
        }
        const ops::KeyTable table = builder.table();
        QCOMPARE(early.size(), 5000U);
        QCOMPARE(early.name(4999), "4999");
        QCOMPARE(table.size(), count);
        for (ops::RowId id = 0; id < count; ++id) {
            QCOMPARE(table.name(id), std::to_string(id));
            QCOMPARE(table.row(id).ttlAt(Instant()), Millis(id));
            QCOMPARE(table.row(id).size, id + 1);
        }
        for (ops::RowId id = 0; id < table.size(); ++id) {
            QCOMPARE(table.find(std::to_string(id)), id);
        }
        QCOMPARE(table.find("10000"), std::nullopt);
    }

    void unknownIsNotZero() {
        ops::KeyTableBuilder builder;
        builder.add({.name = ""});
        QCOMPARE(builder.table().row(0).size, std::nullopt);
        QCOMPARE(builder.table().row(0).ttlAt(Instant()), std::nullopt);
    }

    void ordersAnyNamesAsTheirBytes() {
        QRandomGenerator random(1);
        ops::KeyTableBuilder builder;
        std::map<std::string, std::uint64_t> sizes;
        while (sizes.size() < 120'000) {
            std::string name = random.bounded(2) == 0 ? "product:" : "";
            std::generate_n(std::back_inserter(name), random.bounded(20),
                            [&] { return std::string_view("\0a\xff", 3)[random.bounded(3U)]; });
            builder.add({.name = name, .size = sizes.emplace(name, random.bounded(1U, 3U)).first->second});
        }
        const ops::KeyTable table = builder.table();
        const auto order = arrangeKeys(table, {.column = ops::KeyColumn::Size}, {});
        QCOMPARE(order.size(), sizes.size());
        QVERIFY(std::ranges::is_sorted(
            order, {}, [&](ops::RowId id) { return std::pair(table.row(id).size, table.name(id)); }));
    }

    void filtersAndSorts() {
        ops::KeyTableBuilder builder;
        builder.add({.name = "b*[", .size = 5});
        builder.add({.name = "cB", .expiry = Instant(1s), .size = 9});
        builder.add({.name = "a", .expiry = Instant(2s), .size = 5});
        const ops::KeyTable table = builder.table();
        QCOMPARE(arranged(table, {}).join(' '), "a b*[ cB");
        QCOMPARE(arranged(table, {.filter = "b"}).join(' '), "b*[ cB");
        QCOMPARE(arranged(table, {.filter = "*["}).join(' '), "b*[");
        QCOMPARE(arranged(table, {.column = ops::KeyColumn::Ttl}).join(' '), "cB a b*[");
        QCOMPARE(arranged(table, {.column = ops::KeyColumn::Size, .descending = true}).join(' '), "cB b*[ a");
        QCOMPARE(arranged(table, {.column = ops::KeyColumn::Lock,
                                  .lockRank = [](std::string_view key) { return key == "cB" ? 0 : 1; }})
                     .join(' '),
                 "cB a b*[");
    }
};

HERDLOCK_TEST(KeyTableTest)

} // namespace herdlock::test

#include "key_table_test.moc"
