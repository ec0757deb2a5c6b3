#include "training/grading/examiner.h"

#include "training/grading/test_bed.h"
#include "training/lab/lesson.h"

namespace herdlock::ops::lab {
namespace {

using Copies = TestBed::Copies;
using Ending = CopyRecord::Ending;
/// A sentence on what went well, or on what went wrong.
using Finding = tl::expected<QString, QString>;

constexpr std::chrono::seconds usualTtl = 10min;
/// It allows for a lease of 30 s.
constexpr Millis patience = 45s;

class Examiner {
public:
    Examiner(TestBed& bed, int clients) : m_bed(bed), m_clients(clients) {}

    Finding play(Scenario scenario) {
        switch (scenario) {
        case Scenario::Cold:
            return oneRebuild(usualTtl, 1s);
        case Scenario::Expiry:
            return expiry();
        case Scenario::SlowOrigin:
            return oneRebuild(usualTtl, 8s);
        case Scenario::KilledHolder:
            return killedHolder();
        case Scenario::PausedHolder:
            return pausedHolder();
        case Scenario::OriginError:
            return originError();
        case Scenario::CacheDown:
            break;
        }
        return cacheDown();
    }

    /// But for the one that only fills the cache.
    [[nodiscard]] int calls() const { return static_cast<int>(m_bed.callers().size()) - m_callsBefore; }

private:
    static Finding wrong(const QString& sentence) { return tl::unexpected(sentence); }

    [[nodiscard]] Copies endingAs(Copies copies, Ending ending) const {
        std::erase_if(copies, [&](std::size_t copy) { return m_bed.recordOf(copy).ending != ending; });
        return copies;
    }

    /// Fails unless each has printed a value of the origin's.
    [[nodiscard]] Finding allPrinted(const Copies& copies) const {
        for (const auto& [ending, form] :
             {std::pair(Ending::Running, QObject::tr("%1 of %2 copies were still waiting after %3.")),
              {Ending::Error, QObject::tr("%1 of %2 copies ended with an error, such as '%3'.")},
              {Ending::OtherOutput,
               QObject::tr("%1 of %2 copies printed something other than the value, such as '%3'.")}}) {
            if (const Copies some = endingAs(copies, ending); !some.empty()) {
                const QString words = m_bed.recordOf(some.front()).words;
                const QString said =
                    words.isEmpty() && ending == Ending::Error ? QObject::tr("(it said nothing)") : words;
                return wrong(form.arg(QString::number(some.size()), QString::number(copies.size()),
                                      ending == Ending::Running ? displayText(patience) : said));
            }
        }
        return QString();
    }

    [[nodiscard]] QString whatWentWrong(const Copies& copies) const {
        const Finding printed = allPrinted(copies);
        return printed ? QString() : printed.error();
    }

    /// Gives the copy that calls the origin first.
    tl::expected<std::size_t, QString> awaitCall(const Copies& copies) {
        m_bed.await([&] { return calls() > 0 || m_bed.haveEnded(copies); }, patience);
        if (calls() == 0) {
            return tl::unexpected(QObject::tr("No copy called the origin.") + " " + whatWentWrong(copies));
        }
        const std::size_t caller = m_bed.callers().at(static_cast<std::size_t>(m_callsBefore));
        if (std::ranges::count(copies, caller) == 0) {
            return tl::unexpected(
                QObject::tr("A copy called the origin by another URL than its HERDLOCK_LAB_ORIGIN."));
        }
        return caller;
    }

    /// A copy that starts late would find the value cached, and so never be tested.
    void awaitArrivals(const Copies& copies) {
        const auto haveArrived = [&] {
            return calls() > 1 || m_bed.connections() >= endingAs(copies, Ending::Running).size();
        };
        m_bed.await(haveArrived, 5s);
    }

