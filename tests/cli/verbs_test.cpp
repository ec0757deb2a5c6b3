#include "tests/support/ctl.h"

#include <QJsonArray>

namespace herdlock::test {

class VerbsTest : public OnEachServer {
    Q_OBJECT

public:
    VerbsTest() : OnEachServer({Topology::RedisOnSocket, Topology::MemcachedPool}) {}

private slots:
    void keysListsAsJsonLines() {
        const Ctl ctl(cache());
        cache().put("a", "v", 1h);
        cache().put("b\xff", "v", std::nullopt);
        const QJsonObject timed = ctl({"--json", "keys", "--match", "a*"}).objects().at(0);
        QCOMPARE(timed.keys(), (QStringList{"key", "ttl_ms"}));
        QVERIFY(timed["ttl_ms"].toInteger() > 3'500'000);
        const QJsonObject eternal = ctl({"keys", "--long", "--match", R"(b\xff)", "--json"}).objects().at(0);
        QCOMPARE(eternal["key"], R"(b\xff)");
        QVERIFY(eternal["ttl_ms"].isNull());
        QCOMPARE(eternal["type"], "string");
        QVERIFY(eternal["size"].toInt() > 0 && !eternal["node"].toString().isEmpty());
        QCOMPARE(ctl({"keys"}).output.count('\n'), 2);
        QCOMPARE(ctl({"keys", "--limit", "1"}).output.count('\n'), 1);
    }

    void oddKeysAndEmptyValuesJustWork() {
        const Ctl ctl(cache());
        cache().put("bystander", "v");
        for (const QString key : {"*", "[a,b]", "{key}", "<b>&amp;%1", R"(App\Jobs\Sync)", R"(\xff\xfe)",
                                  R"(\x5cx41)", R"(\x2d-yes)", "keys", "é"}) {
            const std::string bytes = ops::parseKey(key);
            QCOMPARE(ctl({"fetch", key}, {"sh", "-c", "printf '(%s)' \"$HERDLOCK_KEY\""}).output.toStdString(),
                     "(" + bytes + ")");
            QCOMPARE(ctl({"regenerate", key, "--json", "--allow-empty", "--encoding", "raw"}, {"true"})
                         .objects()
                         .at(0)["key"],
                     ops::displayText(bytes));
            QCOMPARE(cache().get(bytes), "");
            QCOMPARE(ctl({"fetch", key}, {"false"}).code, 0);
            QCOMPARE(ctl({"show", key, "--json"}).objects().at(0)["length"], 0);
            QCOMPARE(ctl({"invalidate", key, "--yes"}).code, 0);
            QCOMPARE(ctl({"keys"}).output, "bystander\n");
        }
    }

    void locksGivesVerdictsAndReleaseTakesItsInstance() {
        const Ctl ctl(cache());
        QCOMPARE(ctl({"locks", "--json", "--observe", "1h"}).output, "");
        const LockToken token = cache().plantLock("lock:hot", 10min);
        QJsonObject lock = ctl({"locks", "--json", "--observe", "0"}).objects().at(0);
        QVERIFY(lock.take("ttl_ms").toInt() > 0 && lock.take("age_ms").toInt() > 0 &&
                lock.take("node").isString());
        QVERIFY(QDateTime::fromString(lock.take("taken_at").toString(), Qt::ISODate) <
                QDateTime::currentDateTime());
        QCOMPARE(lock.take("reasons").toArray().size(), 2);
        QCOMPARE(lock.take("database"), cache().isRedis() ? qint64{cache().url().database} : QJsonValue());
        QCOMPARE(lock.take("waiters"), cache().isRedis() ? QJsonValue(0) : QJsonValue());
        const QString instance = QString::fromStdString(token.id);
        QCOMPARE(lock, (QJsonObject{{"lock", "lock:hot"},
                                    {"kind", "rebuild"},
                                    {"reason_codes", QJsonArray{"renewals-missed", "value-missing"}},
                                    {"family", QJsonValue()},
                                    {"family_size", QJsonValue()},
                                    {"guards", "hot"},
                                    {"convention", "herdlock"},
                                    {"holder", "web-07 pid 2210"},
                                    {"verdict", "stale"},
                                    {"ttl_known", true},
                                    {"blocking", true},
                                    {"instance", instance}}));
        VERIFY_MENTIONS(ctl({"locks", "--observe", "0"}).output, "stale, blocking");
        VERIFY_MENTIONS(ctl({"show", "hot"}).output, "web-07 pid 2210");

        const QStringList release{"release", "lock:hot", "--observe", "0", "--json"};
        VERIFY_ENDS(ctl(release), 2, "--yes");
        QCOMPARE(ctl(release + QStringList{"--dry-run"}).objects().at(0)["outcome"], "would-release");
        VERIFY_ENDS(ctl(release + QStringList{"--yes", "--force", "--instance", "other"}), 3, "no longer");
        QCOMPARE(cache().get("lock:hot"), token.text());
        QCOMPARE(ctl(release + QStringList{"--yes", "--instance", instance, "--reason", "crashed"})
                     .objects()
                     .at(0)["outcome"],
                 "released");
        VERIFY_ENDS(ctl(release + QStringList{"--yes"}), 3, "no lock");

        const auto audited = ctl({"audit", "--json"}).objects();
        QCOMPARE(audited.size(), 1);
        QCOMPARE(audited[0]["reason"], "crashed");
        QCOMPARE(audited[0]["program"], "herdlockctl");
        QVERIFY(!readFile(ctl.path("data/herdlock/audit.sqlite")).contains("w:rd"));
    }

