#include "tests/support/ctl.h"
#include "tests/support/test_origin.h"

#include <QDirIterator>
#include <QJsonArray>

namespace herdlock::test {

class SafeWritesTest : public OnEachServer {
    Q_OBJECT

    static void saveRecipe(const Ctl& ctl, const QByteArray& text, const QString& name = "products") {
        writeFile(ctl.path("config/herdlock/recipes/" + name + ".toml"), text);
    }

    void addProfile(const Ctl& ctl, const QString& name, const QStringList& options = {}) {
        QCOMPARE(ctl(QStringList{"profiles", "add", name, "--url", cache().address()} + options).code, 0);
    }

    static TestOrigin::Reply lapsedLogin(const TestOrigin::Request& request) {
        if (request.target == "/login") {
            return {200, "<form><input type=\"password\"></form>"};
        }
        return {302, {}, {"Location: /login"}};
    }

private slots:
    void aLoginPageIsNeverStored() {
        const Ctl ctl(cache());
        const TestOrigin origin(lapsedLogin);
        for (const auto& [more, hint] :
             {std::pair("", "follow_redirects = true"),
              {"follow_redirects = true", "must_contain"},
              {"follow_redirects = true\nencoding = 'raw'", "must_contain"},
              {"follow_redirects = true\nmust_contain = 'id={id}'", "That is: id=1"}}) {
            saveRecipe(ctl, origin.recipe(more));
            VERIFY_ENDS(ctl({"regenerate", "product:1"}), 1, hint);
            QCOMPARE(ctl({"warm", "--range", "product:{1..3}"}).code, 1);
            QCOMPARE(cache().get("product:1"), absent);
        }
    }

    void aPageWithAPasswordFieldIsStoredIfItHoldsWhatItMust() {
        const Ctl ctl(cache());
        const TestOrigin origin([](const auto& request) {
            return TestOrigin::Reply{200, "<h1>id=" + request.target.substr(1) + "</h1><input type=password>"};
        });
        saveRecipe(ctl, origin.recipe("must_contain = 'id={id}<'"));
        VERIFY_ENDS(ctl({"regenerate", "product:7"}), 0, "Regenerated");
    }

    void emptyOutputIsStoredOnlyIfAllowed() {
        const Ctl ctl(cache());
        for (const QString verb : {"regenerate", "fetch"}) {
            VERIFY_ENDS(ctl({verb, verb}, {"echo"}), 1, "--allow-empty");
            QCOMPARE(cache().get(verb.toStdString()), absent);
            QCOMPARE(ctl({verb, verb + "2", "--allow-empty"}, {"true"}).code, 0);
            QCOMPARE(cache().get(verb.toStdString() + "2"), "");
        }
        saveRecipe(ctl, "version = 1\npattern = 'hot'\ncommand = ['true']\nallow_empty = true");
        QCOMPARE(ctl({"regenerate", "hot"}).code, 0);
    }

    void thePlanShowsAMismatchBeforeTheRun() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe());
        cache().fill("product:", 5, "\x04\x08T", 3600s);
        cache().put("product:5", "text", 30s);
        cache().put("product:6", "\x04\x08T", 30s);
        const auto plan = ctl({"warm", "--range", "product:{5..60}", "--dry-run", "--json"}).objects();
        QCOMPARE(plan.at(0)["outcome"], "would-regenerate");
        QCOMPARE(plan.at(0)["ttl_reason"], "family");
        QCOMPARE(plan.at(0)["ttl_ms"], 3'600'000);
        for (const QJsonObject& line : plan.sliced(1)) {
            QCOMPARE(line["outcome"], "format-mismatch");
            VERIFY_MENTIONS(line["message"].toString(), "Ruby Marshal");
        }
        QCOMPARE(origin.calls(), 1U);

