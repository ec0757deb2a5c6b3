#include "herdlock/store/url.h"
#include "tests/manual/manual.h"
#include "tests/support/ctl.h"

namespace herdlock::test {

/// The manual, the help and the completion agree with each other.
class PagesTest : public QObject {
    Q_OBJECT

    static QStringList capturesOf(const QString& pattern, const QString& text) {
        QStringList captures;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
            captures += match.captured(1);
        }
        return captures;
    }

    static QStringList anchorsOf(const QString& page) {
        QStringList anchors = capturesOf("^#+ (.*)", textOfPage(page));
        for (QString& anchor : anchors) {
            anchor = anchor.toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-');
        }
        return anchors;
    }

    /// The help of the program and of every verb, by the verb's words.
    static QMap<QString, QString> allHelp() {
        QMap<QString, QString> helps;
        for (QStringList left{""}; !left.isEmpty();) {
            const QString verb = left.takeFirst();
            const QString help = helps[verb] = Ctl()(verb.split(' ', Qt::SkipEmptyParts) << "--help").output;
            for (const QString& inner : capturesOf("^  ([a-z]+) ", help.section("\nVerbs:", 1))) {
                left += (verb + " " + inner).trimmed();
            }
        }
        return helps;
    }

    static QString completionsOf(const QString& line) {
        const QString script =
            "PATH=$(dirname \"$0\"):$PATH; . \"$1\"; read -ra COMP_WORDS <<<\"$2\";"
            "COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
            "_herdlock \"${COMP_WORDS[0]}\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"";
        const QString completion = SOURCE_DIR "/packaging/completion.bash";
        QProcess bash;
        bash.start("bash", {"-c", script, HERDLOCKCTL, completion, line});
        return Ctl::finish(bash).output.trimmed();
    }

private slots:
    void everyLinkLeadsSomewhereAndEveryPageIsLinked() {
        QStringList broken;
        QStringList unlinked = manualPages();
        for (const QString& page : manualPages()) {
            for (const QString& link : capturesOf("\\]\\(([^):]+)\\)", textOfPage(page))) {
                const QString file = link.section('#', 0, 0);
                const QString target = file.isEmpty() ? page : QDir::cleanPath(page + "/../" + file);
                if (!QFile::exists(SOURCE_DIR "/" + target) ||
                    (link.contains('#') && !anchorsOf(target).contains(link.section('#', 1)))) {
                    broken += page + ": " + link;
                }
                if (page == "README.md") {
                    unlinked.removeAll(target);
                }
            }
        }
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join('\n')));
        QCOMPARE(unlinked.join(' '), "README.md");
    }

    void theManualHasEveryVerbAndOptionAndNoOther() {
        const QString reference =
            textOfPage("docs/reference/command-line.md") + textOfPage("docs/reference/lab.md");
        const auto helps = allHelp();
        QVERIFY(helps.contains("profiles add"));
        QStringList options;
        for (const auto& [verb, help] : helps.asKeyValueRange()) {
            QVERIFY2(reference.contains("`" + verb) || verb.endsWith(" list"), qPrintable(verb));
            options += capturesOf("^  (?:-., ?)?(--[a-z-]+)", help);
        }
        for (const QString& option : std::as_const(options)) {
            QVERIFY2(reference.contains(QRegularExpression(option + "(?![a-z-])")), qPrintable(option));
        }
        // Those of the window, and of curl.
        options += {"--demo", "--page", "--fail"};
        for (const QString& page : manualPages().filter(QRegularExpression("jobs/|reference/"))) {
            for (const QString& option : capturesOf("[ `[](--[a-z][a-z-]+)", textOfPage(page))) {
                QVERIFY2(options.contains(option) || page.endsWith("connecting.md") ||
                             page.endsWith("library.md"),
                         qPrintable(page + ": " + option));
            }
        }
    }

    void everyUrlIsValid() {
        const QByteArrayList urls = examplesOn("docs/reference/connecting.md", "url");
        QVERIFY(!urls.isEmpty());
        for (const QByteArray& url : urls) {
            QCOMPARE(messageOf(Url::parse(url.toStdString())), "(it worked)");
        }
    }

    void verbsAndOptionsAreCompleted() {
        QCOMPARE(completionsOf("herdlockctl wa"), "watch warm");
        QCOMPARE(completionsOf("herdlockctl conventions a"), "add");
        QCOMPARE(completionsOf("herdlockctl warm --la"), "--last-for");
        QCOMPARE(completionsOf("herdlock --page t"), "timeline");
    }
};

HERDLOCK_TEST(PagesTest)

} // namespace herdlock::test

#include "pages_test.moc"
