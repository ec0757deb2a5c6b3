#include "actions/key_lists/key_list.h"
#include "catalog/keys/key_range.h"
#include "tests/support/test_case.h"

#include <QStringEncoder>

namespace herdlock::test {

class KeyListTest : public QObject {
    Q_OBJECT

    using Keys = std::vector<std::string>;

private slots:
    void everyWayOfSavingGivesTheSameKeys_data() {
        QTest::addColumn<QByteArray>("content");
        const auto row = [](const char* name, const QByteArray& content) { QTest::newRow(name) << content; };
        row("lines.txt", "a:1\nb,é\n");
        row("windows.txt", "\xef\xbb\xbf"
                           "a:1 \r\n\r\nb,é");
        row("mac.txt", "a:1\rb,é\r");
        row("listing.jsonl", "{\"key\":\"a:1\",\"ttl_ms\":null}\r\n\n{\"ttl_ms\":5,\"key\":\"b,é\"}\n");
        row("comma.csv", "name,key\n\"Tea, \"\"green\"\"\nleaves\",a:1\nPot,\"b,é\"\n");
        row("semicolon.csv",
            "\xef\xbb\xbfSale; March;\r\n;;\r\nName; KEY ;Price\r\nTea;a:1;1,50\r\n;;\r\nPot;b,é;2\r\n");
        row("hint.csv", "sep=;\nkey;name\na:1;12\" pot\nb,é;x\n");
        row("excel.csv", "key;name\r\na:1;Caf\xe9\r\nb,\\xc3\\xa9;x\r\n");
        row("piped", "Spring sale\nname;key\nTea;a:1\nPot;b,é\n");
        row("one column.csv", "Key\na:1\n\"b,é\"\n");
        row("no header.csv", "a:1\n\"b,é\"\n");
        row("two exports.txt", "key|n\na:1|1\nkey|n\nb,é|2\n");
        row("named.csv", "hits,Cache Key\n7,a:1\n8,\"b,é\"\n");
        row("trailing.csv", "a:1;\n;\n\"b,é\";\n");
        row("trailing.txt", "a:1,\nb,é,\n");
        row("array.json", "[\n  \"a:1\",\r\n  \"b,\\u00e9\"\n]");
        row("objects.json", R"({"count": 2, "items": [{"Key": "a:1"}, {"Key": "b,é"}]})");
        row("psql.txt", " key | n\n-----+---\n a:1 | 1\n b,é | 2\n(2 rows)\n\n");
        row("mysql.txt", "+-----+\n| key |\n+-----+\n| a:1 |\n| b,é |\n+-----+\n");
        row("unicode.txt", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
                               QString("name\tkey\r\nTea\ta:1\r\nPot\tb,é\r\n")));
    }

    void everyWayOfSavingGivesTheSameKeys() {
        QFETCH(QByteArray, content);
        QCOMPARE(must(ops::KeyList::ofBytes(content, QTest::currentDataTag())).keys, (Keys{"a:1", "b,é"}));
    }