    void anEternalLockIsReleasedOnceObservedForLongEnough() {
        const Ctl ctl(cache());
        cache().put("mutex:hot", "1", std::nullopt);
        VERIFY_ENDS(ctl({"release", "mutex:hot", "--lock-key", "mutex:{key}", "--observe", "0", "--yes"}), 3,
                    "needs force");
        VERIFY_ENDS(ctl({"release", "mutex:hot", "--lock-key", "mutex:{key}", "--observe", "100ms", "--expect",
                         "50ms", "--yes"}),
                    0, "Released");
        QCOMPARE(cache().get("mutex:hot"), absent);
    }

    void releaseNeverRemovesData() {
        const Ctl ctl(cache());
        QCOMPARE(ctl({"conventions", "add", "lock-outs", "--pattern", "lock:user:*", "--kind", "data"}).code,
                 0);
        for (const char* key : {"hot", "lock:user:42"}) {
            cache().put(key, "1");
            const Ran ran = ctl({"release", key, "--force", "--yes", "--json"});
            QCOMPARE(ran.objects().at(0)["outcome"], "not-a-lock");
            VERIFY_ENDS(ran, 3, "exists, but");
            QCOMPARE(cache().get(key), "1");
        }
        QCOMPARE(ctl({"locks", "--json"}).output, "");
    }

    void aDeclarationMakesALockStaleAndItsReleaseIsUndone() {
        const Ctl ctl(cache());
        const auto listed = [&] {
            const QJsonObject lock = ctl({"locks", "--json", "--observe", "50ms"}).objects().at(0);
            return lock["kind"].toString() + " " + lock["verdict"].toString();
        };
        cache().put("mutex:export", "busy", std::nullopt);
        QCOMPARE(listed(), "possible suspect");
        const QStringList add{"conventions", "add", "exports", "--pattern", "mutex:*", "--kind"};
        VERIFY_ENDS(ctl(add + QStringList{"lock"}), 2, "rebuild, job or data");
        VERIFY_ENDS(ctl(add + QStringList{"job", "--expect", "soon"}), 2, "soon");
        QCOMPARE(ctl(add + QStringList{"job", "--expect", "10ms"}).code, 0);
        VERIFY_ENDS(ctl(add + QStringList{"data"}), 2, "is taken");
        QCOMPARE(listed(), "job stale");

        const QJsonObject released =
            ctl({"release", "mutex:export", "--observe", "50ms", "--yes", "--json"}).objects().at(0);
        const QString id = QString::number(released["audit_id"].toInteger());
        VERIFY_ENDS(ctl({"restore", id}), 2, "--yes");
        QCOMPARE(cache().get("mutex:export"), absent);
        QCOMPARE(ctl({"restore", id, "--yes", "--json"}).objects().at(0)["outcome"], "restored");
        QCOMPARE(cache().get("mutex:export"), "busy");

        QCOMPARE(ctl({"conventions", "remove", "exports"}).code, 0);
        VERIFY_MENTIONS(listed(), "possible");
    }

