#include "tests/support/operator_test.h"

namespace herdlock::test {

class RealReadersTest : public OperatorTest {
    Q_OBJECT

    struct Reader {
        std::string script;
        std::string library;
        bool needsMemcached = false;
    };

    std::string run(const Reader& reader, const ops::Arguments& arguments) {
        const std::map<std::string, std::string> programs{
            {"py", "/usr/bin/python3"}, {"php", "php"}, {"rb", "/usr/bin/ruby"}};
        ops::Arguments command{programs.at(reader.script),
                               supportFile("libraries/values.").toStdString() + reader.script,
                               cache().isRedis() ? "redis" : "memcached",
                               std::to_string(cache().url().endpoints.front().port), reader.library};
        command.insert(command.end(), arguments.begin(), arguments.end());
        const auto output = ops::runCommand(command, {}, 1min, {});
        return output ? *output : output.error().message;
    }

    /// A command that prints the library's own bytes for this text.
    ops::Arguments printing(const Reader& reader, const std::string& text) {
        run(reader, {"scratch", "set", text});
        const QString file = home().data + "/output";
        writeFile(file, QByteArray::fromStdString(cache().get("scratch")));
        return {"cat", file.toStdString()};
    }

    static ops::Arguments json() { return {"printf", "%s", "{\"text\":\"new\"}"}; }

private slots:
    void aSerializedValueIsReplacedOnlyByItsOwnFormat() {
        for (const Reader& reader : std::vector<Reader>{{"rb", "rails"},
                                                        {"rb", "dalli", true},
                                                        {"py", "dogpile"},
                                                        {"py", "flask"},
                                                        {"py", "pymemcache", true},
                                                        {"py", "msgpack"},
                                                        {"php", "serialize"},
                                                        {"php", "igbinary"},
                                                        {"php", "by-hand"}}) {
            if (reader.needsMemcached && cache().isRedis()) {
                continue;
            }
            const std::string cached = reader.library + ":1";
            const std::string missing = reader.library + ":2";
            QCOMPARE(run(reader, {cached, "set", "old"}), "");
            for (const std::string& key : {cached, missing}) {
                const ops::Outcome outcome = regenerate({.key = key, .command = json()});
                VERIFY_MENTIONS(outcome.message, "--encoding");
                VERIFY_MENTIONS(outcome.message, ops::displayText(cached));
                QCOMPARE(outcome.name(), "format-mismatch");
            }
            QCOMPARE(run(reader, {cached, "get"}), "old");
            QCOMPARE(cache().get(missing), absent);
            const ops::Arguments command = printing(reader, "new");
            for (const std::string& key : {missing, cached}) {
                VERIFY_MENTIONS(regenerate({.key = key, .command = command}).message, "Regenerated");
                QCOMPARE(run(reader, {key, "get"}), "new");
            }
        }
    }

    void aFormatWithoutASignatureNeedsAnEncoding() {
        const Reader reader{"py", "protobuf"};
        // With 40 bytes of text, the whole message is printable.
        for (const std::string& old : {std::string("old"), std::string(40, 'o')}) {
            run(reader, {"hot", "set", old});
            QCOMPARE(regenerate({.key = "hot", .command = json()}).name(), "format-mismatch");
            QCOMPARE(run(reader, {"hot", "get"}), old);
        }
        QCOMPARE(regenerate({.key = "hot",
                             .command = printing(reader, "new"),
                             .settings = {.encoding = ops::Encoding::Raw}})
                     .name(),
                 "regenerated");
        QCOMPARE(run(reader, {"hot", "get"}), "new");
    }

    void jsonKeepsTheFlagsThatTheApplicationWrote() {
        for (const std::string script : {"py", "php", "rb"}) {
            const Reader reader{script, "json"};
            run(reader, {script + ":1", "set", "old"});
            for (const std::string& key : {script + ":2", script + ":1"}) {
                QCOMPARE(
                    regenerate({.key = key, .command = json(), .settings = {.encoding = ops::Encoding::Json}})
                        .name(),
                    "regenerated");
                QCOMPARE(run(reader, {key, "get"}), "new");
            }
        }
    }

    void aStringStaysAStringWhateverItHolds() {
        const std::uint32_t pythonText = cache().isRedis() ? 0 : 16;
        for (const auto& [old, encoding] :
             {std::pair(Value("0"), ops::Encoding::Json), {Value("12345", pythonText), ops::Encoding::Raw}}) {
            cache().put("hot", old);
            QCOMPARE(regenerate({.key = "hot", .command = json(), .settings = {.encoding = encoding}}).name(),
                     "regenerated");
            QCOMPARE(must(must(cache().store()->read("hot"))).value.flags, old.flags);
        }
    }

    void phpKeepsTheFlagsOfAnApplicationThatSerializesByItself() {
        for (const Reader& reader : {Reader{"php", "by-hand"}, Reader{"php", "serialize"}}) {
            run(reader, {"hot", "set", "old"});
            QCOMPARE(regenerate({.key = "hot", .command = json(), .settings = {.encoding = ops::Encoding::Php}})
                         .name(),
                     "regenerated");
            QCOMPARE(run(reader, {"hot", "get"}), "new");
        }
    }

    void aCompressedValueIsJudgedByWhatItHolds() {
        const Reader reader = cache().isRedis() ? Reader{"rb", "rails"} : Reader{"py", "compressed"};
        const std::string old(5000, 'o');
        run(reader, {"hot", "set", old});
        QCOMPARE(regenerate({.key = "hot", .command = json()}).name(), "format-mismatch");
        QCOMPARE(run(reader, {"hot", "get"}), old);
        const Reader plain = cache().isRedis() ? reader : Reader{"py", "pymemcache"};
        QCOMPARE(regenerate({.key = "hot", .command = printing(plain, "new")}).name(), "regenerated");
        QCOMPARE(run(reader, {"hot", "get"}), "new");
    }
};

HERDLOCK_TEST(RealReadersTest)

} // namespace herdlock::test

#include "real_readers_test.moc"
