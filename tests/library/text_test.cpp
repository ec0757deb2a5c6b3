#include "herdlock/store/text.h"
#include "monitor/queries/key_scan.h"
#include "tests/support/test_case.h"

#include <rapidcheck.h>

namespace herdlock::test {

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void escapesOnlyWhatCannotBeShown() {
        QCOMPARE(escapeKey(R"(App\Jobs\Sync <b>*[{ é 鍵 🔑)"), R"(App\Jobs\Sync <b>*[{ é 鍵 🔑)");
        QCOMPARE(escapeKey(std::string("a\0\n\x7f", 4)), R"(a\x00\x0a\x7f)");
        QCOMPARE(escapeKey(R"(\x41 \xZZ \x4)"), R"(\x5cx41 \xZZ \x4)");
        QCOMPARE(escapeKey("\xff\xc3(\xc3"), R"(\xff\xc3(\xc3)");
        QCOMPARE(escapeKey("\xc0\x80\xed\xa0\x80"), R"(\xc0\x80\xed\xa0\x80)");
        QCOMPARE(escapeKey("\xc2\x9b"), R"(\xc2\x9b)");
        QCOMPARE(escapeKey(unescapeKey(R"(\xE2\x80\xAE)")), R"(\xe2\x80\xae)");
    }

    void anyKeyCanBeTypedBackAsPrinted() {
        const auto piece = rc::gen::oneOf(rc::gen::element<std::string>("\\", "x", "5c", "é", "\xf0\x9f"),
                                          rc::gen::container<std::string>(1, rc::gen::arbitrary<char>()));
        QVERIFY(rc::check([&] {
            std::string key;
            for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) {
                key += part;
            }
            RC_ASSERT(ops::parseKey(ops::displayText(key)) == key);
            RC_ASSERT(percentDecode(percentEncode(key)) == key);
            RC_ASSERT(std::ranges::none_of(escapeKey(key), [](unsigned char c) { return c < ' '; }));
        }));
    }

    void readsDurations() {
        for (const auto& [text, expected] : std::map<std::string, Millis>{{"500ms", 500ms},
                                                                          {"20s", 20s},
                                                                          {"5m", 5min},
                                                                          {"2h", 2h},
                                                                          {"31d", 744h},
                                                                          {"90", 90s},
                                                                          {"1.5s", 1500ms},
                                                                          {" 10 MIN ", 10min},
                                                                          {"0", 0ms}}) {
            QCOMPARE(must(parseDuration(text)), expected);
            QCOMPARE(must(parseDuration(durationText(expected))), expected);
        }
        for (const char* wrong : {"", "s", "-1s", "1w", "nan", "inf", "1e3", "1,5s", "5m30s"}) {
            VERIFY_MENTIONS(messageOf(parseDuration(wrong)), "is not a duration");
        }
        VERIFY_MENTIONS(messageOf(parseDuration("99999999999999999999d")), "over the limit");
    }

    void roundsDurationsForReading() {
        QCOMPARE(ops::displayText(250ms), "250 ms");
        QCOMPARE(ops::displayText(99s), "99 s");
        QCOMPARE(ops::displayText(14min + 59s), "14 min");
        QCOMPARE(ops::displayText(3h + 5min), "3 h 5 min");
        QCOMPARE(ops::displayCountdown(9min + 4100ms), "9 min 05 s");
        QCOMPARE(ops::displayCountdown(std::nullopt), "no expiry");
    }

    void typedGlobsKeepBackslashesOfClassNames() {
        QCOMPARE(ops::typedGlob(R"(App\Jobs*)"), R"(App\\Jobs*)");
        QCOMPARE(ops::typedGlob(R"(a\*\x2a\x41\)"), R"(a\*\*A\\)");
    }
};

HERDLOCK_TEST(TextTest)

} // namespace herdlock::test

#include "text_test.moc"
