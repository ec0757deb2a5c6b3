#include "actions/key_lists/key_list.h"
#include "base/files/export.h"
#include "tests/support/test_case.h"

#include <QTemporaryDir>

namespace herdlock::test {

class ExportTest : public QObject {
    Q_OBJECT

    static ops::Export tableOf(const QStringList& texts) {
        return {
            {"key", "note", "ttl_ms"}, "key", static_cast<std::size_t>(texts.size()), [texts](std::size_t row) {
                const QString& text = texts[static_cast<qsizetype>(row)];
                return QJsonArray{text, text, row == 0 ? QJsonValue() : qint64{86'400'000'000}};
            }};
    }

    QTemporaryDir m_folder;

private slots:
    void noCellIsAFormulaOrANumberThatWouldChange() {
        must(writeExport(m_folder.filePath("a.csv"),
                         tableOf({"=1+1", " @x", "a;-1", "say \"hi\", é", "007", "42"}), {}));
        QCOMPARE(readFile(m_folder.filePath("a.csv")),
                 "\xef\xbb\xbfkey,note,ttl_ms\r\n"
                 "\"\\x3d1+1\",\"'=1+1\",\r\n"
                 "\" \\x40x\",\" '@x\",86400000000\r\n"
                 "\"a;\\x2d1\",\"a;'-1\",86400000000\r\n"
                 "\"say \"\"hi\"\", é\",\"say \"\"hi\"\", é\",86400000000\r\n"
                 "\"\\x3007\",\"'007\",86400000000\r\n"
                 "\"42\",\"42\",86400000000\r\n");
    }

    void eitherFormatCanBeWarmedAsItIs() {
        const std::vector<std::string> keys{"=1+1", "a,\"b\";+c", "line\nbreak\xff", "1e5", "-"};
        QStringList texts;
        std::ranges::transform(keys, std::back_inserter(texts),
                               [](const std::string& key) { return ops::displayText(key); });
        for (const char* name : {"b.csv", "b.jsonl"}) {
            must(writeExport(m_folder.filePath(name), tableOf(texts), {}));
            QCOMPARE(must(ops::KeyList::readFrom(m_folder.filePath(name))).keys, keys);
        }
    }

    void aCancelledOrFailedOneLeavesTheOldFile() {
        const QString path = m_folder.filePath("c.csv");
        writeFile(path, "old");
        std::stop_source stop;
        stop.request_stop();
        QCOMPARE(codeOf(writeExport(path, tableOf({"a"}), stop.get_token())), ErrorCode::Cancelled);
        QCOMPARE(readFile(path), "old");
        VERIFY_MENTIONS(messageOf(writeExport(path + "/under.csv", tableOf({"a"}), {})), "cannot be written");
    }
};

HERDLOCK_TEST(ExportTest)

} // namespace herdlock::test

#include "export_test.moc"
