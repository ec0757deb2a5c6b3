#include "actions/regenerate/regenerate.h"
#include "actions/regenerate/trial.h"
#include "tests/support/operator_test.h"

namespace herdlock::test {

class FormatsTest : public OperatorTest {
    Q_OBJECT

    std::string php(const char* client, const char* verb, const std::string& json) {
        return must(ops::runCommand(
            {"php", supportFile("formats.php").toStdString(), cache().isRedis() ? "redis" : "memcached",
             std::to_string(cache().url().endpoints.front().port), client, "hot", verb, json},
            {}, 1min, {}));
    }

    void store(const std::string& output, ops::Encoding encoding) {
        const auto plan = must(planRegenerate(
            session(),
            {.key = "hot", .command = {"printf", "%s", output}, .settings = {.encoding = encoding}}));
        QCOMPARE(applyRegenerate(session(), plan, {}, {}).name(), "regenerated");
    }

    Value cached() { return must(must(cache().store()->read("hot"))).value; }

private slots:
    void phpAndLaravelReadBackWhatWasWritten() {
        for (
            const std::string json :
            {"{\"z\":1,\"name\":\"Té \\\"x\\\";\\u0000\",\"7\":[1.5,1e40,2.0,null,true,[],{}],\"07\":-9223372036854775808,\"z\":18446744073709551615}",
             "[]", "\"text\"", "\"\"", "42", "0.1", "true"}) {
            store(json, ops::Encoding::Php);
            QCOMPARE(php("plain", "get", json), "same");
            QCOMPARE(php("laravel", "get", json), "same");
        }
    }

    void tryingComparesWithWhatPhpStored() {
        php("laravel", "set", "{\"name\":\"Tea\",\"price\":5}");
        const auto trialOf = [this](const std::string& output, std::optional<ops::Encoding> encoding) {
            const ops::Recipe recipe{.pattern = must(ops::KeyPattern::parse("hot")),
                                     .source = ops::CommandSource{{"echo", output}},
                                     .settings = {.encoding = encoding}};
            return must(tryRecipe(session(), recipe, "hot", {}));
        };
        const Value before = cached();
        QCOMPARE(trialOf("{\"name\":\"Tea\",\"price\":5}", ops::Encoding::Php).comparisonName(), "same");
        QCOMPARE(trialOf("{\"name\":\"Tea\",\"price\":6}", ops::Encoding::Php).difference.filter("price"),
                 (QStringList{"-   \"price\" => 5", "+   \"price\" => 6"}));
        VERIFY_MENTIONS(must(trialOf("{}", std::nullopt).warning), "--encoding php");
        VERIFY_MENTIONS(must(trialOf("{}", ops::Encoding::Json).warning), "can read it");
        QCOMPARE(cached(), before);
        QVERIFY(audited().empty());
    }
};

HERDLOCK_TEST(FormatsTest)

} // namespace herdlock::test

#include "formats_test.moc"
