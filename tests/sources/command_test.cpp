#include "base/process/run_command.h"
#include "catalog/sources/command_arguments.h"
#include "catalog/sources/origin.h"
#include "tests/support/gate.h"

#include <future>

namespace herdlock::test {

class CommandTest : public QObject {
    Q_OBJECT

    static tl::expected<std::string, ops::CommandError> shell(const std::string& script,
                                                              Millis timeout = 1min) {
        return ops::runCommand({"sh", "-c", script}, {}, timeout, {});
    }

private slots:
    void givesTheExactOutput() {
        QCOMPARE(must(shell(R"(printf 'a\000b\n'; echo noise >&2)")), std::string("a\0b\n", 4));
        QCOMPARE(must(shell("true")), "");
        QCOMPARE(must(shell("head -c 3000000 /dev/zero; head -c 3000000 /dev/zero >&2")).size(), 3'000'000U);
    }

    void passesTheKeyAsBytes() {
        const ops::Arguments echo{"sh", "-c", "printf '%s|%s' \"$0\" \"$HERDLOCK_KEY\"", "{key}"};
        const auto through = [&](const std::string& key) {
            return must(ops::Origin::of(ops::CommandSource{echo}, {})->ask({{{"key", key}}, 1min, {}}));
        };
        QCOMPARE(through("\xff '$(id)\n"), "\xff '$(id)\n|\xff '$(id)\n");
        QCOMPARE(through(std::string("a\0", 2)), R"(a\x00|a\x00)");
    }

    void insideAnArgumentACaptureHoldsOnlyInertCharacters() {
        const auto through = [](const std::string& key) {
            return ops::Origin::of(ops::CommandSource{{"printf", "%s", "id={key}"}}, {})
                ->ask({{{"key", key}}, 1min, {}});
        };
        QCOMPARE(must(through("App:7_a-b.é")), "id=App:7_a-b.é");
        for (const char active : std::string_view(" \t\n!\"#$%&'()*+,/;<=>?@[\\]^`{|}~\xff")) {
            VERIFY_MENTIONS(messageOf(through(std::string("a") + active)), "for code");
        }
        for (const char* key : {"a--b", "a..b"}) {
            VERIFY_MENTIONS(messageOf(through(key)), "for code");
        }
    }

    void noCaptureBecomesAnOption() {
        const ops::Placeholders captures{{"key", "file:-o/x"}, {"id", "-o/x"}};
        for (const char* argument : {"{id}", "{id...}", "{id}.txt", "ls {id}"}) {
            VERIFY_MENTIONS(messageOf(ops::checkArguments({"sort", argument}, captures)), "for an option");
        }
        const ops::CommandSource source{{"sh", "-c", "printf %s \"$ID $0\"", "{key}"}, {"ID={id}"}};
        QCOMPARE(must(ops::Origin::of(source, {})->ask({captures, 1min, {}})), "-o/x file:-o/x");
    }

    void afterSshNoArgumentIsWhole() {
        for (const ops::Arguments& command : {ops::Arguments{"ssh", "web", "build", "{id}"},
                                              {"sudo", "-u", "app", "/usr/bin/ssh", "web", "build", "{id}"},
                                              {"sh", "-c", "cd /; ssh web build \"$0\"", "{id}"}}) {
            QVERIFY(ops::checkArguments(command, {{"id", "42"}}));
            VERIFY_MENTIONS(messageOf(ops::checkArguments(command, {{"id", "a;b"}})), "ssh would");
        }
        QVERIFY(ops::checkArguments({"php", "/srv/.ssh/list.php", "{id}"}, {{"id", "a;b"}}));
    }

    void aLongComplaintIsNotCutInsideAWord() {
        QCOMPARE(messageOf(shell("printf 'secret %0996d' 0 >&2; exit 1")).section('\n', 1), QString(996, '0'));
    }

    void namesEachWayOfFailing() {
        QCOMPARE(messageOf(shell("echo half; echo 'no database' >&2; exit 7")),
                 "The command sh exited with status 7.\nno database");
        VERIFY_MENTIONS(messageOf(shell("kill -9 $$")), "killed by signal 9");
        VERIFY_MENTIONS(messageOf(shell("sleep 600", 50ms)), "timeout of 50ms");
        VERIFY_MENTIONS(messageOf(ops::runCommand({"no-such-program"}, {}, 1min, {})),
                        "no-such-program cannot be started");
        QCOMPARE(codeOf(shell("exec cat /dev/zero")), ErrorCode::TooBig);
    }

    void outputThatOutlastsTheCommandIsKept() {
        // The filter starts to pass the output on only once the command has gone.
        const ops::Arguments filtered{
            "bash", "-c", "exec > >(until grep -q zombie /proc/$$/status; do :; done; cat); echo whole"};
        QCOMPARE(must(ops::runCommand(filtered, {}, 1min, {})), "whole\n");
    }

    void aChildLeftInTheBackgroundNeitherBlocksNorSurvives() {
        const qint64 child = QByteArray::fromStdString(must(shell("sleep 600 & printf $!"))).toLongLong();
        QVERIFY(child > 0);
        QTRY_VERIFY(!isRunning(child));
    }

    void cancellingEndsAGroupThatMovedAway() {
        const Gate gate;
        ops::Arguments command = gate.command("late");
        command.insert(command.begin(), {"timeout", "600"});
        std::stop_source stop;
        auto run = std::async(std::launch::async,
                              [&] { return ops::runCommand(command, {}, 10min, stop.get_token()); });
        gate.awaitCalls(1);
        stop.request_stop();
        QCOMPARE(codeOf(run.get()), ErrorCode::Cancelled);
        QTRY_VERIFY(!isRunning(gate.callers().front().toLongLong()));
    }
};

HERDLOCK_TEST(CommandTest)

} // namespace herdlock::test

#include "command_test.moc"
