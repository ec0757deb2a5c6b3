#include "tests/support/operator_test.h"

namespace herdlock::test {

/// Locks of the libraries that neither Debian nor npm has, planted as their source writes them.
class ShippedConventionsTest : public OperatorTest {
    Q_OBJECT

    static constexpr const char* hexToken = "9f86d081884c7d659a2feaa0c55ad015";
    static constexpr const char* laravelToken = "Zx81kQpw03LmNbVc";
    static constexpr const char* uuid = "0a1b2c3d-0a1b-4a1b-8a1b-0a1b2c3d4e5f";

    /// An hour ago.
    [[nodiscard]] QDateTime taken() { return ops::dateTimeOf(clock().wallNow() - 1h).toUTC(); }
    [[nodiscard]] std::string takenSeconds() { return std::to_string(taken().toSecsSinceEpoch()); }

    /// Each one's convention, kind, holder if it names one, and age if it tells one.
    QStringList identities(ops::LockTracker::Depth depth = ops::LockTracker::Depth::ByName) {
        QStringList lines;
        for (const ops::LockReport& lock : sweptLocks(depth)) {
            const ops::LockIdentity& identity = lock.identity();
            const auto age = std::chrono::round<std::chrono::minutes>(lock.evidence.age());
            lines += QStringList{identity.convention->name, nameOf(identity.kind), identity.holder.value_or(""),
                                 identity.takenAt ? ops::displayText(Millis(age)) : ""}
                         .join(' ')
                         .simplified();
        }
        lines.sort();
        return lines;
    }

private slots:
    void stringsAreKnownByNameAndValue() {
        const std::string uniqid =
            "457931178" + QString::number(taken().toSecsSinceEpoch(), 16).toStdString() + "5aa9a0.09816528";
        const std::string added = "ADDED:" + taken().toString(Qt::ISODateWithMs).toStdString() + "@web-1";
        cache().put("lock:import", "q83vEjRWeJCrze8SNFZ4kKvN");
        cache().put("users~lock", "");
        cache().put("top:lock", std::string("WEB_07_2210_") + hexToken);
        cache().put("app_framework/command-mail:send", laravelToken);
        cache().put("qo_tasks.add_a-1_b-2", hexToken);
        cache().put("site:lock:cron", uniqid);
        cache().put("site-lock%3Asemaphore%3Acron", "persistent");
        cache().put("wp:transient:doing_cron", takenSeconds() + ".1234567890123456789012", std::nullopt);
        cache().put("job-lock:default:billing", added + ":" + uuid);
        cache().put("shedlock:default:billing", added);
        QCOMPARE(identities(),
                 (QStringList{"celery-once job", "drupal-memcached job", "drupal-redis job 60 min",
                              "fusioncache job WEB_07 pid 2210", "laravel-command job", "python-redis-lock job",
                              "shedlock-memcached job web-1 60 min", "shedlock-redis job web-1 60 min",
                              "spring rebuild", "wordpress-cron job 60 min"}));
        QCOMPARE(lockFindings(), QStringList());
    }

    void freeNamesArePossibleLocks() {
        cache().put("orders:17", uuid);
        cache().put("payout", "q83vEjRWeJCrze8SNFZ4kA==");
        cache().put("app_framework/schedule-" + std::string(40, 'a') + "0315", "b:1;");
        cache().put("illuminate:cache:flexible:created:top", takenSeconds());
        QStringList expected{"redlock possible", "spring-integration possible"};
        if (cache().isRedis()) {
            cache().redis({"HSET", "stock", "mode", "write", uuid + std::string(":17:write"), "1"});
            expected.prepend("redisson-read-write possible " + QString(uuid) + ":17");
        }
        QCOMPARE(identities(), QStringList());
        QCOMPARE(identities(ops::LockTracker::Depth::AlsoByValue), expected);
    }

    void hashesAreKnownAndOneWithoutASafeReleaseIsLeft() {
        const std::string unique = "uniquejobs:" + std::string(hexToken) + ":LOCKED";
        if (!cache().isRedis()) {
            cache().put(unique, "1");
            QVERIFY(look(unique).isOnlyPossible());
            return;
        }
        cache().redis({"HSET", unique, "b4a577edbccf1d805744efa9", takenSeconds() + ".25"});
        cache().redis({"HSET", "zc:k:cad_LOCKED_RECORD_INFO_SYSTEM_CONFIG", "d", "4121-2871910706-9f3a01bc",
                       "t", "", "m", takenSeconds(), "i", "0"});
        cache().redis({"HSET", "sess_k3v9q2m8x7c4b6n1z5a0s8d7f6", "data", "cart", "lock", "1"});
        QCOMPARE(identities(), (QStringList{"magento-cache-lock job pid 4121 60 min",
                                            "sidekiq-unique-job job job b4a577edbccf1d805744efa9 60 min"}));
        const ops::Outcome outcome = release({.lock = look(unique), .force = true});
        QCOMPARE(outcome.name(), "no-safe-release");
        VERIFY_MENTIONS(outcome.message, "Sidekiq's web interface");
        QCOMPARE(cache().redis({"EXISTS", unique}).integer(), 1);
    }
};

HERDLOCK_TEST(ShippedConventionsTest)

} // namespace herdlock::test

#include "shipped_conventions_test.moc"
