#include "monitor/alerts/chat_text.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class ChatTextTest : public QObject {
    Q_OBJECT

private slots:
    void aNameStaysText_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char* name, const char* shown) { QTest::newRow(name) << name << shown; };
        row("home", "home");
        row("lock:hot_items", "`lock:hot_items`");
        row("@channel", "`\\x40channel`");
        row("<!here>", "`\\x3c!here\\x3e`");
        row("<https://evil.example|click>", "`\\x3chttps\\x3a//evil\\x2eexample|click\\x3e`");
        row("[click](//x)y", "`[click]\\x28//x)y`");
        row("www.evil.example", "`www\\x2eevil\\x2eexample`");
        row("a` @all `b", "`a\\x60` `\\x40all` `\\x60b`");
        row("~town-square #ops", "`~town-square` `#ops`");
        row("&lt;x", "`\\x26lt;x`");
        row("10.0.0.7:6379", "`10.0.0.7:6379`");
        row("cache.internal:6379", "`cache.internal:6379`");
        row("cache.internal.evil.example", "`cache\\x2einternal\\x2eevil\\x2eexample`");
    }
    void aNameStaysText() {
        QFETCH(const QString, name);
        QFETCH(const QString, shown);
        QCOMPARE(ops::chatText("At 03:10:05, 1,200 (" + name + ").", {"cache.internal:6379"}),
                 "At 03:10:05, 1,200 (" + shown + ").");
        QCOMPARE(ops::parseKey(QString(shown).remove('`')), name.toStdString());
    }

    void theEvidenceJoinsItsSentence() {
        QCOMPARE(ops::asOneSentence("It is stale."), "It is stale.");
        QCOMPARE(ops::asOneSentence("It is stale. It has 1.5 s left. It is old."),
                 "It is stale (It has 1.5 s left; It is old).");
    }
};

HERDLOCK_TEST(ChatTextTest)

} // namespace herdlock::test

#include "chat_text_test.moc"
