#include "tests/support/watching.h"

namespace herdlock::test {

class TimelineVerbTest : public QObject {
    Q_OBJECT

private slots:
    void itTellsOfFindingsActionsAndNotesWithoutAServer() {
        TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        cache.plantLock("lock:hot", 1min);
        VERIFY_ENDS(ctl({"timeline", "note", "deployed\n\x1b[31m4.2", "--at", "2h"}), 0, "Added");
        QCOMPARE(ctl({"check", "--observe", "1ms"}).code, 2);
        VERIFY_ENDS(ctl({"release", "lock:hot", "--yes", "--observe", "1ms", "--reason", "worker died"}), 0,
                    "");
        QCOMPARE(ctl({"check", "--observe", "1ms"}).code, 0);
        cache.stop();

        const Ran all = ctl({"timeline", "--json"});
        VERIFY_ENDS(all, 0, "was not watched for");
        QCOMPARE(RunningWatcher::eventsIn(all.objects()),
                 (QStringList{"note note", "opened stale-lock", "action release", "resolved stale-lock"}));
        const QJsonObject action = all.objects().at(2);
        QCOMPARE(action["cache"], cache.address());
        QCOMPARE(action["subjects"], QJsonArray{"lock:hot"});
        VERIFY_MENTIONS(action["message"].toString(), "Reason: worker died");
        QCOMPARE(ctl({"timeline", "--json", "--since", action["time"].toString()}).objects().size(), 2);
        QCOMPARE(ctl({"timeline", "--json", "--until", "1h"}).objects().size(), 1);

        const QByteArray table = ctl({"timeline", "--since", action["time"].toString()}).output;
        VERIFY_MENTIONS(table, "CRITICAL  stale-lock  lock:hot is stale");
        VERIFY_MENTIONS(ctl({"timeline"}).output, "Nobody was watching for");
        QVERIFY(!ctl({"timeline"}).output.contains('\x1b'));
    }

    void allTakesSavedAndUnsavedCaches() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl;
        VERIFY_ENDS(ctl({"timeline", "--all"}), 0, "Nothing has been recorded");
        VERIFY_ENDS(ctl({"timeline"}), 2, "Name a cache");
        VERIFY_ENDS(ctl({"profiles", "add", "shop", "--url", "redis://shop.invalid"}), 0, "Saved");
        VERIFY_ENDS(ctl({"timeline", "--url", "memcached://pool.invalid", "note", "first"}), 0, "Added");
        cache.put("hot", "value");
        VERIFY_ENDS(ctl({"invalidate", "hot", "--yes", "--url", cache.address()}), 0, "");
        VERIFY_ENDS(ctl({"timeline", "--profile", "shop", "note", "last"}), 0, "Added");
        QStringList caches;
        for (const QJsonObject& event : ctl({"timeline", "--all", "--json"}).objects()) {
            caches += event["cache"].toString();
        }
        QCOMPARE(caches, (QStringList{"memcached://pool.invalid:11211", cache.address(), "shop"}));

        writeFile(homeOf(ctl).histories() + "/damaged.sqlite", QByteArray(5000, 'x'));
        const Ran others = ctl({"timeline", "--all", "--json"});
        VERIFY_ENDS(others, 1, "damaged.sqlite");
        QCOMPARE(others.objects().size(), 3);
    }

    void badInputIsNamed() {
        const Ctl ctl(must(Url::parse("redis://shop.invalid")));
        VERIFY_ENDS(ctl({"timeline", "--since", "yesterday"}), 2, "'yesterday' is not a time");
        VERIFY_ENDS(ctl({"timeline", "note", "x", "--at", "2999-01-01"}), 2, "is in the future");
        VERIFY_ENDS(ctl({"timeline", "note", " "}), 2, "A note has from 1");
        VERIFY_ENDS(ctl({"timeline", "note", QString(2001, 'x')}), 2, "A note has from 1");
        VERIFY_ENDS(ctl({"watch", "--listen", "localhost"}), 2, "is not HOST:PORT");
        VERIFY_ENDS(ctl({"watch", "--webhook", "hooks.invalid/x"}), 2, "not an http");
        VERIFY_ENDS(ctl({"profiles", "add", "shop", "--watcher", "http://a:hunter2@monitor"}), 2,
                    "takes no login");
    }
};

HERDLOCK_TEST(TimelineVerbTest)

} // namespace herdlock::test

#include "timeline_verb_test.moc"
