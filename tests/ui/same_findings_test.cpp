#include "monitor/reports/health_report.h"
#include "tests/support/ctl.h"
#include "tests/ui/window_driver.h"

#include <QJsonArray>

namespace herdlock::test {

class SameFindingsTest : public OnEachServer {
    Q_OBJECT

    struct Step {
        std::function<void()> happens;
        QStringList findings;
    };

    static QStringList findingsIn(const QJsonObject& health) {
        QStringList lines;
        for (const auto& each : health["findings"].toArray()) {
            const QJsonObject finding = each.toObject();
            lines += finding["severity"].toString() + " " +
                     finding["id"].toString().remove(QRegularExpression(R"(/127.*|(?<=broken-file)/.*)"));
        }
        return lines;
    }

private slots:
    void theWindowAndTheCommandLineFindTheSameInOneTimeline() {
        WindowDriver driver;
        Ctl ctl(cache());
        QFile::link(driver.home().config, ctl.path("herdlock"));
        ctl.environment.insert("XDG_CONFIG_HOME", ctl.path(""));
        ctl.environment.insert("XDG_DATA_HOME", ctl.path(""));
        driver.connectTo(cache());
        ui::MonitorFeed& monitor = driver.find<ui::Workspace>().monitor();
        const QString recipe = driver.home().recipes() + "/bad.toml";

        const std::vector<Step> timeline{
            {[] {}, {}},
            {[&] {
                 cache().put("hot", "old");
                 cache().plantLock("lock:hot", 10min);
             },
             {"warning stale/lock:hot"}},
            {[&] {
                 must(cache().store()->remove("hot"));
                 monitor.setWatched(0, "hot", true);
             },
             {"critical stale-with-value-missing/lock:hot", "warning watched-key-missing"}},
            {[&] {
                 cache().put("hot", "new");
                 must(cache().store()->remove("lock:hot"));
                 cache().put("lock:cold", "1", std::nullopt);
             },
             {"warning possibly-abandoned/lock:cold"}},
            {[&] {
                 must(cache().store()->remove("lock:cold"));
                 cache().fill("offer:", 300, "v", 1200s);
                 writeFile(recipe, "version = 1");
             },
             {"warning cliff-ahead/offer:*", "unknown broken-file"}},
            {[&] { cache().stop(); }, {"critical cache-down"}}};
        for (const auto& [happens, findings] : timeline) {
            happens();
            driver.await(
                [&, &wanted = findings] {
                    monitor.refresh();
                    const ops::HealthReport report(monitor.sharedSnapshot(), {});
                    return monitor.snapshot().hasSeenAll() && findingsIn(report.json()) == wanted;
                },
                findings.join(", "));
            QCOMPARE(findingsIn(ctl({"check", "--json", "--observe", "0"}).objects().at(0)), findings);
        }
    }
};

HERDLOCK_TEST(SameFindingsTest)

} // namespace herdlock::test

#include "same_findings_test.moc"
