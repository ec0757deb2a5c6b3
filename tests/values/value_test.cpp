#include "base/values/encoding.h"
#include "base/values/preview.h"
#include "base/values/value_format.h"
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

    void decodesPhpWithoutRunningOrFollowingAnything() {
        const ops::Preview preview = previewOf("O:4:\"Cart\":2:{s:1:\"a\";a:1:{i:0;b:1;}s:1:\"\x1b\";r:1;}");
        QCOMPARE(preview.decoded,
                 "Cart {\n  \"a\" => [\n    0 => true\n  ]\n  \"\\x1b\" => reference to value 1\n}");
        VERIFY_MENTIONS(previewOf("a:99999999999:{i:0;i:1;}").decoding, "damaged");
        QCOMPARE(previewOf("a:2:{i:0;s:9:\"cut", 20).decoding, "Decoded: PHP serialize.");
    }

    void boundsSizeAndDepthAndNamesWhatItCannotDecode() {
        const auto packed = [](const QByteArray& plain) { return qCompress(plain).mid(4); };
        const ops::Preview bomb = previewOf(packed(QByteArray(10'000'000, 'a')).toStdString());
        QCOMPARE(bomb.decoded.size(), 65536);
        VERIFY_MENTIONS(bomb.decoding, "It stops at");
        VERIFY_MENTIONS(previewOf(QByteArray("a:1:{i:0;").repeated(1500).toStdString()).decoding, "64 levels");
        VERIFY_MENTIONS(previewOf(packed(packed(packed(packed(packed("a"))))).toStdString()).decoding,
                        "zlib is not decoded");
        QCOMPARE(previewOf(packed("\x80\x04\x95").toStdString()).decoding,
                 "Decoded: zlib. Python pickle is not decoded.");
        QCOMPARE(previewOf(QByteArray::fromHex("1f8b0800000000000003cbc80400ac2a93d802000000").toStdString())
                     .decoded,
                 "hi");
    }

    void encodes() {
        QCOMPARE(must(encode("{\"a\":[1]}", ops::Encoding::Php, std::nullopt, memcached)),
                 Value("a:1:{s:1:\"a\";a:1:{i:0;i:1;}}", 4));
        VERIFY_MENTIONS(
            messageOf(encode(std::string(100'000, '['), ops::Encoding::Php, std::nullopt, memcached)),
            "nested deeper");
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
