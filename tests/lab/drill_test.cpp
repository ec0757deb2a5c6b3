#include "actions/regenerate/regenerate.h"
#include "tests/support/test_case.h"
#include "training/lab/drill.h"

namespace herdlock::test {

class DrillTest : public QObject {
    Q_OBJECT

private slots:
    void oneLockTurnsStaleAndItsRepairEndsTheDrill_data() {
        QTest::addColumn<ServerKind>("backend");
        QTest::addColumn<std::uint32_t>("seed");
        QTest::addColumn<QString>("cause");
        QTest::newRow("classic") << ServerKind::Memcached << 0U << "no expiry";
        QTest::newRow("crash") << ServerKind::Redis << 1U << "crashed";
    }

    void oneLockTurnsStaleAndItsRepairEndsTheDrill() {
        QFETCH(ServerKind, backend);
        QFETCH(std::uint32_t, seed);
        QFETCH(QString, cause);
        const auto drill = must(ops::lab::Drill::start(backend, seed));
        ops::Session& session = *drill->session();
        std::vector<ops::LockReport> stale;
        await(
            [&] {
                must(session.locks().sweep(ops::LockTracker::Depth::ByName, {}));
                stale = session.locks().poll().locks;
                const bool hasDecoys = stale.size() > 2;
                std::erase_if(
                    stale, [](const ops::LockReport& lock) { return lock.verdict() != ops::Verdict::Stale; });
                return hasDecoys && !stale.empty() && drill->review().failedRequests > 0;
            },
            "the incident");
        QCOMPARE(stale.size(), 1U);
        VERIFY_MENTIONS(drill->review().text(), "Not repaired");

        const auto plan = must(planRegenerate(session, {.key = must(stale[0].identity().guards),
                                                        .replacing = ops::ReleasePlan{stale[0], false}}));
        QCOMPARE(applyRegenerate(session, plan, {}, {}).name(), "regenerated");
        await([&] { return drill->review().repaired; }, "the customers");
        VERIFY_MENTIONS(drill->review().text(), cause);
        VERIFY_MENTIONS(drill->review().text(), "every healthy lock alone");
    }
};

HERDLOCK_TEST(DrillTest)

} // namespace herdlock::test

#include "drill_test.moc"
