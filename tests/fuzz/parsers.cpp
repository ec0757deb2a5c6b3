#include "tests/fuzz/parsers.h"

#include "actions/key_lists/key_list.h"
#include "base/process/command_line.h"
#include "base/values/json.h"
#include "base/values/php_text.h"
#include "base/values/preview.h"
#include "base/values/unwrap.h"
#include "catalog/profiles/connection_string.h"
#include "catalog/sources/address.h"
#include "catalog/sources/http_origin.h"
#include "catalog/sources/sql_statement.h"

namespace herdlock::test {
namespace {

template <std::uint32_t flags>
bool previewIsBoundedAndPrintable(const std::string& bytes) {
    const Head head{.facts = {.type = KeyType::String}, .value = {bytes, flags}, .length = bytes.size()};
    const QString decoded = ops::Preview::of(head).decoded;
    return std::cmp_less(decoded.size(), 40 * ops::unwrapLimit) &&
           std::ranges::none_of(decoded, [](QChar c) { return c.unicode() < ' ' && c != '\n' && c != '\t'; });
}

bool phpReadsWhatItWrites(const std::string& json) {
    const auto serialized = ops::phpFromJson(json);
    const auto end = serialized ? ops::describePhp(*serialized).end : ops::Decoded::End::Whole;
    return end == ops::Decoded::End::Whole || end == ops::Decoded::End::Limit;
}

bool keyListIsBounded(const std::string& bytes) {
    const auto list = ops::KeyList::ofBytes(QByteArray::fromStdString(bytes), "keys.csv");
    const auto typed = ops::KeyList::ofText(QString::fromStdString(bytes));
    return (!list || list->keys.size() <= bytes.size()) && (!typed || typed->keys.size() <= ops::mostWarmKeys);
}

bool queryBindsOnlyCaptures(const std::string& query) {
    const auto statement = ops::SqlStatement::parse(query, {{"id", "1"}});
    return !statement || statement->parameters.empty() ||
           statement->parameters == std::vector<std::string>{"id"};
}

bool keyCannotChooseTheServer(const std::string& url) {
    const auto serverFor = [&](const std::string& id) {
        return ops::Address::of(url)
            .filled({{"id", id}})
            .map([](const QUrl& filled) { return filled.authority(); })
            .value_or(QString());
    };
    return !ops::checkHttpUrl(url, {{"id", "1"}}) || serverFor("1") == serverFor("@b.test:1/");
}

bool commandSurvivesJoining(const std::string& line) {
    const auto arguments = ops::splitCommand(QString::fromStdString(line));
    return !arguments ||
           ops::splitCommand(ops::joinCommand(*arguments)).value_or(ops::Arguments()) == *arguments;
}

bool connectionSurvivesSpelling(const std::string& text) {
    const auto read = ops::ConnectionString::read(QString::fromStdString(text));
    const std::string spelt = read ? read->candidates.front().text() : "redis://a:1";
    return Url::parse(spelt).map(&Url::text) == spelt;
}

constexpr std::array parserChecks{previewIsBoundedAndPrintable<0>,
                                  previewIsBoundedAndPrintable<84>,
                                  phpReadsWhatItWrites,
                                  keyListIsBounded,
                                  queryBindsOnlyCaptures,
                                  keyCannotChooseTheServer,
                                  commandSurvivesJoining,
                                  connectionSurvivesSpelling};

} // namespace

bool parsesSoundly(std::string_view input) {
    return input.empty() || parserChecks.at(static_cast<unsigned char>(input.front()) %
                                            parserChecks.size())(std::string(input.substr(1)));
}

std::vector<std::string> parserSeeds() {
    const std::string php = R"(a:3:{i:0;O:1:"C":1:{s:1:"a";d:0.5;}i:1;C:1:"D":2:{ab}s:1:"e";E:3:"A:b";})";
    const auto seed = [](char parser, const std::string& bytes) { return parser + bytes; };
    return {seed(0, php),
            seed(0, qCompress(QByteArray::fromStdString(php)).mid(4).toStdString()),
            seed(1, QByteArray::fromHex("0002000004733a333a22e0ff00002220011f").toStdString()),
            seed(1, QByteArray::fromHex("0002000024733a333a22e0ff01003fff0001").toStdString()),
            seed(2, R"({"a":[1,-2.5e3,"\u00e9",null,true],"7":{}})"),
            seed(3, "Sale\nname;Key\n\"a;\"\"b\";p:1\r\n"),
            seed(3, "p:{1..3}\n{\"key\":\"a\"}\n"),
            seed(3, "<urlset><url><loc>https://a.test/b</loc></url></urlset>"),
            seed(3, R"([{"key":"a"},"b"])"),
            seed(0, QByteArray::fromHex("82a16193010203a162c403616263").toStdString()),
            seed(0, QByteArray::fromHex("04733a333a2240020161226b").toStdString()),
            seed(7, "A='tcp://u:p/w@a:1/2?auth[]=b&ssl=1&ssh=c@d'"),
            seed(7, "redis-cli -h a -a b --tls"),
            seed(7, "a:1,b:2,password=c,serviceName=d"),
            seed(4, "SELECT 'a''b', \"c\", $x$d$x$ /* e */ FROM t WHERE id = {id}; -- f"),
            seed(5, "https://u:{env:P}@a.test:8/p/{id}?q={id}#f"),
            seed(6, R"(php 'a b' "c\"d" e\ f)")};
}

} // namespace herdlock::test
