#include "base/values/format.h"
#include "catalog/sources/output_check.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class FormatTest : public QObject {
    Q_OBJECT

    static bool admits(const Value& cached, const std::string& fresh) {
        const Value start(cached.bytes.substr(0, ops::formatSampleLength), cached.flags);
        return ops::Format::of(start, start == cached).admits(ops::Format::of(fresh, true));
    }

    static std::string zlib(const QByteArray& plain) { return qCompress(plain).mid(4).toStdString(); }

private slots:
    void textIsReplacedByItsOwnKind() {
        for (const auto& [cached, fresh] : {std::pair("hello", "{\"a\":1}"),
                                            {"", "hello"},
                                            {"[1]", "{}\n"},
                                            {"20", "19.95\n"},
                                            {"<p>a</p>", "Hello <b>you</b>"},
                                            {"<p>caf\xe9</p>", "\n<div>"},
                                            {"[not json", "hello"},
                                            {"café", "naïve"},
                                            {"caf\xe9", "th\xe9 vert"},
                                            {"[NaN]", "[1]"}}) {
            QVERIFY2(admits(cached, fresh), cached);
        }
        for (const auto& [cached, fresh] : {std::pair("{\"a\":1}", "<html>"),
                                            {"{\"a\":1}", "Notice: x\n{\"a\":1}"},
                                            {"{\"a\":1}", "{\"a\":"},
                                            {"42", "error"},
                                            {"<p>a</p>", "{\"a\":\"<p>\"}"},
                                            {"hello", "a:0:{}"},
                                            {"hello", "\x01\x02"},
                                            {"\x01\x02", "\x01\x02"},
                                            {"YTowOnt9YTowOnt9", "hello"},
                                            {"---\n:a: 1\n", "hello"},
                                            {"I42\n.", "42"},
                                            {"[NaN]", "hello"},
                                            {"\xef\xbb\xbf{}", "hello"},
                                            {"gaF0pWhlbGxv", "hello"},
                                            {"a:0:{}", "a:2:{i:0;i:1;"},
                                            {"\x80\x04N.", "\x80\x04N"},
                                            {"<?xml?><rss/>", "<html>Maintenance"},
                                            {"\n\x0bHello world\"\x0b"
                                             "description",
                                             "hello"}}) {
            QVERIFY2(!admits(cached, fresh), cached);
        }
    }

    void flagsNarrowANumber() {
        QVERIFY(admits({"42", 1}, "43"));
        QVERIFY(!admits({"42", 1}, "4.3"));
        QVERIFY(!admits({"", 3}, "hello"));
    }

    void aLongValueIsKnownByItsStart() {
        // Each length cuts it at another place: in a character, an escape, a word or a number.
        for (std::size_t shift = 0; shift < 32; ++shift) {
            const std::string json = "[\"" + std::string(shift, 'x') + "\"" +
                                     QByteArray(",\"é€\\u00e9\",true,-1.5e3,{}").repeated(400).toStdString() +
                                     "]";
            QVERIFY(admits(json, "[]"));
            QVERIFY(!admits(json, "hello"));
            QVERIFY(admits(std::string(shift, 'x') + QByteArray("€😀 ").repeated(900).toStdString(), "hello"));
        }
    }

    void compressionThatNoFlagAnnouncesIsPartOfTheFormat() {
        QVERIFY(admits(zlib("{\"a\":1}"), zlib("[]")));
        QVERIFY(!admits(zlib("{\"a\":1}"), "[]"));
        QVERIFY(!admits(zlib("{\"a\":1}"), zlib("hello")));
        QVERIFY(admits({zlib("{\"a\":1}"), 8}, "[]"));
        QCOMPARE(ops::Format::of({zlib("\x04\x08T"), 3}, true).flags, 1U);
    }

    void aLoginPageIsKnownByItsPasswordField() {
        for (const char* page : {"<form><INPUT name=p TYPE=password>", "Sign in\n<input\n  type = 'password'/>",
                                 "<input @click=\"a>b\" type=\"password\">"}) {
            VERIFY_MENTIONS(messageOf(ops::checkOutput(page, {})), "must_contain");
            QVERIFY(ops::checkOutput(page, {.mustContain = "password"}));
        }
        for (const char* page :
             {"<input type=text name=password>", "<style>input[type=password]{}</style><input>",
              "{\"html\":\"<input type=password>\"}", "<input data-type=password>",
              "<input><p>&lt;input type=\"password\"&gt;"}) {
            QVERIFY2(ops::checkOutput(page, {}), page);
        }
    }
};

HERDLOCK_TEST(FormatTest)

} // namespace herdlock::test

#include "format_test.moc"
