#include "base/text/time_span.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class TimeSpanTest : public QObject {
    Q_OBJECT

private slots:
    void readsEachWayToSayATime_data() {
        QTest::addColumn<QString>("since");
        QTest::addColumn<QString>("until");
        QTest::addColumn<QString>("span");
        const auto row = [](const char* since, const char* until, const char* span) {
            QTest::addRow("%s/%s", since, until) << since << until << span;
        };
        row("", "", "2026-03-09 03:30:00 to 2026-03-10 03:30:00");
        row("2h", "90m", "2026-03-10 01:30:00 to 02:00:00");
        row(" 3:10", "03:20:05", "2026-03-10 03:10:00 to 03:20:05");
        row("23:00", "01:00", "2026-03-09 23:00:00 to 2026-03-10 01:00:00");
        row("03:00", "04:00", "2026-03-10 03:00:00 to 04:00:00");
        row("", "2026-03-01", "2026-02-28 00:00:00 to 2026-03-01 00:00:00");
        row("03:00", "2026-03-01 04:00", "2026-03-01 03:00:00 to 04:00:00");
        row("2026-03-01t03:10", "2026-03-01 03:20:30.250", "2026-03-01 03:10:00 to 03:20:30");
        row("1h", "2h", "comes after the end");
        row("last night", "", "'last night' is not a time");
        row("0310", "", "is not a time");
        row("2027-01-01", "2027-01-02", "is in the future");
        row("25:00", "", "is not a time");
        row("2026-02-30", "", "is not a time");
    }
    void readsEachWayToSayATime() {
        QFETCH(const QString, since);
        QFETCH(const QString, until);
        QFETCH(const QString, span);
        const auto given = [](const QString& text) {
            return text.isEmpty() ? std::nullopt : std::optional(text);
        };
        const WallTime now = ops::wallTimeOf(QDateTime({2026, 3, 10}, {3, 30}).toMSecsSinceEpoch());
        const auto parsed = ops::TimeSpan::parse(given(since), given(until), now);
        VERIFY_MENTIONS(parsed ? displayText(*parsed) : messageOf(parsed), span);
    }

    void aZoneIsHonoured() {
        QCOMPARE(ops::isoText(must(ops::parseTime("2026-03-01T03:10:00+05:30", {}))),
                 "2026-02-28T21:40:00.000Z");
    }
};

HERDLOCK_TEST(TimeSpanTest)

} // namespace herdlock::test

#include "time_span_test.moc"
