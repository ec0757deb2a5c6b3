#include "base/process/run_command.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class LayersTest : public QObject {
    Q_OBJECT

    /// Runs `command` in a copy of the sources, in which `file` has one more include.
    static QString afterPlanting(const QString& file, const QByteArray& include, ops::Arguments command) {
        const QTemporaryDir copy;
        const std::string root = copy.path().toStdString();
        must(ops::runCommand({"env", "-C", SOURCE_DIR, "cp", "-r", "app", "core", "tests", "ui", root}, {},
                             1min, {}));
        writeFile(copy.filePath(file), readFile(copy.filePath(file)) + "#include " + include + "\n");
        command.insert(command.begin(), {"env", "-C", root});
        return messageOf(ops::runCommand(command, {}, 1min, {}));
    }

    static QString checked(const QString& file, const QByteArray& include) {
        return afterPlanting(file, include, {SOURCE_DIR "/.ci/check-layers", "."});
    }

private slots:
    void anIncludeOfALowerLayerPasses() {
        QCOMPARE(checked("core/diagnosis/locks/verdict.cpp", "\"base/text/masks.h\""), "(it worked)");
    }

    void anUpwardIncludeFails() {
        VERIFY_MENTIONS(checked("core/diagnosis/locks/verdict.cpp", "\"monitor/session/session.h\""),
                        "verdict.cpp includes monitor/session/session.h");
    }

    void twoFoldersOfOneLayerMayNotIncludeEachOther() {
        VERIFY_MENTIONS(checked("core/catalog/keys/key_table.cpp", "\"catalog/recipes/recipe.h\""),
                        "core/catalog/keys -> core/catalog/recipes");
    }

    void theDiagnosisDoesNoInputOrOutput() {
        VERIFY_MENTIONS(checked("core/diagnosis/locks/verdict.cpp", "<QFile>"), "must not use");
    }

    void theBuildRefusesAnIncludeThatIsNotLinked() {
        VERIFY_MENTIONS(afterPlanting("core/base/text/display.cpp", "\"catalog/keys/key_table.h\"",
                                      {CMAKE, "-D", "folder=core/base", "-D", "allowed=base,herdlock", "-P",
                                       "core/check_includes.cmake"})
                            .simplified(),
                        "links only");
    }
};

HERDLOCK_TEST(LayersTest)

} // namespace herdlock::test

#include "layers_test.moc"
