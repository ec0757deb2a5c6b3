#include "catalog/profiles/cache_id.h"
#include "monitor/locks/first_seen_store.h"
#include "tests/support/ctl.h"

#include <QJsonArray>

#include <filesystem>

namespace herdlock::test {

/// Opens the files in the folder 1.0, which the programs of that release have written or read.
class ReleasedFilesTest : public QObject {
    Q_OBJECT

    struct Upgraded : Ctl {
        Upgraded() {
            std::filesystem::copy(SOURCE_DIR "/tests/upgrade/1.0", path({}).toStdString(),
                                  std::filesystem::copy_options::recursive);
        }
    };

    /// The files know their cache by this name and prefix.
    static QString addressFor(const TestCache& cache) {
        return "redis://cache.example?prefix=shop:&map=cache.example=" +
               QString::fromStdString(cache.nodes().front().name());
    }

    /// The values of some fields, with a bar between them and a line for each object.
    static QString fieldsOf(const Ran& ran, const QStringList& fields) {
        QStringList lines;
        for (const QJsonObject& object : ran.objects()) {
            QStringList values;
            std::ranges::transform(fields, std::back_inserter(values), [&](const QString& field) {
                return object[field].isArray() ? object[field].toVariant().toStringList().join(' ')
                                               : object[field].toVariant().toString();
            });
            lines += values.join('|');
        }
        return lines.join('\n');
    }

private slots:
    void profiles() {
        const Upgraded ctl;
        const Ran listed = ctl({"profiles", "--json"});
        QCOMPARE(listed.errors, "");
        QCOMPARE(
            fieldsOf(listed, {"name", "url", "read_only", "production", "has_password", "lock_key"}),
            "secure|rediss://ops:@secure.example:6380/2?timeout=5s|false|false|true|lock:{key}\n"
            "Sessions EU|memcached://a.example:11211,b.example:11211?distribution=ketama&weights=2,1|true|false|false|lock:{key}\n"
            "shop|redis://cache.example:6379?prefix=shop:&map=cache.example:6379=127.0.0.1:7401|false|true|false|mutex:{key}");
        const TestCache cache(Topology::Redis);
        VERIFY_ENDS(ctl({"--url", addressFor(cache), "invalidate", "hot", "--yes"}), 3,
                    "'shop' is a production");
    }

    void recipes() {
        const Ran listed = Upgraded()({"recipes", "--json"});
        QCOMPARE(listed.errors, "");
        QCOMPARE(fieldsOf(listed, {"name", "pattern", "source", "trigger", "encoding", "ttl_ms", "every_ms"}),
                 "carts|cart:{id}|sql|false||600000|\n"
                 "orders|orders:{id}|http|true||600000|\n"
                 "prices|price:{region}:{id}|command|false||600000|\n"
                 "products|product:{id}|http|false|php|3600000|600000");
        VERIFY_MENTIONS(fieldsOf(listed, {"keep"}), "product:{1..50} product:featured");
    }

    void conventions() {
        const Ran listed = Upgraded()({"conventions", "--json"});
        QCOMPARE(listed.errors, "");
        const QString all = fieldsOf(listed, {"name", "kind", "pattern", "expect_ms", "declared"});
        VERIFY_MENTIONS(all, "guards|rebuild|guard:{key}|120000|true");
        VERIFY_MENTIONS(all, "imports|job|import-running:{name}|7200000|true");
        QVERIFY2(!all.contains("spring|"), qPrintable(all));
    }

    void theAuditLogGoesOn() {
        const Upgraded ctl;
        const TestCache cache(Topology::Redis);
        VERIFY_ENDS(ctl({"--url", addressFor(cache), "invalidate", "hot", "--yes", "--confirm", "shop"}), 0,
                    "");
        const Ran log = ctl({"audit", "--json"});
        QCOMPARE(fieldsOf(log, {"id", "action", "target", "reason", "outcome"}),
                 "1|release|mutex:old|web-07 was killed|released\n"
                 "2|regenerate|banner||regenerated\n"
                 "3|invalidate|banner|Größe|invalidated\n"
                 "4|warm|3 keys||warmed\n"
                 "5|invalidate|hot||invalidated");
        QCOMPARE(fieldsOf(log, {"time", "who", "program", "profile", "message"}).section('\n', 0, 0),
                 "2026-12-31T12:15:38.752Z|root@vm|herdlockctl|shop|Released mutex:old.");
        VERIFY_MENTIONS(fieldsOf(log, {"detail"}), "Instance: 6b86-1798720238484. Forced.");
    }

    void locksKeepTheirAges() {
        const TestCache cache(Topology::Redis);
        cache.put("shop:guard:report", "0123456789abcdef0123456789abcdef", std::nullopt);
        cache.put("shop:import-running:stock", "web-07/0badcafe", std::nullopt);
        const Upgraded ctl;
        const WallTime firstSeen(1798719338517ms);
        const qint64 leastAge = (systemClock()->wallNow() - firstSeen).count();
        ops::FirstSeenStore sightings(ctl.path("data/herdlock/sightings.sqlite"),
                                      ops::cacheIdOf(must(Url::parse(addressFor(cache).toStdString()))));
        QCOMPARE(sightings.all().at("import-running:stock").firstSeen, firstSeen);
        const auto locks = ctl({"--url", addressFor(cache), "locks", "--observe", "0", "--json"}).objects();
        QCOMPARE(locks.size(), 2);
        for (const QJsonObject& lock : locks) {
            QCOMPARE_GE(lock["age_ms"].toInteger(), leastAge);
        }
    }

    void watchedKeys() {
        const TestCache cache(Topology::Redis);
        const auto health =
            Upgraded()({"--url", addressFor(cache), "health", "--observe", "0", "--json"}).objects();
        const QJsonObject missing = health.at(0)["findings"][0].toObject();
        QCOMPARE(missing["kind"], "watched-key-missing");
        QCOMPARE(missing["subjects"].toVariant().toStringList(), (QStringList{"größe:1", "hot_items"}));
    }
};

HERDLOCK_TEST(ReleasedFilesTest)

} // namespace herdlock::test

#include "released_files_test.moc"
