#include "tests/support/ctl.h"

namespace herdlock::test {

class AllCachesTest : public QObject {
    Q_OBJECT

    static void save(const Ctl& ctl, const QString& name, const Url& url, const QStringList& more = {}) {
        QCOMPARE(ctl(QStringList{"profiles", "add", name, "--url", addressOf(url)} + more).code, 0);
    }

    static QStringList statusesIn(const Ran& ran) {
        QStringList lines;
        for (const QJsonObject& cache : ran.objects()) {
            lines += cache["cache"].toString() + " " + cache["status"].toString();
        }
        return lines;
    }

private slots:
    void theWorstComesFirstAndDecides() {
        const TestCache well(Topology::Redis);
        const TestCache ailing(Topology::Memcached);
        TestCache gone(Topology::Redis);
        ailing.put("hot", "old");
        ailing.plantLock("lock:hot", 10min);
        const Ctl ctl;
        const QStringList check{"check", "--all", "--json", "--observe", "0"};
        QCOMPARE(ctl(check).code, 3);
        save(ctl, "a-well", well.url(), {"--group", "staging", "--monitored"});
        QCOMPARE(ctl(check).code, 0);
        writeFile(ctl.path("config/herdlock/profiles/b-broken.toml"), "version = 1");
        QCOMPARE(ctl(check).code, 3);
        save(ctl, "c-ailing", ailing.url());
        QCOMPARE(ctl(check).code, 1);
        save(ctl, "d-gone", gone.url());
        gone.setFrozen(true);
        const Ran all = ctl(check);
        QCOMPARE(statusesIn(all),
                 (QStringList{"d-gone critical", "c-ailing warning", "b-broken unknown", "a-well ok"}));
        QCOMPARE(all.code, 2);

        gone.stop();
        VERIFY_MENTIONS(
            ctl({"check", "--all", "--observe", "0"}).output,
            QRegularExpression("^HERDLOCK CRITICAL - d-gone: The cache is down.*1 of 4 caches are healthy.\n"));
        const Ran health = ctl({"health", "--all", "--observe", "0"});
        VERIFY_MENTIONS(health.output, QRegularExpression(R"(WARNING +c-ailing .* 1 stale\n)"));
        VERIFY_ENDS(health, 4, "d-gone: ");
        const QByteArray metrics = ctl({"health", "--all", "--prometheus", "--observe", "0"}).output;
        QCOMPARE(metrics.count("# TYPE herdlock_status "), 1);
        VERIFY_MENTIONS(metrics,
                        "herdlock_status{cache=\"d-gone\"} 2\nherdlock_status{cache=\"c-ailing\"} 1\n");
        const QJsonObject listed = ctl({"profiles", "--json"}).objects().at(0);
        QCOMPARE(std::pair(listed["group"], listed["monitored"]),
                 (std::pair<QJsonValue, QJsonValue>("staging", true)));
        VERIFY_ENDS(ctl({"health", "--all", "--profile", "a-well"}), 2, "does not go with");
    }

    void aPasswordGoesOnlyToTheCacheThatItIsFor() {
        const TestCache guarded(Topology::Redis, {"--requirepass", "hunter2"});
        const TestCache open(Topology::Redis);
        Ctl ctl;
        save(ctl, "shop-eu", guarded.url(), {"--ask-password"});
        save(ctl, "open", open.url());
        const QStringList check{"check", "--all", "--json", "--observe", "0"};
        ctl.environment.insert("HERDLOCK_PASSWORD", "hunter2");
        const Ran without = ctl(check);
        QCOMPARE(statusesIn(without), (QStringList{"shop-eu unknown", "open ok"}));
        VERIFY_MENTIONS(without.output, "Set HERDLOCK_PASSWORD_SHOP_EU.");
        ctl.environment.insert("HERDLOCK_PASSWORD_SHOP_EU", "hunter2");
        QCOMPARE(ctl(check).code, 0);
        writeFile(ctl.path("config/herdlock/profiles/shop_eu.toml"),
                  "version = 1\nurl = '" + addressOf(open.url()).toUtf8() + "'");
        VERIFY_MENTIONS(ctl(check).output, "would also fit another profile");
        QVERIFY(!replyHas(open.nodes().front(), {"INFO", "commandstats"}, "cmdstat_auth"));
    }

    void aRefusedLoginNamesTheVariableOfItsProfile() {
        const TestCache guarded(Topology::Redis, {"--requirepass", "hunter2"});
        Ctl ctl;
        save(ctl, "shop", guarded.url());
        const QStringList check{"check", "--all", "--observe", "0"};
        VERIFY_MENTIONS(ctl(check).errors, "taken from HERDLOCK_PASSWORD_SHOP");
        ctl.environment.insert("HERDLOCK_PASSWORD_SHOP", "hunter2");
        const Ran with = ctl(check);
        QCOMPARE(std::pair(with.code, with.errors), std::pair(0, QString()));
    }
};

HERDLOCK_TEST(AllCachesTest)

} // namespace herdlock::test

#include "all_caches_test.moc"
