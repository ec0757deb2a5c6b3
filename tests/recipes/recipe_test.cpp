#include "base/process/command_line.h"
#include "catalog/recipes/recipe_book.h"
#include "tests/support/test_case.h"

#include <QRegularExpression>

#include <rapidcheck.h>

namespace herdlock::test {

class RecipeTest : public QObject {
    Q_OBJECT

    static std::optional<ops::Captures> match(std::string_view pattern, std::string_view key) {
        return must(ops::KeyPattern::parse(pattern)).match(key);
    }

private slots:
    void patternsCapture() {
        QCOMPARE(match("price:{region}:{id...}", "price:eu:44:11"),
                 (ops::Captures{{"region", "eu"}, {"id", "44:11"}}));
        QCOMPARE(match("{name}.html", "a.html.html"), (ops::Captures{{"name", "a.html"}}));
        QCOMPARE(match("report:*", "report:"), ops::Captures());
        QCOMPARE(match("product:{id}", "product:"), std::nullopt);
        QCOMPARE(match("hot", "hot_items"), std::nullopt);
        QCOMPARE(match("*.html", "a.html.gz"), std::nullopt);
        for (const char* wrong : {"", "a{", "{}", "{key}", "{a}{b}", "**", "{a}:{a}", "{a b}"}) {
            VERIFY_MENTIONS(messageOf(ops::KeyPattern::parse(wrong)), "is wrong");
        }
    }