    Finding oneRebuild(std::chrono::seconds ttl, Millis originTime) {
        m_bed.hold();
        const Copies copies = m_bed.start(m_clients, ttl);
        if (const auto caller = awaitCall(copies); !caller) {
            const bool neverExpired = m_callsBefore > 0 && calls() == 0 && allPrinted(copies);
            return wrong(
                neverExpired
                    ? QObject::tr(
                          "The old value was still served after its TTL, and no copy called the origin. Store it for HERDLOCK_TTL seconds.")
                    : caller.error());
        }
        const Millis called = m_bed.elapsed();
        awaitArrivals(copies);
        m_bed.wait(std::max(originTime - (m_bed.elapsed() - called), Millis(500)));
        m_bed.answer();
        m_bed.awaitEnd(copies, patience);
        if (calls() > 1) {
            return wrong(
                QObject::tr(
                    "%1 copies made %2 calls to the origin, where one would do. The second came %3 after the first.")
                    .arg(m_clients)
                    .arg(calls())
                    .arg(displayText(pauseBeforeSecondCall())));
        }
        return allPrinted(copies).map([&](const QString&) {
            return QObject::tr("One copy called the origin, and all %1 printed the value.").arg(m_clients);
        });
    }

    [[nodiscard]] Millis pauseBeforeSecondCall() const {
        std::vector<Millis> starts;
        for (const CopyRecord& record : m_bed.records()) {
            std::ranges::transform(record.atOrigin, std::back_inserter(starts), &Span::from);
        }
        std::ranges::sort(starts);
        const auto first = static_cast<std::size_t>(m_callsBefore);
        return starts.size() > first + 1 ? starts[first + 1] - starts[first] : 0ms;
    }

    Finding fillCache(std::chrono::seconds ttl) {
        m_bed.answer();
        const Copies first = m_bed.start(1, ttl);
        m_bed.awaitEnd(first, patience);
        return allPrinted(first)
            .map([this](const QString& nothing) {
                m_callsBefore = calls();
                return nothing;
            })
            .map_error([](const QString& why) {
                return QObject::tr("The copy that was to fill the cache failed.") + " " + why;
            });
    }

    Finding expiry() {
        // The same for every copy, since some libraries judge a value's age by the reader's TTL.
        constexpr std::chrono::seconds ttl = 6s;
        if (Finding filled = fillCache(ttl); !filled) {
            return filled;
        }
        // Jitter may lengthen a TTL, and memcached counts in whole seconds.
        m_bed.wait(ttl + ttl / 2 + 1500ms);
        return oneRebuild(ttl, 1s);
    }

    Finding killedHolder() {
        Copies others = m_bed.start(m_clients, usualTtl);
        return awaitCall(others).and_then([&](std::size_t holder) {
            m_bed.kill(holder);
            std::erase(others, holder);
            const Millis killed = m_bed.elapsed();
            m_bed.answer();
            m_bed.awaitEnd(others, patience);
            const QString before = QObject::tr("The copy that called the origin was killed.") + " ";
            return allPrinted(others)
                .map([&](const QString&) {
                    return before + QObject::tr("The others had a value after %1.")
                                        .arg(displayText(m_bed.elapsed() - killed));
                })
                .map_error([&](const QString& why) { return before + why; });
        });
    }

    Finding pausedHolder() {
        // It is alone at first, so that its value is surely the oldest.
        const Copies first = m_bed.start(1, usualTtl);
        if (const auto caller = awaitCall(first); !caller) {
            return wrong(caller.error());
        }
        m_bed.setPaused(first.front(), true);
        m_bed.wait(200ms);
        m_bed.answer();
        const Copies others = m_bed.start(m_clients - 1, usualTtl);
        m_bed.awaitEnd(others, patience);
        m_bed.setPaused(first.front(), false);
        const auto isNewer = [this](std::size_t copy) { return m_bed.recordOf(copy).value > 1; };
        if (std::ranges::none_of(others, isNewer)) {
            return wrong(
                QObject::tr(
                    "While the holder was frozen no other copy got a value, so its late write could not be tested.") +
                " " + whatWentWrong(others));
        }
        if (!m_bed.awaitEnd(first, patience)) {
            return wrong(QObject::tr("The holder had not ended %1 after it woke.").arg(displayText(patience)));
        }
        const Copies last = m_bed.start(1, usualTtl);
        m_bed.awaitEnd(last, patience);
        return allPrinted(last).and_then([&](const QString&) -> Finding {
            if (!isNewer(last.front())) {
                return wrong(QObject::tr(
                    "The holder woke after another copy had stored a newer value, and overwrote it with its old one."));
            }
            if (const CopyRecord& holder = m_bed.recordOf(first.front()); holder.ending == Ending::Error) {
                return QObject::
                    tr("The holder woke late, overwrote nothing, and ended with the error '%1'. If that is a timeout, it never came to its write.")
                        .arg(holder.words);
            }
            return QObject::tr(
                "The holder woke after another copy had stored a newer value, and left that alone.");
        });
    }