    void whatIsAmbiguousIsRefusedWithItsCause() {
        for (const auto& [content, cause] :
             {std::pair("id,name\n1,Tea\n", "no column is headed 'key'"),
              {"key,Key\na,b\n", "two columns"},
              {"key,name\na,Tea\nb,c,Pot\n", "line 3: it has more cells"},
              {"key,name\na,\"Tea\nb,Pot\n", "never closed"},
              {"a\nproduct:{1..5}\n", "line 2: this may be a range"},
              {"{\"key\":\"a\"}\n{\"id\":1}\n", "line 2: this is not one JSON object"},
              {"Export\n{\"key\":\"a\"}\n", "line 1: this is not one JSON object"},
              {"a\n# tea\nb\n", "line 2: this may be a comment"},
              {"user|1\napi|key|x\nuser|3\n", "line 2: 'key' may be a table's header"},
              {"api|key|7\napi|key|8\n", "line 1: 'key' may be a table's header"},
              {"caf\xe9\n", "not text in UTF-8"}}) {
            VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes(content, "keys.txt")), cause);
        }
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes("Product key\na:1\n", "a.csv")),
                        "line 1: 'Product key'");
        QCOMPARE(must(ops::KeyList::ofBytes("name,key\nTea,\nPot,a\n", "a.csv")).rowsWithoutKey, 1U);
    }

    void whatIsNoListOfKeysIsNeverTakenAsItStands() {
        for (const char* name : {"list.txt", "list.csv"}) {
            for (
                const auto& [content, cause] :
                {std::pair("sku\nitem:1\nitem:2\n", "line 1: 'sku' seems to be a heading"),
                 {"Address\nhttps://a.test/\n", "line 1: 'Address' seems to be a heading"},
                 {"Winter offers\n\nitem:1\n", "line 1: 'Winter offers' has spaces"},
                 {"item:1\nitem:2\ntotal\n", "line 3: 'total' seems to be a row of totals"},
                 {"key;n\nitem:1;4\nGrand Total;4\n", "line 3: 'Grand Total' seems to be a row of totals"},
                 {"key;n\nitem:1;4\nMade on Monday\n", "line 3: 'Made on Monday' stands alone"},
                 {"item:1;4\nitem:2;5\n",
                  "line 1: this is a table, but no column is headed 'key'. Choose a column (--column in herdlockctl): 1 ('item:1'), 2 ('4')"},
                 {"item:1 Tea\nitem:2 Pot\n", "line 1: 'item:1 Tea' has spaces"},
                 {"item:1 item:2\n", "several keys"},
                 {" 9) \"item:1\"\n10) \"item:2\"\n",
                  "line 1: this seems to be the numbered output of redis-cli"},
                 {"item:1\nitem:\u200b2\n", "line 2: it has the invisible character U+200B"},
                 {"item:1\n#N/A\n", "line 2: '#N/A' is a spreadsheet's error"},
                 {"- item:1\n- item:2\n", "line 1: this seems to be an item of a list"},
                 {"17\n18\n", "seem to be ids"},
                 {"::1 - - [1/May/2026:03:10:00 +0000] \"GET /a HTTP/2\" 200 7 \"(a; b)\"\n::1 \"GET /b HTTP/2\" \"(a; b)\"\n",
                  "line 1: this seems to be a line of an access log"},
                 {"NOAUTH Authentication required.\n", "a program's message"},
                 {"https://ada:pw@a.test/\n", "a URL with a password"},
                 {"[\"item:1\",\n\"item:2\"", "line 2: the JSON is damaged"},
                 {"[\"item:1\", null]", "item 2: this is neither"},
                 {"item:1\nNULL\n", "line 2: 'NULL' seems to be left by the program"},
                 {"item:1\n#item:2\n", "line 2: '#item:2' seems to be left"},
                 {"keys:\nitem:1\n", "line 1: 'keys:' seems to be a title"},
                 {R"({"error": "denied", "details": ["a"]})", "a server's error"},
                 {R"(["item:1 "])", "starts or ends with a space"},
                 {R"(["1", "2"])", "seems to be an id"},
                 {"PK\x03\x04", "a workbook"},
                 {" \r\n", "it is empty"},
                 {"key,n\n", "holds no keys"}}) {
                VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes(content, name)), cause);
            }
        }
    }

    void keysThatAreOnlyUnusualAreTaken() {
        for (const QByteArray content :
             {"homepage\nitem:1", "products\nmenu", "user|1\nuser|2", "item:1\nsearch:red shoes",
              "total:orders\n{u:1}:a", "geo:1.5,2\nitem:1"}) {
            QCOMPARE(must(ops::KeyList::ofBytes(content, "list.txt")).keys,
                     (Keys{content.split('\n').at(0).toStdString(), content.split('\n').at(1).toStdString()}));
        }
        QCOMPARE(must(ops::KeyList::ofBytes("geo:1,2\ngeo:3,4", "list.txt", {.key = "{value}"})).keys,
                 (Keys{"geo:1,2", "geo:3,4"}));
    }

    void aColumnIsChosenAndMadeIntoKeys() {
        const QByteArray table =
            "Offers in May;;\r\nName;Item No;Price\r\n\"Tea; black\";007;1,50\r\nPot;8;2,00\r\n";
        for (const auto& [content, column] : {std::pair(table, "item no"),
                                              {table, "2"},
                                              {"x,007\ny,8\n", "2"},
                                              {"id\n007\n8\n", "ID"},
                                              {"007\n8\n", ""},
                                              {R"([{"no": "007"}, {"no": 8}])", "no"},
                                              {R"(["007", 8])", ""}}) {
            QCOMPARE(must(ops::KeyList::ofBytes(content, "list.txt", {column, "item:{value}"})).keys,
                     (Keys{"item:007", "item:8"}));
        }
        const auto unchosen = ops::KeyList::ofBytes(table, "list.csv");
        VERIFY_MENTIONS(messageOf(unchosen), "'Name', 'Item No', 'Price'");
        QCOMPARE(unchosen.error().columns.at(1), (ops::ListColumn{"Item No", "007"}));
        for (const auto& [content, column, key, cause] :
             {std::tuple(table, "Number", "item:{value}", "no column is headed 'Number'"),
              {table, "Item No", "", "seems to hold ids"},
              {table, "Item No", "item:{id}", "{id} is none of"},
              {table, "Item No", "item", "it needs {value}"},
              {table, "Name", "page:{path}", "line 3: 'Tea; black' is not a URL"},
              {table + "Total;15;\r\n", "Item No", "item:{value}", "line 5: 'Total'"},
              {"no\n4.01E+12\n", "no", "item:{value}",
               "line 2: '4.01E+12' seems to be a number that a spreadsheet"},
              {"Handle\nred-mug\npot\n", "", "item:{value}", "line 1: 'Handle' seems to be a heading"},
              {"p.id\nA1\nA2\n", "", "item:{value}", "line 1: 'p.id' seems to be a heading"},
              {"1 Mug\n2 Pot\n", "", "item:{value}", "line 1: '1 Mug' seems to be more than one value"},
              {"no,n\n'007,1\n", "no", "item:{value}", "line 2: ''007' seems to be left"},
              {"id\n1\n2\n", "", "item:{value}", "line 1: 'id' seems to be a heading"}}) {
            VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes(content, "list.csv", {column, key})), cause);
        }
    }

    void typedRangesCountThrough() {
        QCOMPARE(must(ops::KeyList::ofText("p:{09..10}:{1..2}\n{user:1}:\\xff")).keys,
                 (Keys{"p:09:1", "p:09:2", "p:10:1", "p:10:2", "{user:1}:\xff"}));
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{5..1}")), "counts down");
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{1...5}")), "not a range");
        VERIFY_MENTIONS(messageOf(ops::expandRanges("p:{1-5}", 9)), "not a range");
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{1..999999999}:{1..999999999999}")), "too many keys");
    }
};

HERDLOCK_TEST(KeyListTest)

} // namespace herdlock::test

#include "key_list_test.moc"
