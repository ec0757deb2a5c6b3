#include "catalog/sources/origin.h"
#include "tests/support/test_origin.h"
#include "tests/support/test_postgres.h"

#include <QSqlQuery>

#include <thread>

namespace herdlock::test {

class SqlSourceTest : public QObject {
    Q_OBJECT

    using Shape = ops::SqlSource::Shape;

    static bool onPostgres() {
        QFETCH_GLOBAL(bool, postgres);
        return postgres;
    }

    [[nodiscard]] std::unique_ptr<ops::Origin> originOf(const std::string& query, Shape shape = Shape::Value,
                                                        const std::string& password = "hunter2") const {
        const std::string database =
            onPostgres() ? m_postgres.url("{env:PW}") : "sqlite:" + m_directory.filePath("shop").toStdString();
        return ops::Origin::of(ops::SqlSource{database, query, shape}, {{"env:PW", password}});
    }

    static ops::Answer ask(ops::Origin& origin, const std::string& id = "1", Millis timeout = 1min,
                           const std::stop_token& stop = {}) {
        return origin.ask({{{"id", id}}, timeout, stop});
    }

    /// As one does that starts just after it.
    void cancelAQueryThatMissesTheFirstCancel() const {
        must(m_postgres.psql(
            "CREATE FUNCTION deaf() RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); "
            "EXCEPTION WHEN query_canceled THEN PERFORM pg_sleep(600); END'"));
        std::stop_source stop;
        const std::jthread canceller([&](const std::stop_token& over) {
            while (!over.stop_requested() && !stop.stop_requested()) {
                if (must(m_postgres.psql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")) ==
                    "1\n") {
                    stop.request_stop();
                }
            }
        });
        QCOMPARE(codeOf(ask(*originOf("SELECT deaf()"), "1", 10min, stop.get_token())), ErrorCode::Cancelled);
    }

    TestPostgres m_postgres;
    QTemporaryDir m_directory;

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("postgres");
        QTest::newRow("SQLite") << false;
        QTest::newRow("PostgreSQL") << true;
    }

    void initTestCase() {
        QSqlDatabase sqlite = QSqlDatabase::addDatabase("QSQLITE");
        sqlite.setDatabaseName(m_directory.filePath("shop"));
        QVERIFY(sqlite.open());
        for (
            const char* statement :
            {"CREATE TABLE t (id INTEGER, name TEXT, price NUMERIC)",
             "INSERT INTO t VALUES (1, 'Té \"x\"', 19.95), (2, '007', NULL), (3, 'x''; DROP TABLE t;-- $(id) ../?a=b', 5)"}) {
            QVERIFY(QSqlQuery().exec(statement));
            must(m_postgres.psql(statement));
        }
    }

    void givesAValueARowOrRows() {
        QCOMPARE(must(ask(*originOf("SELECT name FROM t WHERE id = {id};"))), "Té \"x\"");
        QCOMPARE(must(ask(*originOf("SELECT price, name FROM t WHERE id = {id}", Shape::Row))),
                 "{\"price\":19.95,\"name\":\"Té \\\"x\\\"\"}");
        const auto rows =
            originOf("SELECT id, name, price -- it's {id}\nFROM t WHERE id > {id} AND id <> {id} AND id < 3",
                     Shape::Rows);
        QCOMPARE(must(ask(*rows)), "[{\"id\":2,\"name\":\"007\",\"price\":null}]");
        QCOMPARE(must(ask(*rows, "9")), "[]");
    }

    void eachTypeIsSpeltAsTheDatabaseSpellsIt() {
        const auto [columns, expected] =
            onPostgres()
                ? std::pair(
                      "'2024-03-31 02:30:00.123456'::timestamp a, 'infinity'::date b, '[1]'::jsonb c, true d, 'NaN'::float e, "
                      "12345678901234567890.10 f, (ARRAY[7,8,9])[1:2] g, $x$it's?$x$ h, E'\\'?\\\\' i, 'A'::bytea j",
                      "\"a\":\"2024-03-31 02:30:00.123456\",\"b\":\"infinity\",\"c\":[1],\"d\":true,\"e\":\"NaN\","
                      "\"f\":12345678901234567890.10,\"g\":\"{7,8}\",\"h\":\"it's?\",\"i\":\"'?\\\\\",\"j\":\"A\"")
                : std::pair("'2024-03-31 02:30' a, 9007199254740993 b, 0.1 c, x'41' d",
                            "\"a\":\"2024-03-31 02:30\",\"b\":9007199254740993,\"c\":0.1,\"d\":\"A\"");
        QCOMPARE(must(ask(*originOf(std::string("SELECT ") + columns + " FROM t WHERE id = {id}", Shape::Row))),
                 std::string("{") + expected + "}");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t ORDER BY id", Shape::Rows))),
                 "[{\"id\":1},{\"id\":2},{\"id\":3}]");
    }