    Finding originError() {
        constexpr Millis recovery = 10s;
        m_bed.setFailing(true);
        m_bed.answer();
        const Copies first = m_bed.start(1, usualTtl);
        if (const auto caller = awaitCall(first); !caller) {
            return wrong(caller.error());
        }
        // One that keeps trying may well succeed once the origin is back.
        m_bed.awaitEnd(first, 5s);
        m_bed.setFailing(false);
        const Millis mended = m_bed.elapsed();
        // A short back-off after an error is allowed, so a copy that is turned away is followed by another.
        Copies later;
        for (; m_bed.elapsed() - mended < recovery - 1s && !m_bed.isOver(); m_bed.wait(1s)) {
            later = m_bed.start(1, usualTtl);
            if (!m_bed.awaitEnd(later, recovery - (m_bed.elapsed() - mended))) {
                return wrong(
                    QObject::tr(
                        "After one error of the origin, a later call was still waiting after %1. The lock may have been left held.")
                        .arg(displayText(recovery)));
            }
            if (const CopyRecord& record = m_bed.recordOf(later.front());
                record.ending == Ending::OtherOutput) {
                return wrong(
                    QObject::tr(
                        "After an error of the origin, a later call printed '%1' as the value, so that error was cached.")
                        .arg(record.words));
            }
            if (allPrinted(later)) {
                return QObject::tr("The origin's error was not cached, and a call succeeded %1 later.")
                    .arg(displayText(m_bed.elapsed() - mended));
            }
        }
        return wrong(QObject::tr("For %1 after one error of the origin, no later call got the value.")
                         .arg(displayText(recovery)) +
                     " " + whatWentWrong(later));
    }

    Finding cacheDown() {
        // Or a command that cannot even start would pass.
        if (Finding filled = fillCache(usualTtl); !filled) {
            return filled;
        }
        m_bed.stopCache();
        const Copies copies = m_bed.start(m_clients, usualTtl);
        m_bed.awaitEnd(copies, patience);
        Copies doubtful = endingAs(copies, Ending::Running);
        doubtful = doubtful.empty() ? endingAs(copies, Ending::OtherOutput) : doubtful;
        return allPrinted(doubtful)
            .map([&](const QString&) {
                return QObject::tr(
                           "With the cache down every copy ended: %1 with a value, and %2 with an error.")
                    .arg(endingAs(copies, Ending::Value).size())
                    .arg(endingAs(copies, Ending::Error).size());
            })
            .map_error([](const QString& why) { return QObject::tr("The cache was down.") + " " + why; });
    }

    TestBed& m_bed;
    int m_clients;
    int m_callsBefore = 0;
};

} // namespace

Result<Grade> examine(const GradingSetup& setup, Scenario scenario, const std::stop_token& stop) {
    return TestBed::open(setup, stop).and_then([&](const std::unique_ptr<TestBed>& bed) -> Result<Grade> {
        Examiner examiner(*bed, setup.clients);
        const Finding finding = examiner.play(scenario);
        if (const auto& fault = bed->fault()) {
            return tl::unexpected(*fault);
        }
        if (stop.stop_requested()) {
            return failure(ErrorCode::Cancelled, QObject::tr("The grading was cancelled."));
        }
        const bool isBroken = bed->callers().empty();
        const int lesson = lessonOn(scenario);
        const QString advice = isBroken
                                   ? QObject::tr("It never reached the origin, so check the command itself.")
                                   : QObject::tr("Lesson %1, \"%2\", explains it.")
                                         .arg(lesson)
                                         .arg(Lesson::all().at(static_cast<std::size_t>(lesson) - 1).title);
        return Grade{scenario, finding.has_value(), examiner.calls(),
                     finding ? *finding : finding.error().trimmed() + " " + advice, bed->records()};
    });
}

} // namespace herdlock::ops::lab
