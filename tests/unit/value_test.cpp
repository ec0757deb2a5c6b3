#include "ops/values/encoding.h"
#include "ops/values/preview.h"
#include "ops/values/value_format.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class ValueTest : public QObject {
    Q_OBJECT

    static ops::Preview previewOf(const std::string& bytes, std::uint64_t beyond = 0) {
        return ops::Preview::of({.facts = {.type = KeyType::String},
                                 .value = bytes,
                                 .length = bytes.size() + beyond,
                                 .whole = beyond == 0});
    }

    static constexpr Capabilities memcached{.keepsFlags = true};

private slots:
    void knowsWrappedFormats() {
        for (const char* serialized :
             {"a:1:{i:0;i:1;}", "O:3:\"Foo\":0:{}", "s:2:\"hi\";", "i:-5;", "d:0.5;", "b:1;", "N;"}) {
            QCOMPARE(ops::wrappedFormat(serialized), "PHP serialize");
        }
        QCOMPARE(ops::wrappedFormat("\x80\x04\x95"), "Python pickle");
        QCOMPARE(ops::wrappedFormat("\x1f\x8b\x08"), "gzip");
        for (int level = 1; level <= 9; ++level) {
            QCOMPARE(ops::wrappedFormat(qCompress(QByteArray(500, 'a'), level).mid(4).toStdString()), "zlib");
        }
        QCOMPARE(ops::wrappedFormat({"42", 1}), "memcached flags 1");
        for (const char* plain : {"", "42", "a: 1", "N; and more", "x^2 + y", "{\"a\":1}", "i:am"}) {
            QCOMPARE(ops::wrappedFormat(plain), std::nullopt);
        }
    }

    void indentsJsonWithoutChangingIt() {
        const ops::Preview preview = previewOf("{\"z\":12345678901234567890, \"a\":[{},\"x\\\",{\"]}");
        QCOMPARE(preview.best, ops::Preview::Form::Decoded);
        QCOMPARE(preview.decoded,
                 "{\n  \"z\": 12345678901234567890,\n  \"a\": [\n    {},\n    \"x\\\",{\"\n  ]\n}");
        QVERIFY(previewOf("{not json}").decoded.isEmpty());
    }

    void saysWhenOnlyTheStartIsShown() {
        const ops::Preview preview = previewOf("{\"a\":\"cut", 2039);
        QCOMPARE(preview.length, "2.0 KiB, first 9 bytes shown");
        QCOMPARE(preview.decoded, "{\n  \"a\": \"cut");
    }

    void showsBinaryAsHexAndTextWithoutControls() {
        const ops::Preview binary = previewOf(std::string("A\0\xff", 3));
        QCOMPARE(binary.as(binary.best).simplified(), "0000 41 00 ff A..");
        QCOMPARE(previewOf("one\r\n\ttwo and a \x1b[31m colour").text, "one\n\ttwo and a \\x1b[31m colour");
        QCOMPARE(previewOf("").format, "empty");
    }

    void encodes() {
        QCOMPARE(must(encode("x", ops::Encoding::Raw, std::nullopt, memcached)), Value("x", 0));
        QCOMPARE(must(encode("7\n", ops::Encoding::Json, std::nullopt, memcached)), Value("7\n", 6));
        QCOMPARE(must(encode("{}", ops::Encoding::Json, 0, memcached)), Value("{}", 0));
        for (const char* wrong : {"", "<html>", "1,2", "1],[2"}) {
            VERIFY_MENTIONS(messageOf(encode(wrong, ops::Encoding::Json, std::nullopt, memcached)), "not JSON");
        }
    }
};

HERDLOCK_TEST(ValueTest)

} // namespace herdlock::test

#include "value_test.moc"
