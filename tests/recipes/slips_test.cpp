#include "catalog/conventions/convention_book.h"
#include "catalog/recipes/recipe_book.h"
#include "tests/support/ctl.h"

namespace herdlock::test {

class SlipsTest : public QObject {
    Q_OBJECT

    /// Empty for a sound file.
    template <class Book>
    static QString faultOf(const QByteArray& fields, const QString& file = "mine.toml") {
        const QTemporaryDir folder;
        writeFile(folder.filePath(file), "version = 1\n" + fields);
        const auto read = Book(folder.path()).reload();
        return read->broken.empty() ? QString() : read->broken.front().message;
    }

private slots:
    void aMisspeltCaptureIsNamedWithTheRightOne() {
        const auto faultWith = [](const QByteArray& source) {
            return faultOf<ops::RecipeBook>("pattern = 'item:{sku}'\n" + source);
        };
        for (const auto& [source, slip] : {std::pair("command = ['php', '{SKU}']", "{SKU}"),
                                           {"command = ['php', '--of={item_sku}']", "{item_sku}"},
                                           {"command = ['php', '{ sku }']", "{ sku }"},
                                           {"command = ['php', '{suk}']", "{suk}"},
                                           {"command = ['php', '--id={id}']", "{id}"},
                                           {"command = ['php', '{sku}', '{Key}']", "{Key}"},
                                           {"command = ['php']\nenvironment = ['A={Sku}']", "{Sku}"},
                                           {"url = 'http://a.test/{SKU}'", "{SKU}"},
                                           {"url = 'http://a.test/'\nheaders = ['A: {SKU}']", "{SKU}"},
                                           {"database = 'sqlite:/a'\nquery = 'SELECT {SKU}'", "{SKU}"},
                                           {"command = ['php']\nmust_contain = '{SKU}'", "{SKU}"}}) {
            VERIFY_MENTIONS(faultWith(source),
                            QString(slip) + " is not a capture of the pattern. It has {sku}");
        }
        for (const char* sound : {"command = ['awk', '{print}']", "command = ['sh', '-c', 'echo ${SKU}']",
                                  "command = ['jq', '{ SKU}']", "command = ['jq', '{old_sku}', '{sku}']"}) {
            QCOMPARE(faultWith(sound), "");
        }
        VERIFY_MENTIONS(faultOf<ops::ConventionBook>("kind = 'job'\npattern = 'm:{job}'\nguards = '{JOB}'"),
                        "{JOB}, which nothing captures. It can use {job}");
        VERIFY_MENTIONS(faultOf<ops::ConventionBook>("kind = 'rebuild'\npattern = 'm:{KEY}'"),
                        "as {key}, in lower case");
        const TestCache cache(Topology::Redis);
        VERIFY_ENDS(Ctl(cache)({"regenerate", "hot"}, {"printf", "{KEY}"}), 2, "{KEY} is not a capture");
        VERIFY_ENDS(Ctl(cache)({"fetch", "hot"}, {"printf", "{KEY}"}), 2, "{KEY} is not a capture");
        QCOMPARE(cache.get("hot"), absent);
    }

    void aSpaceAtEitherEndIsAnError() {
        for (const char* fields :
             {"pattern = 'item:{sku} '", "pattern = ' item:{sku}'", "pattern = 'item:{sku}\u00a0'",
              "pattern = 'item:{sku}'\nlock_key = 'm:{key} '", "pattern = 'item:{sku}'\nkeep = ['item:1 ']"}) {
            VERIFY_MENTIONS(faultOf<ops::RecipeBook>(QByteArray("command = ['php']\n") + fields),
                            "with a space");
        }
        QCOMPARE(faultOf<ops::RecipeBook>("command = ['php']\npattern = 'item:{sku}\\x20'"), "");
        QVERIFY(must(ops::KeyPattern::parse(ops::KeyPattern::exactly(" a "))).match(" a "));
        VERIFY_MENTIONS(faultOf<ops::ConventionBook>("kind = 'job'\npattern = 'm:{job} '"),
                        "ends with a space");
        VERIFY_ENDS(Ctl()({"--url", "redis://127.0.0.1:1", "--lock-key", "m:{key} ", "locks"}), 2,
                    "ends with a space");
    }

    void severalKeysInOneTextAreAnError() {
        for (const auto& [keep, cause] : {std::pair("'item:1, item:2'", "must be a list"),
                                          {"['item:1, item:2']", "several keys"},
                                          {"['item:1 item:2']", "several keys"},
                                          {"['item:1, 2']", "several keys"},
                                          {"['item:{1,2}']", "several keys"}}) {
            VERIFY_MENTIONS(faultOf<ops::RecipeBook>(
                                QByteArray("command = ['php']\npattern = 'item:{sku...}'\nkeep = ") + keep),
                            cause);
        }
    }

    void aNewPatternInheritsThePrefix() {
        const QTemporaryDir folder;
        writeFile(folder.filePath("mine.toml"),
                  "version = 1\nlike = 'laravel-overlap'\npattern = 'report:{name}'");
        writeFile(folder.filePath("plain.toml"),
                  "version = 1\nlike = 'laravel-overlap'\npattern = 'report:{name}'\nprefix = 'none'");
        const auto conventions = ops::ConventionBook(folder.path()).current();
        QVERIFY(ops::conventionNamed(conventions->all, "mine")->partsOf("shop_cache_report:daily"));
        QVERIFY(!ops::conventionNamed(conventions->all, "plain")->partsOf("shop_cache_report:daily"));
    }

    void aMisnamedFileIsNamedAsIgnored() {
        for (const QString file : {"items.toml.txt", "items.TOML"}) {
            const QString said =
                file + " is ignored, because its name does not end in .toml. Rename it to items.toml.";
            VERIFY_MENTIONS(faultOf<ops::RecipeBook>("pattern = 'a'\ncommand = ['php']", file), said);
            VERIFY_MENTIONS(faultOf<ops::ConventionBook>("pattern = 'a'\nkind = 'job'", file), said);
            const Ctl ctl;
            writeFile(ctl.path("config/herdlock/profiles/" + file), "version = 1\nurl = 'redis://a'");
            VERIFY_ENDS(ctl({"profiles"}), 2, said);
        }
        for (const char* file : {"items.toml~", "items.toml.bak", "README.txt"}) {
            QCOMPARE(faultOf<ops::RecipeBook>("broken", file), "");
        }
    }
};

HERDLOCK_TEST(SlipsTest)

} // namespace herdlock::test

#include "slips_test.moc"
