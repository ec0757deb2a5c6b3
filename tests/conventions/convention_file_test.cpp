#include "catalog/conventions/convention_book.h"
#include "tests/support/test_case.h"

#include <QTemporaryDir>

namespace herdlock::test {

class ConventionFileTest : public QObject {
    Q_OBJECT

    static ops::Conventions read(const QByteArray& content) {
        const QTemporaryDir folder;
        writeFile(folder.filePath("mine.toml"), content);
        return *ops::ConventionBook(folder.path()).current();
    }

    static ops::Masks shippedMasks(const std::string& urlPrefix = {}) {
        return ops::ConventionBook(":/none", urlPrefix).current()->masks;
    }

private slots:
    void aFileAsPeopleSaveItReadsTheSame() {
        const auto conventions = read(
            "\xef\xbb\xbfVersion = 1\r\n\r\nLIKE = 'Redis-Py'\r\nPattern = 'mutex:{key}'\r\nprefix = 'Colon'\r\nNever-Deleted = true");
        QVERIFY(conventions.broken.empty());
        const ops::Convention& mine = *conventions.all.front();
        QCOMPARE(mine.keyOf(must(mine.partsOf("app:mutex:hot"))), "app:hot");
        QVERIFY(!mine.partsOf("mymutex:hot") && mine.neverDeleted);
        QCOMPARE(mine.lockOf("hot"), "mutex:hot");
    }

    void aFileWithoutAKindKeepsItsMeaning() {
        using enum ops::LockKind;
        for (const auto& [fields, kind, declared] :
             std::initializer_list<std::tuple<QByteArray, ops::LockKind, Ttl>>{
                 {"like = 'redis-py'\npattern = 'mutex:{key}'\nexpect = '2m'", Rebuild, 2min},
                 {"like = 'redis-py'\npattern = 'job:*'\nexpect = '2m'", Job, 2min},
                 {"like = 'symfony'\npattern = 'import.*'", Job, {}},
                 {"like = 'dogpile'\npattern = 'dp:{key}'", Rebuild, {}}}) {
            const auto mine = read("version = 1\n" + fields).all.front();
            QCOMPARE(mine->name + " " + nameOf(mine->kind), "mine " + nameOf(kind));
            QCOMPARE(mine->expect, declared);
        }
    }

    void noShippedConventionDeclaresATime() {
        QVERIFY(ops::Conventions::shipped().size() > 30);
        QVERIFY(std::ranges::none_of(ops::Conventions::shipped(),
                                     [](const auto& each) { return each->expect.has_value(); }));
    }

    void aMistakeIsNamedWithItsLine_data() {
        QTest::addColumn<QByteArray>("fields");
        QTest::addColumn<QString>("cause");
        for (const auto& [fields, cause] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"pattern = 'job:*'", "A name alone makes no lock"},
                 {"value = '1'", "pattern is missing"},
                 {"pattern = '*'\nvalue = '1'", "line 2: The pattern must contain some fixed"},
                 {"pattern = 'a:*'\nvalue = '1)|(.*'", "line 3: This is not a regular expression"},
                 {"pattern = 'a:*'\nlike = 'dogpil'", "There are: bull-job, celery-cookbook"},
                 {"pattern = 'a:{id}'\nvalue = '1'\nguards = '{key}'", "line 4: guards uses {key}"},
                 {"pattern = 'a:{id}'\nvalue = '1'\nguards = 'a:{id}'", "not the lock itself"},
                 {"pattern = 'a:*'\nvalue = '1'\nholder = '{host}'", "holder uses {host}"},
                 {"pattern = 'a:*'\nlike = 'python-redis-lock'", "wake_list uses {name}"},
                 {"pattern = 'a:*'\nvalue = '1'\ntype = 'list'", "string, hash or zset"},
                 {"pattern = 'a:*'\nvalue = '1'\nvalue_database = -1", "number of a database"},
                 {"pattern = 'a:*'\nvalue = '1'\nmask = ['']", "stands before a secret"},
                 {"pattern = 'a:*'\nkind = 'possible'", "rebuild, job or data"},
                 {"pattern = 'a:*'\nkind = 'data'\nexpect = '1m'", "line 4: Data has no holder"},
                 {"pattern = 'a:*'\nkind = 'job'\ntype = 'hash'", "need value too"},
                 {"pattern = 'a:*'\nvalue = '1'\nexpected = '5s'", "expected is not a field"}}) {
            QTest::newRow(cause) << QByteArray(fields) << QString(cause);
        }
    }

    void aMistakeIsNamedWithItsLine() {
        QFETCH(QByteArray, fields);
        QFETCH(QString, cause);
        const auto conventions = read("version = 1\n" + fields);
        VERIFY_MENTIONS(conventions.broken.at(0).message, cause);
        QCOMPARE(conventions.all.size(), ops::Conventions::shipped().size());
    }

    void aBrokenFileStillHidesItsSecrets() {
        for (const char* slip : {"expect = '30 sec or so'", "expect = "}) {
            QVERIFY(read("version = 1\nmask = ['sid:']\n" + QByteArray(slip))
                        .masks.displayText("sid:abc")
                        .startsWith("sid:***"));
        }
    }

    void aSessionHasOneMaskInEveryNameAndSentence() {
        const ops::Masks masks = shippedMasks();
        const QString masked = masks.in(
            "memc.sess.key.lock.ab-c,d1, app:memc.sess.key.ab-c,d1 and PHPREDIS_SESSION:ab-c,d1_LOCK.");
        QCOMPARE(masked, QString("memc.sess.key.lock.%1, app:memc.sess.key.%1 and PHPREDIS_SESSION:%1_LOCK.")
                             .arg(masked.mid(19, 15)));
        QVERIFY(masked.mid(19).startsWith("***") && !masked.contains("ab-c"));
        QCOMPARE(masks.in(masked), masked);
        QCOMPARE(masks.displayText("product:1"), "product:1");
        QVERIFY(!masks.globBehind("stars***0123456789ab"));
    }

    void aPrefixThatEndsWhereTheIdBeginsHidesItToo() {
        QVERIFY(
            shippedMasks("PHPREDIS_SESSION:").displayText("k3v9q2m8x7c4b6n1z5a0s8d7f6_LOCK").startsWith("***"));
    }
};

HERDLOCK_TEST(ConventionFileTest)

} // namespace herdlock::test

#include "convention_file_test.moc"
