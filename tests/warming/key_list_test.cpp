#include "actions/warming/key_list.h"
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
              {"key,name\na,Tea\nb,c,Pot\n", "row 3: it has more cells"},
              {"key,name\na,\"Tea\nb,Pot\n", "never closed"},
              {"a\nproduct:{1..5}\n", "line 2: this may be a range"},
              {"{\"key\":\"a\"}\n{\"id\":1}\n", "line 2: this is not one JSON object"},
              {"Export\n{\"key\":\"a\"}\n", "line 1: this is not one JSON object"},
              {"a\n# tea\nb\n", "line 2: this may be a comment"},
              {"user|1\napi|key|x\nuser|3\n", "row 2: 'key' may be a table's header"},
              {"api|key|7\napi|key|8\n", "row 1: 'key' may be a table's header"},
              {"caf\xe9\n", "not text in UTF-8"}}) {
            VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes(content, "keys.txt")), cause);
        }
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes("Product key\na:1\n", "a.csv")),
                        "no column is headed 'key'");
        QCOMPARE(must(ops::KeyList::ofBytes("name,key\nTea,\nPot,a\n", "a.csv")).rowsWithoutKey, 1U);
    }

    void typedRangesCountThrough() {
        QCOMPARE(must(ops::KeyList::ofText("p:{09..10}:{1..2}\n{user:1}:\\xff")).keys,
                 (Keys{"p:09:1", "p:09:2", "p:10:1", "p:10:2", "{user:1}:\xff"}));
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{5..1}")), "counts down");
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{1...5}")), "not a range");
        VERIFY_MENTIONS(messageOf(ops::KeyList::ofText("p:{1..999999999}:{1..999999999999}")), "too many keys");
    }
};

HERDLOCK_TEST(KeyListTest)

} // namespace herdlock::test

#include "key_list_test.moc"