    void aCaptureStopsAtItsSeparators() {
        QCOMPARE(match("product:{id}", "product:1:reviews"), std::nullopt);
        QCOMPARE(match("page/{name}", "page/a/b"), std::nullopt);
        QCOMPARE(match("user_{id}", "user_1_cart"), std::nullopt);
        QCOMPARE(match("v{id}", "v1:cart"), std::nullopt);
        QCOMPARE(match("product:{id}", "product:a-b/c_d.e"), (ops::Captures{{"id", "a-b/c_d.e"}}));
        QCOMPARE(match("*:{id}:cart", "a:b:1:cart"), (ops::Captures{{"id", "1"}}));
        QCOMPARE(must(ops::KeyPattern::parseOfLocks("lock:{key}")).match("lock:a:b"),
                 (ops::Captures{{"key", "a:b"}}));
        QCOMPARE(match("*a*a*a*a*a*a:{id}", std::string(100'000, 'a') + "::"), std::nullopt);
    }

    void matchesAndOverlapsAgreeWithRegularExpressions() {
        QVERIFY(rc::check([] {
            const auto make = [] {
                QString text = "a";
                QString expression = "a";
                for (int part = *rc::gen::inRange(0, 4); part > 0; --part) {
                    const auto kind = *rc::gen::inRange<std::size_t>(0, 3);
                    const QString literal = *rc::gen::element(":", "/", "a", "/a");
                    const QString name = "{c" + QString::number(part);
                    expression +=
                        std::array<QString, 3>{text.back() == '/' ? "[^:/]+" : "[^:]+", ".+", ".*"}.at(kind) +
                        literal;
                    text += std::array<QString, 3>{name + "}", name + "...}", "*"}.at(kind) + literal;
                }
                return std::pair(must(ops::KeyPattern::parse(text.toStdString())),
                                 QRegularExpression(QRegularExpression::anchoredPattern(expression)));
            };
            const auto [one, expression] = make();
            const ops::KeyPattern other = make().first;
            const auto shared = one.overlap(other);
            RC_ASSERT(!shared || (one.match(*shared) && other.match(*shared)));
            for (int tried = 0; tried < 50; ++tried) {
                const std::string key =
                    "a" + *rc::gen::resize(8, rc::gen::container<std::string>(rc::gen::element('a', ':', '/')));
                RC_ASSERT(one.match(key).has_value() == expression.match(ops::displayText(key)).hasMatch());
                RC_ASSERT(shared || !one.match(key) || !other.match(key));
            }
        }));
    }

    void anyKeyHasAnExactPattern() {
        QVERIFY(rc::check([] {
            const auto key = *rc::gen::nonEmpty(
                rc::gen::container<std::string>(rc::gen::element('*', '{', '}', '\\', 'x', '2', 'a', '\xff')));
            RC_ASSERT(match(ops::KeyPattern::exactly(key), key).has_value());
            RC_ASSERT(!match(ops::KeyPattern::exactly(key), key + "a").has_value());
        }));
    }

    // Every later release must open this file.
    void keepsFormatOne() {
        const QTemporaryDir directory;
        writeFile(
            directory.filePath("products.toml"),
            "version = 1\npattern = 'product:{id}'\ncommand = ['php', 'build.php', '{id}']\nttl = '1h'\n"
            "lease = '30s'\nrefresh_at = '5m'\ntimeout = 90\nexpect = '3s'\njitter = 10\nencoding = 'JSON'\nflags = 4\n");
        ops::RecipeBook book(directory.path());
        ops::Recipe written = book.reload()->all.at(0);
        const QTemporaryDir elsewhere;
        ops::RecipeBook other(elsewhere.path());
        must(other.add(written));
        written.name = "twin";
        VERIFY_MENTIONS(messageOf(book.add(written)), "already has this pattern");
        for (const ops::Recipe& recipe : {written, other.current()->all.at(0)}) {
            const Policy policy = recipe.settings.policy({});
            QCOMPARE(recipe.pattern.text(), "product:{id}");
            QCOMPARE(recipe.source, ops::Source(ops::CommandSource{{"php", "build.php", "{id}"}}));
            QCOMPARE(policy.ttl, 1h);
            QCOMPARE(policy.lease, 30s);
            QCOMPARE(policy.longestGeneration, 90s);
            QCOMPARE(policy.jitter, 0.1);
            QCOMPARE(recipe.refreshWindow(), 5min);
            QCOMPARE(recipe.expect, 3s);
            QCOMPARE(recipe.settings.encoding, ops::Encoding::Json);
            QCOMPARE(recipe.settings.flags, 4U);
        }
    }

    void theMostSpecificWinsAndBrokenOnesAreNamed() {
        const QTemporaryDir directory;
        const auto save = [&](const QString& name, const QByteArray& fields) {
            writeFile(directory.filePath(name + ".toml"), "version = 1\n" + fields);
        };
        save("all", "pattern = '*'\ncommand = ['true']");
        save("family", "pattern = 'product:1*'\ncommand = ['true']");
        save("one", "pattern = 'product:1'\ncommand = ['true']");
        save("empty", "pattern = 'x'\ncommand = []");
        save("long lease", "pattern = 'x'\ncommand = ['true']\nttl = 5\nlease = 6");
        save("shell", "pattern = 'x'\ncommand = 'echo x'");
        const auto recipes = ops::RecipeBook(directory.path()).reload();
        QCOMPARE(recipes->find("product:1")->name, "one");
        QCOMPARE(recipes->find("product:12")->name, "family");
        QCOMPARE(recipes->find("x")->name, "all");
        QCOMPARE(recipes->broken.size(), 3U);
        VERIFY_MENTIONS(recipes->broken[0].message, "empty.toml, line 3: command must be a list");
        VERIFY_MENTIONS(recipes->broken[1].message, "shorter than the TTL");
    }

    void splitsTypedCommands() {
        const ops::Arguments arguments{"php", "a b", "it's", "say \"hi\" \\n", "", "$HOME|x"};
        QCOMPARE(must(ops::splitCommand(" php a\\ b \"it's\" \"say \\\"hi\\\" \\n\" '' $HOME'|'x ")),
                 arguments);
        QCOMPARE(must(ops::splitCommand(ops::joinCommand(arguments))), arguments);
        QCOMPARE(ops::joinCommand({"\ufeffa\n"}), u"'\ufeffa\n'");
        VERIFY_MENTIONS(messageOf(ops::splitCommand("curl x | jq")), "without a shell");
        VERIFY_MENTIONS(messageOf(ops::splitCommand("echo 'open")), "never closed");
        VERIFY_MENTIONS(messageOf(ops::splitCommand("  ")), "Type the command");
    }
};

HERDLOCK_TEST(RecipeTest)

} // namespace herdlock::test

#include "recipe_test.moc"
