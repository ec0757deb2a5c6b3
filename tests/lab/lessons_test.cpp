#include "tests/support/test_case.h"
#include "training/lab/experiment.h"
#include "training/lab/lesson.h"
#include "training/lab/sequence.h"

#include <future>

namespace herdlock::test {

class LessonsTest : public QObject {
    Q_OBJECT

    /// Of a lesson and a lane, numbered as the class sees them.
    [[nodiscard]] ops::lab::Figures lane(std::size_t lesson, std::size_t number) const {
        return m_runs.at(lesson - 1).lanes.at(number - 1).figures();
    }

    std::vector<ops::lab::Frame> m_runs;

private slots:
    // Each exactly as it is shipped. They mostly sleep, so four at a time share the wait.
    void initTestCase() {
        std::vector<std::future<Result<ops::lab::Frame>>> runs;
        for (const ops::lab::Lesson& lesson : ops::lab::Lesson::all()) {
            if (runs.size() >= 4) {
                runs[runs.size() - 4].wait();
            }
            runs.push_back(std::async(std::launch::async, [&] {
                return ops::lab::Experiment(lesson.setup).run([](const auto&) {}, {});
            }));
        }
        std::ranges::transform(runs, std::back_inserter(m_runs), [](auto& run) { return must(run.get()); });
        QCOMPARE(m_runs.size(), 11U);
    }

    void eachConcludesWithItsPointAndOnlyIfTheRunShowsIt() {
        for (std::size_t place = 0; const ops::lab::Lesson& lesson : ops::lab::Lesson::all()) {
            const QString conclusion = lesson.conclusionOf(m_runs.at(place++));
            VERIFY_MENTIONS(conclusion, lesson.point);
            QVERIFY2(!conclusion.contains('{'), qPrintable(conclusion));
            QVERIFY(!lesson.conclusionOf(ops::lab::Frame::of(lesson.setup)).contains(lesson.point));
        }
    }

    void allLanesGetTheSameRequests() {
        for (const ops::lab::Frame& run : m_runs) {
            for (const ops::lab::LaneFrame& each : run.lanes) {
                QCOMPARE(each.figures().requests, lane(1, 1).requests);
            }
        }
        QVERIFY(std::abs(lane(1, 1).requests - 200 * 2 * 24) < 400);
    }

    void theStampede() {
        QVERIFY(lane(1, 1).peak > 100);
        const auto& samples = m_runs.front().lanes.front().samples;
        const auto spike =
            std::ranges::find_if(samples, [](const auto& sample) { return sample.atOrigin > 100; });
        QVERIFY(spike->at < 9s);
        // While it lasts nobody is answered, and the figures must show that.
        const ops::lab::Figures later =
            std::ranges::lower_bound(samples, spike->at + 3s, {}, &ops::lab::Sample::at)->totals;
        QVERIFY(later.unfinished > 500 && later.p99 > 2s);
        VERIFY_MENTIONS(ops::lab::Lesson::all().front().conclusionOf(m_runs.front()),
                        QString("got %1 calls").arg(lane(1, 1).originCalls));
    }

    void oneLockOneRebuild() {
        QCOMPARE(lane(2, 2).peak, 1);
        QVERIFY(lane(2, 2).originCalls <= 3);
        QVERIFY(lane(2, 1).originCalls > 30 * lane(2, 2).originCalls);
    }

    void statusCodes() {
        QCOMPARE(std::pair(lane(3, 1).empty, lane(3, 2).waited), std::pair(0, 0));
        // Those that got nothing in one lane are about those that waited in the other.
        QVERIFY(lane(3, 2).empty > 500 && lane(3, 1).waited > lane(3, 2).empty * 2 / 3);
    }

    void earlyRefresh() {
        QCOMPARE(std::pair(lane(4, 2).waited, lane(4, 3).waited), std::pair(0, 0));
        QVERIFY(lane(4, 2).stored > lane(4, 1).stored);
    }

    void theUpdater() {
        QCOMPARE(lane(5, 2).rebuilt, 0);
        QVERIFY(lane(5, 2).stored >= 4 && lane(5, 1).rebuilt >= 4);
    }

    void aShortLease() {
        QVERIFY(lane(6, 1).peak >= 2);
        QCOMPARE(lane(6, 1).stored, 0);
        QCOMPARE(std::tuple(lane(6, 2).peak, lane(6, 2).stored, lane(6, 2).errors), std::tuple(1, 1, 0));
    }

    void aCrashedHolder() {
        QCOMPARE(lane(7, 1).originCalls, 0);
        QVERIFY(lane(7, 1).errors > 100 && lane(7, 1).unfinished > 1000);
        // Only the request that was killed.
        QCOMPARE(std::pair(lane(7, 2).errors, lane(7, 3).errors), std::pair(1, 1));
        QCOMPARE(lane(7, 3).waited, 0);
    }

    void aLateHolder() {
        QVERIFY(lane(9, 1).overwritten > 0 && lane(9, 2).fenced > 0);
        QCOMPARE(lane(9, 2).overwritten, 0);
    }

    void theLastLaneLooksNoWorseByWhatItsLessonLeadsWith() {
        for (const std::size_t lesson : {2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U}) {
            const QString lead = ops::lab::Lesson::all().at(lesson - 1).leads.front();
            const auto valueIn = [&](const ops::lab::LaneFrame& each) {
                const auto figures = each.figures().named();
                return std::ranges::find(figures, lead, &std::pair<QString, double>::first)->second;
            };
            QVERIFY2(valueIn(m_runs.at(lesson - 1).lanes.back()) < valueIn(m_runs.at(lesson - 1).lanes.front()),
                     qPrintable(QString::number(lesson)));
        }
    }

    void theRecordedStepsTellOneRebuild() {
        const auto sequence = ops::lab::Sequence::of(m_runs.at(1).lanes.at(1), 0ms);
        QCOMPARE(sequence.clients.size(), 3U);
        QStringList stories;
        for (const std::uint16_t client : sequence.clients) {
            QStringList story;
            for (const ops::lab::Step& step : sequence.steps) {
                story += step.client == client && step.kind != ops::lab::Step::Kind::LockRenewed
                             ? QStringList(captionOf(step.kind))
                             : QStringList();
            }
            stories += story.join(", ");
        }
        stories.sort();
        QCOMPARE(stories, (QStringList{"miss, lock refused, wait, wake", "miss, lock refused, wait, wake",
                                       "miss, lock taken, query, answer, store, lock released"}));
        int calls = 0;
        for (const ops::lab::Sample& sample : m_runs.front().lanes.front().samples) {
            calls += static_cast<int>(std::ranges::count(sample.scene->steps, ops::lab::Step::Kind::CallsOrigin,
                                                         &ops::lab::Step::kind));
        }
        QVERIFY(std::abs(calls - lane(1, 1).originCalls) <= 2);
    }

    void jitter() { QVERIFY(lane(8, 1).peak > 2 * lane(8, 2).peak); }
};

HERDLOCK_TEST(LessonsTest)

} // namespace herdlock::test

#include "lessons_test.moc"
