#include "catalog/recipes/recipe_book.h"
#include "tests/support/test_case.h"

#include <rapidcheck.h>

namespace herdlock::test {

class RecipeFileTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString path() const { return m_directory.filePath("products.toml"); }

    std::shared_ptr<const ops::Recipes> read(const QByteArray& fields) {
        writeFile(path(), "version = 1\npattern = 'product:{id}'\n" + fields);
        return m_book.reload();
    }

    QTemporaryDir m_directory;
    ops::RecipeBook m_book{m_directory.path()};

private slots:
    // Every later release must open these files.
    void keepsFormatOneOfEachSource() {
        const ops::Recipe http =
            read(
                "url = 'https://shop.test/{id}'\nmethod = 'post'\nheaders = ['X-Token: {keychain:shop}']\ntrigger = true\n"
                "locking = 'application'\nlock_key = 'mutex:{key}'\nkeep = ['product:{1..3}']\nevery = '1m'")
                ->all.at(0);
        QCOMPARE(http.source,
                 ops::Source(ops::HttpSource{
                     "https://shop.test/{id}", {"X-Token: {keychain:shop}"}, ops::HttpSource::Method::Post}));
        QCOMPARE(http.writer, ops::Writer::LockingApplication);
        QCOMPARE(must(http.lockName).lockOf("a"), "mutex:a");
        QCOMPARE(http.keep, std::vector<std::string>{"product:{1..3}"});
        QCOMPARE(http.every, 1min);
        const ops::Recipe sql =
            read("database = 'sqlite:/shop'\nquery = 'SELECT {id}'\nresult = 'rows'\nencoding = 'php'")
                ->all.at(0);
        QCOMPARE(sql.source,
                 ops::Source(ops::SqlSource{"sqlite:/shop", "SELECT {id}", ops::SqlSource::Shape::Rows}));
        const ops::Recipe command = read("command = ['php']\nenvironment = ['PW={env:PW}']")->all.at(0);
        QCOMPARE(command.source, ops::Source(ops::CommandSource{{"php"}, {"PW={env:PW}"}}));
        for (const ops::Recipe& recipe : {http, sql, command}) {
            must(m_book.remove("products"));
            must(m_book.add(recipe));
            QCOMPARE(m_book.current()->all.at(0), recipe);
        }
    }

    void aMistakeGivesItsFileLineAndCauseButNoSecret() {
        for (const auto& [fields, errorText] :
             {std::pair("url = 'http://a/'\ntll = 5", "line 4: tll is not a field"),
              {"url = 'http://a/'\ncommand = ['a']", "line 3: A recipe has only one"},
              {"url = 'file:///{id}'", "line 3: The URL must start"},
              {"url = 'http://{id}.a/'", "line 3: The server must be written out"},
              {"url = 'http://a/{sku}'", "line 3: {sku} is not a capture"},
              {"url = 'http://ops:hunter2@a/'", "line 3: The value of 'password'"},
              {"url = 'http://a/?api_key=hunter2'", "line 3: The value of 'api_key'"},
              {"url = 'http://a/'\nheaders = ['Authorization: Bearer hunter2']",
               "line 4: The value of 'Authorization'"},
              {"database = 'postgresql://ops:hunter2@a/b'\nquery = 'SELECT 1'",
               "line 3: The value of 'password'"},
              {"database = 'sqlite:/a'\nquery = 'DELETE FROM t'", "line 4: The query may only read"},
              {"database = 'sqlite:/a'\nquery = 'SELECT 1; COMMIT'", "line 4: The query must be one statement"},
              {"database = 'sqlite:/a'\nquery = \"SELECT '{id}'\"", "line 4: A capture is bound"},
              {"command = ['a']\ntrigger = true\nencoding = 'php'", "line 5: A trigger has no encoding"},
              {"command = ['a']\nkeep = ['user:1']", "line 4: user:1 is to be kept warm"},
              {"command = ['a']\nkeep = ['product:1']\nevery = '1h'", "line 5: The interval"}}) {
            const QString message = read(fields)->broken.at(0).message;
            VERIFY_MENTIONS(message, QString("products.toml, ") + errorText);
            QVERIFY(!message.contains("hunter2"));
        }
    }

    void savingChangesOnlyWhatWasEdited() {
        const QByteArray start =
            "# Ask Ops first.\r\nversion = 1\r\nPattern = 'é:{id}'\r\ncommand = [\r\n  'php', # 8.2\r\n]\r\n";
        writeFile(path(), start + "ttl   = 600  # seconds\r\nlease = 5\r\n");
        const ops::Recipe before = m_book.reload()->all.at(0);
        ops::Recipe after = before;
        after.settings = {.ttl = 1h, .jitterPercent = 5};
        must(m_book.replace(before, after));
        QCOMPARE(readFile(path()), start + "ttl   = \"1h\"  # seconds\r\njitter = 5\r\n");
        VERIFY_MENTIONS(messageOf(m_book.replace(before, after)), "changed meanwhile");
    }

    void anyEditReadsBack() {
        QVERIFY(rc::check([this] {
            const auto text =
                rc::gen::map(rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                                 "'", "\"", "\\", "\n", "\r", "#", "]", "é", "😀", "a", " ")),
                             [](const auto& pieces) {
                                 return std::accumulate(pieces.begin(), pieces.end(), std::string("x"));
                             });
            ops::Recipe before = read("command = ['a']")->all.at(0);
            for (int edit = 0; edit < 2; ++edit) {
                ops::Recipe after = before;
                after.source = ops::CommandSource{
                    {*text, *text}, *rc::gen::element(ops::Arguments(), ops::Arguments{"A=" + *text})};
                RC_ASSERT(m_book.replace(before, after).has_value());
                RC_ASSERT((m_book.current()->all.at(0) == after));
                before = after;
            }
        }));
    }

    void saysWhichOfTwoWins() {
        writeFile(m_directory.filePath("uk.toml"), "version = 1\npattern = '*:uk-{id}-gross'\ncommand = ['a']");
        writeFile(m_directory.filePath("users.toml"),
                  "version = 1\npattern = 'user:{id}:cart'\ncommand = ['a']");
        const auto recipes = read("command = ['a']");
        const QStringList rivalries = recipes->rivalriesOf(*recipes->named("products"));
        QCOMPARE(rivalries.size(), 1);
        VERIFY_MENTIONS(rivalries.front(), "'uk' is used for keys");
    }
};

HERDLOCK_TEST(RecipeFileTest)

} // namespace herdlock::test

#include "recipe_file_test.moc"
