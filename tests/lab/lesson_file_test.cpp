#include "tests/support/ctl.h"
#include "training/lab/lane_code.h"
#include "training/lab/lesson.h"

namespace herdlock::test {

class LessonFileTest : public QObject {
    Q_OBJECT

    using Lesson = ops::lab::Lesson;

private slots:
    void aSavedLessonReadsBackWholeAndRuns() {
        const QTemporaryDir folder;
        const ops::Home home = ops::Home::under(folder.path());
        const Lesson lesson{.title = "Our \"sale\" / <b>",
                            .question = "Why?",
                            .point = "Because.",
                            .leads = {"errors"},
                            .setup = {.lanes = {{ops::lab::Defence::Classic}, {ops::lab::Defence::Wait, true}},
                                      .clients = 5,
                                      .originTime = 150ms,
                                      .duration = 2s,
                                      .script = {{1200ms, ops::lab::Trouble::Expire}}}};
        const QString path = must(lesson.saveIn(home));
        QVERIFY(path.endsWith("/lessons/our-sale-b.toml"));
        QCOMPARE(must(Lesson::ownIn(home).at(0)), lesson);
        VERIFY_MENTIONS(messageOf(lesson.saveIn(home)), "our-sale-b");
        const Ran ran = Ctl()({"lab", "--lesson", path, "--json"});
        QCOMPARE(ran.objects().at(1)["strategy"], "wait+jitter");
    }

    void aSlipIsNamedWithItsLine() {
        const QTemporaryDir folder;
        for (const auto& [line, cause] : {std::pair("lead = 'speed'", "lead names one or two of"),
                                          {"clients = 9000", "line 3"},
                                          {"lanes = 'none, lock'", "'lock'"},
                                          {"findings = '{9.errors}'", "{9.errors} is neither"},
                                          {"claims = 'errors < 1'", "is no claim"},
                                          {"qestion = 'Why?'", "qestion"}}) {
            writeFile(folder.filePath("a.toml"),
                      QByteArray("\xef\xbb\xbfversion = 1\r\ntitle = 'A'\r\n") + line);
            VERIFY_MENTIONS(messageOf(Lesson::readFrom(folder.filePath("a.toml"))), cause);
        }
    }

    void onlyTheLinesThatDifferAreMarked() {
        const ops::lab::Setup setup{.lanes = {{ops::lab::Defence::Wait}, {ops::lab::Defence::Status}}};
        auto code = codeOf(setup.lanes.back(), setup);
        std::erase_if(code, [](const ops::lab::CodeLine& line) { return !line.differs; });
        QCOMPARE(code.size(), 1U);
        VERIFY_MENTIONS(code.front().text, "NOT_THERE_YET");
    }
};

HERDLOCK_TEST(LessonFileTest)

} // namespace herdlock::test

#include "lesson_file_test.moc"
