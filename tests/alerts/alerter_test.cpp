#include "monitor/alerts/alerter.h"
#include "tests/support/monitored.h"
#include "tests/support/watching.h"

#include <QDir>

namespace herdlock::test {

class AlerterTest : public QObject {
    Q_OBJECT

    struct Scene {
        std::unique_ptr<ops::Alerter> newAlerter(const QString& url) {
            return std::make_unique<ops::Alerter>(must(ops::Webhook::parse(url.toStdString())),
                                                  watched.session->home(), watched.clock,
                                                  [this](const QString& warning) { warnings += warning; });
        }
        void restart() {
            alerter.reset();
            alerter = newAlerter(receiver.url());
        }
        void look(Millis later = 1s) {
            watched.look(later);
            alerter->note("shop", watched.monitor.snapshot());
            alerter->step();
        }
        /// Lets this much time pass, in steps.
        void wait(Millis time) const {
            for (Millis passed{}; passed < time; passed += 500ms) {
                watched.clock->advance(500ms);
                alerter->step();
            }
        }

        TestCache cache{Topology::Redis};
        Monitored watched{cache.url()};
        Receiver receiver;
        QStringList warnings;
        std::unique_ptr<ops::Alerter> alerter = newAlerter(receiver.url());
    };

private slots:
    void eachEventIsPostedOnceAcrossRestarts() {
        Scene scene;
        scene.cache.plantLock("lock:@all", 1min);
        scene.look();
        // Before it could be posted.
        scene.restart();
        scene.look();
        scene.wait(2s);
        scene.restart();
        scene.look();
        scene.wait(5s);
        QCOMPARE(scene.receiver.events(), QStringList("opened stale-lock"));
        const QJsonObject opened = scene.receiver.messages().at(0);
        VERIFY_MENTIONS(opened["text"].toString(), "[shop] Critical: `lock:\\x40all` is stale");
        QCOMPARE(opened["cache"], "shop");
        QCOMPARE(opened["severity"], "critical");
        QCOMPARE(opened["subjects"], QJsonArray{"lock:@all"});

        // While no watcher runs.
        must(scene.cache.store()->remove("lock:@all"));
        scene.restart();
        scene.look();
        scene.wait(2s);
        scene.restart();
        scene.look();
        scene.wait(5s);
        QCOMPARE(scene.receiver.events(), (QStringList{"opened stale-lock", "resolved stale-lock"}));
        QCOMPARE(scene.warnings, QStringList());
    }

    void aStormIsOneMessage() {
        Scene scene;
        for (int lock = 0; lock < 300; ++lock) {
            scene.cache.plantLock("lock:" + std::to_string(lock), 1min);
            if (lock == 1 || lock == 100) {
                scene.look();
            }
        }
        scene.look();
        scene.wait(10s);
        QCOMPARE(scene.receiver.events(), QStringList("opened stale-lock"));
        VERIFY_MENTIONS(scene.receiver.messages().at(0)["text"].toString(), "3 opened");
    }

    void aFindingThatComesAndGoesIsToldInSummaries() {
        Scene scene;
        for (int turn = 0; turn < 40; ++turn) {
            scene.cache.plantLock("lock:hot", 1min);
            scene.look();
            scene.wait(2s);
            must(scene.cache.store()->remove("lock:hot"));
            scene.look();
            scene.wait(2s);
        }
        scene.wait(1min);
        qsizetype told = 0;
        for (const QJsonObject& message : scene.receiver.messages()) {
            told += std::max<qsizetype>(message["events"].toArray().size(), 1);
        }
        QCOMPARE(told, 80);
        QCOMPARE(scene.receiver.messages().size(), 33);
    }

    void aFailedPostIsTriedAgainEverMoreSlowly() {
        Scene scene;
        scene.receiver.status = 503;
        scene.cache.plantLock("lock:hot", 1min);
        scene.look();
        scene.wait(20s);
        QCOMPARE(scene.receiver.server().calls(), 5U);
        VERIFY_MENTIONS(scene.warnings.last(), "HTTP 503. The next try is in 16 s");
        must(scene.cache.store()->remove("lock:hot"));
        scene.look();
        scene.receiver.status = 200;
        scene.wait(20s);
        QCOMPARE(scene.receiver.events(), (QStringList{"opened stale-lock", "resolved stale-lock"}));
        QCOMPARE(scene.alerter->status().failures, 5U);
    }

    void noPartOfTheUrlIsToldOrStored() {
        Scene scene;
        scene.alerter = scene.newAlerter(
            QString("http://ada:hunter2@localhost:%1/hunter3?t=hunter4").arg(ops::reservePort()));
        scene.cache.plantLock("lock:hot", 1min);
        scene.look();
        scene.wait(2s);
        VERIFY_MENTIONS(scene.warnings.at(0), "its host");
        const QFileInfo file = QDir(scene.watched.session->home().alerts()).entryInfoList({"*.json"}).at(0);
        const QString all = scene.warnings.join(' ') + readFile(file.filePath()) + file.fileName();
        QVERIFY2(!all.contains("hunter") && !all.contains("localhost"), qPrintable(all));
        QVERIFY(!messageOf(ops::Webhook::parse("ftp://hunter2/")).contains("hunter"));
    }

    void aSecondWatcherWaitsForTheFirstToEnd() {
        Scene scene;
        scene.cache.plantLock("lock:hot", 1min);
        scene.look();
        scene.wait(2s);
        auto first = std::exchange(scene.alerter, scene.newAlerter(scene.receiver.url()));
        scene.look();
        scene.wait(2s);
        VERIFY_MENTIONS(scene.warnings.join(' '), "another watcher");
        first.reset();
        must(scene.cache.store()->remove("lock:hot"));
        scene.look();
        scene.wait(2s);
        QCOMPARE(scene.receiver.events(), (QStringList{"opened stale-lock", "resolved stale-lock"}));
    }
};

HERDLOCK_TEST(AlerterTest)

} // namespace herdlock::test

#include "alerter_test.moc"