        VERIFY_ENDS(ctl({"warm", "--range", "product:{7..60}"}), 1, "Unusable: 54");
        QCOMPARE(origin.calls(), 2U);
        QCOMPARE(cache().get("product:7"), absent);
    }

    void aRunStopsAskingAnOriginThatGivesAnotherFormat() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        saveRecipe(ctl, origin.recipe());
        cache().fill("product:", 5, "{}");
        VERIFY_ENDS(ctl({"warm", "--range", "product:{7..60}", "--concurrency", "1"}), 1, "20 keys in a row");
        QCOMPARE(origin.calls(), 20U);
    }

    void aPlanTriesASourceThreeTimesAtMostAndSaysWhatItCouldNotCheck() {
        const Ctl ctl(cache());
        const TestOrigin origin(lapsedLogin);
        saveRecipe(ctl, origin.recipe());
        const QStringList plan{"warm", "--range", "product:{7..60}", "--dry-run"};
        VERIFY_ENDS(ctl(plan), 0, "The format was not checked for 54 keys");
        cache().fill("product:", 5, "{}");
        VERIFY_ENDS(ctl(plan), 0, "follow_redirects");
        QCOMPARE(origin.calls(), 3U);
    }

    void everyFamilyOfALargeRunIsSampled() {
        const Ctl ctl(cache());
        QByteArray keys;
        for (char first = 'g'; first <= 'z'; ++first) {
            for (char second = 'g'; second <= 'z'; ++second) {
                const std::string family{first, second, ':'};
                cache().put(family + "1", "a:0:{}");
                keys += QByteArray::fromStdString(family + "2\n");
            }
        }
        writeFile(ctl.path("keys"), keys);
        VERIFY_ENDS(ctl({"warm", "--from", ctl.path("keys")}, {"printf", "text"}), 1, "0 warmed");
    }

    void aRecipeForAProfileServesItsUrlToo() {
        const Ctl ctl(cache());
        saveRecipe(ctl, "version = 1\npattern = 'hot'\ncommand = ['printf', 'v']\ncaches = ['shop']", "hot");
        VERIFY_ENDS(ctl({"regenerate", "hot"}), 2, "only for shop");
        VERIFY_ENDS(ctl({"profiles", "add", "Shop", "--url", cache().address()}), 0, "Saved");
        VERIFY_ENDS(ctl({"regenerate", "hot"}), 0, "Regenerated");
        VERIFY_ENDS(ctl({"--url", cache().address() + "&prefix=other:", "regenerate", "hot"}), 2,
                    "only for shop");
    }

    void aMissingKeyIsComparedWithTheKeysOfItsRecipeOrOfItsFirstWord() {
        const Ctl ctl(cache());
        saveRecipe(ctl, "version = 1\npattern = 'page-{name}'\ncommand = ['printf', 'text']");
        cache().put("page-about", "{\"a\":1}");
        cache().put("user:alice", "\x80\x04N.");
        cache().put("config:menu", "{\"a\":1}");
        cache().put("config:logo", "\x89PNG");
        VERIFY_ENDS(ctl({"regenerate", "page-contact"}), 3, "page-about");
        VERIFY_ENDS(ctl({"regenerate", "user:bob"}, {"printf", "text"}), 3, "user:alice");
        VERIFY_ENDS(ctl({"regenerate", "config:title"}, {"printf", "text"}), 0, "Regenerated");
        VERIFY_ENDS(ctl({"regenerate", "alone"}, {"printf", "text"}), 0, "Its format was not checked");
    }

    void fetchRefreshesNoValueOfAnotherFormat() {
        const Ctl ctl(cache());
        cache().put("hot", "a:0:{}", 30s);
        VERIFY_ENDS(ctl({"fetch", "hot"}, {"printf", "text"}), 0, "PHP serialize");
        QCOMPARE(cache().get("hot"), "a:0:{}");
    }

    void aRecipeLeavesItsNeighboursAlone() {
        const Ctl ctl(cache());
        cache().put("product:1:reviews", "reviews", 30s);
        saveRecipe(ctl, "version = 1\npattern = 'product:{id}'\ncommand = ['printf', '%s', '{id}']");
        const Ran warmed = ctl({"warm", "--match", "product:*", "--all"});
        VERIFY_MENTIONS(warmed.output, "write {id...}");
        QCOMPARE(cache().get("product:1:reviews"), "reviews");
        saveRecipe(ctl, "version = 1\npattern = 'product:{id...}'\ncommand = ['printf', '%s', '{id}']");
        QCOMPARE(ctl({"warm", "--match", "product:*"}).code, 0);
        QCOMPARE(cache().get("product:1:reviews"), "1:reviews");
    }

    void aRecipeRunsOnlyOnItsCaches() {
        const Ctl ctl(cache());
        addProfile(ctl, "shop");
        addProfile(ctl, "staging");
        const QByteArray start = "version = 1\npattern = 'hot'\nkeep = ['hot']\n";
        saveRecipe(ctl, start + "command = ['printf', 'test data']\ncaches = ['Staging']", "a");
        VERIFY_ENDS(ctl({"--profile", "shop", "regenerate", "hot"}), 2, "add \"shop\" to its caches");
        VERIFY_ENDS(ctl({"regenerate", "hot"}), 2, "only for Staging");
        QCOMPARE(ctl({"--profile", "shop", "warm", "--range", "hot"}).code, 1);
        QCOMPARE(ctl({"--profile", "shop", "refresh", "--once"}).code, 2);
        QCOMPARE(ctl({"--profile", "shop", "recipes", "match", "hot"}).code, 1);
        QCOMPARE(cache().get("hot"), absent);

        saveRecipe(ctl, start + "command = ['printf', 'real data']\ncaches = ['shop']", "b");
        for (const auto& [profile, value] : {std::pair("staging", "test data"), {"shop", "real data"}}) {
            QCOMPARE(ctl({"--profile", profile, "regenerate", "hot"}).code, 0);
            QCOMPARE(cache().get("hot"), value);
        }
    }

    void aConfirmationOnProductionNamesEachOrigin() {
        const Ctl ctl(cache());
        const TestOrigin origin;
        const QString host = QString::fromStdString(origin.url().substr(7));
        addProfile(ctl, "shop", {"--production"});
        saveRecipe(ctl, origin.recipe("keep = ['product:1']"));
        for (const QString verb : {"regenerate product:1", "warm --range product:1", "refresh --once"}) {
            VERIFY_ENDS(ctl(QString(verb + " --profile shop").split(' ')), 3, host);
        }
        const Ran typed = ctl({"regenerate", "hot", "--profile", "shop"},
                              {"curl", "http://ops:hunter2@" + host.toStdString() + "/a"});
        VERIFY_ENDS(typed, 3, "curl with " + host);
        QVERIFY(!typed.errors.contains("hunter2"));
        QCOMPARE(origin.calls(), 0U);
    }

    void fetchWritesToProductionOnlyAsAnOperator() {
        const Ctl ctl(cache());
        addProfile(ctl, "shop", {"--production"});
        const QStringList fetch{"--profile", "shop", "fetch", "hot"};
        VERIFY_ENDS(ctl(fetch, {"printf", "new"}), 3, "--confirm");
        QCOMPARE(cache().get("hot"), absent);
        QCOMPARE(ctl(fetch + QStringList{"--confirm", "shop", "--reason", "cron"}, {"printf", "new"}).output,
                 "new");
        QCOMPARE(ctl(fetch, {"false"}).output, "new");
        QCOMPARE(ctl({"fetch", "other"}, {"printf", "new"}).output, "new");
        const auto rows = ctl({"audit", "--json"}).objects();
        QCOMPARE(rows.size(), 1);
        cache().put("cart:1", "a:0:{}");
        VERIFY_ENDS(ctl({"--profile", "shop", "fetch", "cart:2", "--confirm", "shop"}, {"printf", "new"}), 3,
                    "PHP serialize");
        QCOMPARE((QJsonArray{rows[0]["action"], rows[0]["target"], rows[0]["outcome"], rows[0]["reason"]}),
                 (QJsonArray{"fetch", "hot", "regenerated", "cron"}));
    }

    void invalidatingACollectionNeedsForce() {
        const TestCache redis(Topology::Redis);
        const Ctl ctl(redis);
        redis.redis({"RPUSH", "list", "a", "b"});
        redis.redis({"SADD", "set", "a", "b"});
        redis.redis({"ZADD", "zset", "1", "a", "2", "b"});
        redis.redis({"HSET", "hash", "a", "1", "b", "2"});
        redis.redis({"XADD", "stream", "*", "a", "1"});
        redis.redis({"XADD", "stream", "*", "a", "2"});
        for (const QString type : {"list", "set", "zset", "hash", "stream"}) {
            const Ran refused = ctl({"invalidate", type, "--yes", "--json"});
            VERIFY_ENDS(refused, 3, "a Redis " + type + " with 2 members");
            QCOMPARE(refused.objects().at(0)["outcome"], "needs-force");
            VERIFY_ENDS(ctl({"invalidate", type, "--yes", "--force"}), 0, "Deleted");
        }
    }

    void invalidatingBehindAStuckLockNeedsForce() {
        const Ctl ctl(cache());
        cache().put("hot", "old");
        cache().put("lock:hot", "1", std::nullopt);
        VERIFY_ENDS(ctl({"invalidate", "hot", "--yes"}), 3, "lock:hot has no expiry");
        QCOMPARE(cache().get("hot"), "old");
    }

    void aKeyNeverBecomesCode() {
        const Ctl ctl(cache());
        const std::string trace = ctl.path("trace").toStdString();
        const std::string key = "a;>" + trace;
        for (const ops::Arguments& command :
             {ops::Arguments{"sh", "-c", "-e", "echo {key}"},
              {"flock", ctl.path("lock").toStdString(), "-c", "echo {key}"},
              {"php", "-r", "system('echo {key}');"},
              {"/usr/bin/python3", "-c", "import os; os.system('echo {key}')"}}) {
            VERIFY_ENDS(ctl({"regenerate", ops::displayText(key)}, command), 1, "an argument of its own");
            QVERIFY(!QFile::exists(ops::displayText(trace)));
        }
        QCOMPARE(ctl({"regenerate", ops::displayText(key)}, {"sh", "-c", "printf %s \"$0\"", "{key}"}).code, 0);
        QCOMPARE(cache().get(key), key);
    }

    void aCommandGetsNoPasswordOfTheCache() {
        const TestCache redis(Topology::Redis, {"--requirepass", "hunter2"});
        const QString node = ops::displayText(redis.url().endpoints.front().name());
        Ctl ctl;
        for (const char* name :
             {"HERDLOCK_SENTINEL_PASSWORD", "HERDLOCK_PASSWORD_SHOP", "HERDLOCK_WATCH_TOKEN_MONITOR"}) {
            ctl.environment.insert(name, "hunter2");
        }
        ctl.environment.insert("HERDLOCK_URL", "redis://:hunter2@" + node);
        const Ran byUrl = ctl({"fetch", "a"}, {"env"});
        ctl.environment.insert("HERDLOCK_URL", "redis://" + node);
        ctl.environment.insert("HERDLOCK_PASSWORD", "hunter2");
        const Ran byVariable = ctl({"fetch", "b"}, {"env"});
        QVERIFY(byUrl.output.contains("HERDLOCK_KEY=a"));
        QVERIFY(byVariable.output.contains("HERDLOCK_URL=redis://127"));
        QVERIFY(!(byUrl.output + byVariable.output).contains("hunter2"));
    }

    void filesAreForTheirOwnerAlone() {
        const Ctl ctl(cache());
        const auto openToOthers = [&] {
            QStringList paths;
            for (const QString folder : {"config/herdlock", "data/herdlock"}) {
                QDirIterator inside(ctl.path(folder), QDir::AllEntries | QDir::NoDotDot,
                                    QDirIterator::Subdirectories);
                while (inside.hasNext()) {
                    const QFileInfo file = inside.nextFileInfo();
                    paths += !file.isSymLink() && (file.permissions().toInt() & 0x77U) != 0
                                 ? QStringList(file.filePath())
                                 : QStringList();
                }
            }
            return paths;
        };
        addProfile(ctl, "shop");
        QCOMPARE(openToOthers(), QStringList());
        QCOMPARE(ctl({"regenerate", "hot"}, {"printf", "new"}).code, 0);
        QCOMPARE(openToOthers(), QStringList());

        saveRecipe(ctl, "version = 1");
        writeFile(ctl.path("shared.toml"), "version = 1");
        QFile::link(ctl.path("shared.toml"), ctl.path("config/herdlock/recipes/shared.toml"));
        for (const QString path : {"data/herdlock", "data/herdlock/audit.sqlite", "config/herdlock/recipes",
                                   "config/herdlock/recipes/products.toml", "shared.toml"}) {
            QFile::setPermissions(ctl.path(path), QFile::permissions(ctl.path(path)) | QFile::ReadOther);
        }
        QCOMPARE(openToOthers().size(), 5);
        ctl({"profiles"});
        QCOMPARE(openToOthers(), QStringList());
        QVERIFY(QFile::permissions(ctl.path("shared.toml")).testFlag(QFile::ReadOther));
    }
};

HERDLOCK_TEST(SafeWritesTest)

} // namespace herdlock::test

#include "safe_writes_test.moc"