    void aCaptureArrivesAsPlainData() {
        const auto echo = originOf("SELECT CAST({id} AS TEXT)");
        for (const std::string id : {hostileKey, "\\'; DELETE FROM t; --", "$1 ? :id {id}"}) {
            QCOMPARE(must(ask(*echo, id)), id);
        }
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE name = {id}"), hostileKey)), "3");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t"))), "3");
    }

    void aCaptureMatchesAsIfItWereTyped() {
        QCOMPARE(must(ask(*originOf("SELECT name FROM t WHERE id + 0 = {id}"), "2")), "007");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE price * 2 = {id}"), "39.9")), "1");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t WHERE id + 0 > {id}"), "1")), "2");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE price * 2 = {id}"), "39.90")), "1");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t WHERE price + 0 < {id}"), "5.50")), "1");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t WHERE id + 0 <> {id} LIMIT {id}"), "2")), "2");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE id = {id} + 1"), "2")), "3");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t WHERE id || '0' = {id}"), "20")), "1");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE name = '' || {id}"), "007")), "2");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE name = {id}"), "007")), "2");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE name = {id}", Shape::Rows), "7")), "[]");
        QCOMPARE(must(ask(*originOf("SELECT id FROM t WHERE id || '0' = {id...}", Shape::Rows), "20")),
                 "[{\"id\":2}]");
    }

    void nothingOrTooMuchIsNoValue() {
        for (const std::string id : {"2", "9"}) {
            QCOMPARE(ask(*originOf("SELECT price FROM t WHERE id = {id}"), id).error().sign,
                     ops::OriginError::Sign::NoSuchItem);
        }
        VERIFY_MENTIONS(messageOf(ask(*originOf("SELECT id FROM t"))), "several rows");
        VERIFY_MENTIONS(messageOf(ask(*originOf("SELECT id, name FROM t"))), "2 columns");
        VERIFY_MENTIONS(messageOf(ask(*originOf("SELECT id FROM nowhere", Shape::Rows))), "nowhere");
    }

    void theDatabaseRefusesAWriteThatStartsLikeARead() {
        const auto origin = originOf("WITH one AS (SELECT 1) DELETE FROM t RETURNING id", Shape::Rows);
        VERIFY_MENTIONS(messageOf(ask(*origin)).remove('-'), "readonly");
        QCOMPARE(must(ask(*originOf("SELECT count(*) FROM t"))), "3");
    }

    void aTimeoutOrACancelEndsTheQueryAndTheNextOneWorks() {
        const auto origin = originOf(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n WHERE {id} = 'endless') SELECT count(*) FROM n");
        VERIFY_MENTIONS(messageOf(ask(*origin, "endless", 100ms)), "timeout of 100ms");
        QCOMPARE(must(ask(*origin)), "1");
        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(codeOf(ask(*origin, "endless", 10min, stop.get_token())), ErrorCode::Cancelled);
        if (onPostgres()) {
            cancelAQueryThatMissesTheFirstCancel();
        }
        QTRY_COMPARE_WITH_TIMEOUT(
            must(m_postgres.psql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'herdlock'")),
            "0\n", 60'000);
    }

    void aDatabaseThatCannotBeOpenedSaysWhy() {
        const QString missing = m_directory.filePath("missing");
        const auto origin =
            onPostgres() ? originOf("SELECT 1", Shape::Value, "wrong")
                         : ops::Origin::of(ops::SqlSource{"sqlite:" + missing.toStdString(), "SELECT 1"}, {});
        VERIFY_MENTIONS(messageOf(ask(*origin)),
                        onPostgres() ? "password authentication failed" : "unable to open");
        QVERIFY(!QFile::exists(missing));
    }
};

HERDLOCK_TEST(SqlSourceTest)

} // namespace herdlock::test

#include "sql_source_test.moc"
