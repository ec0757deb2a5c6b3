#include "tests/support/ctl.h"

namespace herdlock::test {

class BadInputTest : public QObject {
    Q_OBJECT

private slots:
    void wrongUsageExitsWithTwo() {
        const TestCache cache(Topology::Memcached);
        const Ctl ctl(cache);
        VERIFY_ENDS(Ctl()({"keys"}), 2, "Name a cache");
        VERIFY_ENDS(ctl({}), 2, "Usage");
        VERIFY_ENDS(ctl({"flush"}), 2, "flush");
        VERIFY_ENDS(ctl({"keys", "--url", "http://x"}), 2, "must start with");
        VERIFY_ENDS(ctl({"keys", "--limit", "-1"}), 2, "whole number");
        VERIFY_ENDS(ctl({"keys", "--profile", "nope"}), 2, "no profile called 'nope'");
        VERIFY_ENDS(ctl({"keys", "--lock-key", "lock"}), 2, "{key}");
        VERIFY_ENDS(ctl({"keys"}, {"true"}), 2, "take a command");
        VERIFY_ENDS(ctl({"fetch", "k"}), 2, "needs a command");
        VERIFY_ENDS(ctl({"fetch", "k", "--ttl", "soon"}, {"true"}), 2, "'soon' is not a duration");
        VERIFY_ENDS(ctl({"fetch", "k", "--ttl", "5", "--lease", "5"}, {"true"}), 2, "shorter than the TTL");
        VERIFY_ENDS(ctl({"fetch", "k", "--strategy", "hope"}, {"true"}), 2, "not a strategy");
        VERIFY_ENDS(ctl({"fetch", "a b"}, {"true"}), 2, "space");
        VERIFY_ENDS(ctl({"regenerate", QString(248, 'k')}, {"true"}), 2, "limit is 250");
        QCOMPARE(ctl({"keys"}).output, "");
        QVERIFY(!ctl({"keys", "redis://:hunter2@h"}).errors.contains("hunter2"));
    }

    void aDeadServerExitsWithFourUnlessFailOpen() {
        for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
            TestCache cache(topology);
            const Ctl ctl(cache);
            cache.stopNode(0);
            for (const QString verb : {"keys", "locks", "show k", "release lock:k --yes", "invalidate k --yes",
                                       "regenerate k -- true", "fetch k -- true"}) {
                VERIFY_ENDS(ctl(verb.split(' ')), 4, "cannot be reached");
            }
            QCOMPARE(ctl({"fetch", "k", "--fail-open"}, {"printf", "local"}).output, "local");
        }
    }

    void aPartialListingDoesNotLookWhole() {
        TestCache cache(Topology::MemcachedPool);
        cache.stopNode(2);
        VERIFY_ENDS(Ctl(cache)({"keys"}), 4, "incomplete");
        VERIFY_ENDS(Ctl(cache)({"locks"}), 4, "incomplete");
    }

    void aWrongPasswordExitsWithFour() {
        const TestCache cache(Topology::Redis, {"--requirepass", "right"});
        Ctl ctl(cache);
        VERIFY_ENDS(ctl({"keys"}), 4, "needs a password");
        for (const QStringList& words :
             {QStringList{"keys"}, {"release", "lock:k", "--yes"}, {"invalidate", "k", "--yes"}}) {
            VERIFY_ENDS(ctl(words), 4, "is taken from HERDLOCK_PASSWORD");
        }
        VERIFY_ENDS(ctl({"regenerate", "k"}, {"true"}), 4, "is taken from HERDLOCK_PASSWORD");
        VERIFY_MENTIONS(ctl({"check"}).output, "is taken from HERDLOCK_PASSWORD");
        ctl.environment.insert("HERDLOCK_PASSWORD", "wrong");
        VERIFY_ENDS(ctl({"fetch", "k", "--fail-open"}, {"true"}), 4, "refused");
        ctl.environment.insert("HERDLOCK_PASSWORD", "right");
        QCOMPARE(ctl({"keys"}).code, 0);
    }

    void aValueTooBigOrACommandThatHangsHarmsNothing() {
        const TestCache cache(Topology::Memcached);
        const Ctl ctl(cache);
        cache.put("hot", "old");
        VERIFY_ENDS(ctl({"regenerate", "hot", "--encoding", "raw"}, {"head", "-c", "2000000", "/dev/zero"}), 1,
                    "too big");
        VERIFY_ENDS(ctl({"regenerate", "hot", "--timeout", "50ms"}, {"sleep", "600"}), 1, "timeout of 50ms");
        QCOMPARE(cache.get("hot"), "old");
        QCOMPARE(cache.get("lock:hot"), absent);
    }

    void aBrokenProfileIsNamedAndHidesNoOther() {
        const Ctl ctl;
        QCOMPARE(ctl({"profiles", "add", "fine", "--url", "redis://127.0.0.1:1"}).code, 0);
        writeFile(ctl.path("config/herdlock/profiles/broken.toml"), "version = 1\nurl =");
        VERIFY_ENDS(ctl({"keys", "--profile", "broken"}), 2, "broken.toml, line 2");
        const Ran listed = ctl({"profiles"});
        VERIFY_ENDS(listed, 2, "broken.toml");
        VERIFY_MENTIONS(listed.output, "fine");
    }
};

HERDLOCK_TEST(BadInputTest)

} // namespace herdlock::test

#include "bad_input_test.moc"
