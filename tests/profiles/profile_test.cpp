#include "catalog/profiles/profile_store.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class ProfileTest : public QObject {
    Q_OBJECT

    static Result<ops::Profile> load(const QByteArray& content) {
        const QTemporaryDir directory;
        writeFile(directory.filePath("shop.toml"), content);
        return ops::ProfileStore(directory.path()).load("shop");
    }

private slots:
    // Every later release must open this file.
    void keepsFormatOne() {
        const QByteArray formatOne =
            "version = 1\nurl = \"redis://ada:@cache:6379/2?prefix=app:\"\nhas_password = true\nread_only = true\n"
            "production = true\nlock_key = \"mutex:{key}\"\nrefresh_at = \"1m\"\n";
        ops::Profile profile{"shop", must(Url::parse("redis://ada:@cache/2?prefix=app:")),
                             true,   true,
                             true,   must(LockName::parse("mutex:{key}")),
                             1min};
        QCOMPARE(must(load(formatOne)), profile);

        const QTemporaryDir directory;
        profile.url.password = "hunter2";
        must(ops::ProfileStore(directory.path()).add(profile));
        QCOMPARE(readFile(directory.filePath("shop.toml")), formatOne);
    }

    void readsFilesAsPeopleSaveThem() {
        const ops::Profile clean =
            must(load("version = 1\nurl = 'redis://h'\nread_only = true\nrefresh_at = '30s'\n"));
        QCOMPARE(
            must(load(
                "\xef\xbb\xbf# Shop\r\n\r\nVersion=1\r\n  URL = \"REDIS://h\"\r\nRead-Only = true\r\nrefresh_at = 30")),
            clean);
    }

    void namesWhatIsBroken() {
        for (const auto& [content, cause] : std::map<QByteArray, QString>{
                 {"", "version = 1"},
                 {"version = 2\nshape = 'new'", "newer Herdlock"},
                 {"version = 1", "url is missing"},
                 {"version = 1\nurl = redis://h", "line 2: This is not TOML"},
                 {"version = 1\n\nurl = 'ftp://h'", "line 3: The URL is wrong"},
                 {"version = 1\nurl = 'redis://h'\nreadonly = true", "line 3: readonly is not a field"},
                 {"version = 1\nurl = 'redis://h'\nread_only = 'yes'", "must be true or false"},
                 {"version = 1\nurl = 'redis://h'\nURL = 'redis://i'", "given twice"},
                 {"version = 1\nurl = 'redis://:hunter2@h'", "password does not belong"},
                 {"version = 1\nurl = 'redis://h'\npassword = hunter2", "line 3"},
                 {QByteArray("\xff\xfev\0", 4), "UTF-8"},
                 {QByteArray(40'000, '#'), "larger than the limit"},
                 {"version = 1\na = " + QByteArray(20'000, '['), "line 2"}}) {
            const QString message = messageOf(load(content));
            VERIFY_MENTIONS(message, "shop.toml");
            VERIFY_MENTIONS(message, cause);
            QVERIFY(!message.contains("hunter2"));
        }
    }

    void neverOverwritesWhatItCannotRead() {
        const QTemporaryDir directory;
        const ops::ProfileStore store(directory.path());
        writeFile(directory.filePath("broken.toml"), "version = 9");
        const ops::Profile usurper{.name = "broken", .url = must(Url::parse("redis://h"))};
        must(store.add({.name = "fine", .url = usurper.url}));

        VERIFY_MENTIONS(messageOf(store.add(usurper)), "is taken");
        VERIFY_MENTIONS(messageOf(store.replace(usurper, usurper)), "newer");
        VERIFY_MENTIONS(messageOf(store.replace(must(store.load("fine")), usurper)), "is taken");
        QCOMPARE(readFile(directory.filePath("broken.toml")), "version = 9");
        const auto listed = store.list();
        QCOMPARE(listed.size(), 2U);
        QVERIFY(!listed[0].profile && listed[1].profile);
    }

    void anEditKeepsCommentsAndYieldsToAnEarlierOne() {
        const QTemporaryDir directory;
        const ops::ProfileStore store(directory.path());
        writeFile(directory.filePath("shop.toml"), "version = 1\nurl = 'redis://h' # Ask first.\n");
        const ops::Profile opened = must(store.load("shop"));
        ops::Profile guarded = opened;
        guarded.readOnly = true;
        must(store.replace(opened, guarded));
        ops::Profile late = opened;
        late.refreshAt = 1min;
        VERIFY_MENTIONS(messageOf(store.replace(opened, late)), "changed meanwhile");
        QCOMPARE(readFile(directory.filePath("shop.toml")),
                 "version = 1\nurl = 'redis://h' # Ask first.\nread_only = true\n");
    }

    void renamesAndRemoves() {
        const QTemporaryDir directory;
        const ops::ProfileStore store(directory.path());
        const Url url = must(Url::parse("redis://h"));
        must(store.add({.name = "old", .url = url}));
        must(store.replace(must(store.load("old")), {.name = "Café v1.2", .url = url}));
        QCOMPARE(store.list().size(), 1U);
        QCOMPARE(store.list().front().name, "Café v1.2");
        must(store.remove("Café v1.2"));
        QVERIFY(store.list().empty());
        for (const char* name : {"", "../out", ".hidden", "a\nb"}) {
            VERIFY_MENTIONS(messageOf(store.add({.name = name, .url = url})), "A name needs");
        }
    }
};

HERDLOCK_TEST(ProfileTest)

} // namespace herdlock::test

#include "profile_test.moc"