    void aFamilyIsOneRowAndEachOfItsSampleALineOfJson() {
        const Ctl ctl(cache());
        cache().fill("lock:user:", 300, "1");
        const Ran table = ctl({"locks", "--observe", "0"});
        QCOMPARE(table.output.count("lock:user:*"), 1);
        VERIFY_MENTIONS(table.output, "300 keys");
        VERIFY_MENTIONS(table.errors, "The lock search leaves out");
        const auto lines = ctl({"locks", "--observe", "0", "--json"}).objects();
        QCOMPARE(lines.size(), 20);
        QCOMPARE(lines.back()["family_size"], 300);
    }

    void fetchIsNotAuditedAndServesTheOldValueIfARefreshFails() {
        const Ctl ctl(cache());
        cache().put("hot", "old", 90s);
        const Ran ran = ctl({"fetch", "hot"}, {"false"});
        VERIFY_ENDS(ran, 0, "status 1");
        QCOMPARE(ran.output, "old");
        VERIFY_ENDS(ctl({"fetch", "cold"}, {"false"}), 1, "status 1");
        cache().put("lock:held", "1");
        VERIFY_ENDS(ctl({"fetch", "held", "--wait", "20ms"}, {"true"}), 3, "Waited 20ms");
        VERIFY_ENDS(ctl({"regenerate", "held"}, {"true"}), 3, "lock is held");
        QCOMPARE(ctl({"audit", "--json"}).objects().size(), 1);
    }

    void regenerateFindsAHandWrittenRecipe() {
        const Ctl ctl(cache());
        VERIFY_ENDS(ctl({"regenerate", "product:7"}), 2, "No recipe");
        writeFile(ctl.path("config/herdlock/recipes/p.toml"),
                  "version = 1\npattern = 'product:{id}'\ncommand = ['printf', '#{id}']");
        cache().put("product:7", "\x1f\x8b\x08");
        VERIFY_ENDS(ctl({"regenerate", "product:7"}), 3, "gzip");
        VERIFY_ENDS(ctl({"regenerate", "product:7", "--encoding", "raw", "--ttl", "31d", "--jitter", "1%"}), 0,
                    "Regenerated");
        QCOMPARE(cache().get("product:7"), "#7");
        QVERIFY(cache().ttlOf("product:7") > 720h);
    }

    void profilesEnforceTheirRules() {
        Ctl ctl(cache());
        QCOMPARE(ctl({"profiles", "add", "watch", "--read-only"}).code, 0);
        QCOMPARE(ctl({"profiles", "add", "shop", "--production"}).code, 0);
        ctl.environment.insert("HERDLOCK_PASSWORD", QString::fromStdString(cache().url().password));
        cache().put("hot", "v");
        VERIFY_ENDS(ctl({"invalidate", "hot", "--yes", "--profile", "watch"}), 3, "read-only");
        VERIFY_ENDS(ctl({"fetch", "cold", "--profile", "watch"}, {"true"}), 3, "read-only");
        QCOMPARE(ctl({"fetch", "hot", "--profile", "watch"}, {"true"}).output, "v");
        VERIFY_ENDS(ctl({"--profile", "shop", "invalidate", "hot", "--yes"}), 3, "--confirm");
        VERIFY_ENDS(ctl({"--profile", "shop", "regenerate", "hot", "--confirm", "watch"}, {"true"}), 3,
                    "production");
        QCOMPARE(cache().get("hot"), "v");
        VERIFY_ENDS(ctl({"--profile", "shop", "invalidate", "hot", "--yes", "--confirm", "shop"}), 0,
                    "Deleted");

        QCOMPARE(ctl({"profiles", "remove", "watch"}).code, 0);
        const auto left = ctl({"profiles", "--json"}).objects();
        QCOMPARE(left.size(), 1);
        QCOMPARE(left[0]["production"], true);
    }
};

HERDLOCK_TEST(VerbsTest)

} // namespace herdlock::test

#include "verbs_test.moc"
