#include "tests/manual/manual.h"
#include "tests/support/test_cache.h"

#include <QProcess>

namespace herdlock::test {

/// Builds the manual's programs as a project without Qt would, in both of the manual's ways.
class LibraryTest : public QObject {
    Q_OBJECT

    static QString run(const QString& program, const QStringList& arguments) {
        QProcess process;
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, arguments);
        const bool succeeded = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit &&
                               process.exitCode() == 0;
        const QByteArray output = process.readAll();
        if (!succeeded) {
            qFatal("%s %s failed: %s", qPrintable(program), qPrintable(arguments.join(' ')),
                   output.right(3000).constData());
        }
        return output;
    }

    /// Those of this manual, and those of the released one that differ from them.
    static QByteArrayList examplesIn(const QString& language) {
        QByteArrayList examples = examplesOn("docs/reference/library.md", language);
        std::ranges::copy_if(examplesOn("tests/upgrade/1.0/library.md", language), std::back_inserter(examples),
                             [&](const QByteArray& released) { return !examples.contains(released); });
        return examples;
    }

    /// With each of the ways to link that has `command` in it.
    static void buildAndRunEach(const char* command, const QString& setting) {
        QByteArrayList ways = examplesIn("cmake");
        ways.removeIf([&](const QByteArray& way) { return !way.contains(command); });
        QVERIFY(!ways.isEmpty());
        for (const QByteArray& linking : std::as_const(ways)) {
            buildAndRun(linking, setting);
        }
    }

    static void buildAndRun(const QByteArray& linking, const QString& setting) {
        const QTemporaryDir project;
        const QString build = project.filePath("build");
        writeFile(project.filePath("CMakeLists.txt"),
                  "cmake_minimum_required(VERSION 3.25)\nproject(Shop CXX)\nadd_executable(shop shop.cpp)\n" +
                      linking);
        const QByteArrayList programs = examplesIn("cpp");
        QCOMPARE_GE(programs.size(), 2);
        for (const QByteArray& program : programs) {
            writeFile(project.filePath("shop.cpp"), program);
            run(CMAKE,
                {"-S", project.path(), "-B", build, "-GNinja", "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON", setting});
            run(CMAKE, {"--build", build, "--parallel", "2"});
            for (const Topology topology : {Topology::Redis, Topology::Memcached}) {
                const TestCache cache(topology);
                QCOMPARE(run(build + "/shop", {cache.address()}), "scarves, gloves\n");
                QCOMPARE(cache.get(program.contains("hot_items") ? "hot_items" : "top_sellers"),
                         "scarves, gloves");
            }
        }
    }

private slots:
    void installed() {
        const QTemporaryDir prefix;
        run(CMAKE, {"--install", BINARY_DIR, "--component", "library", "--prefix", prefix.path()});
        buildAndRunEach("find_package", "-DCMAKE_PREFIX_PATH=" + prefix.path());
    }

    void aProjectThatCanDoWithoutItSurvivesAMissingDependency() {
        const QTemporaryDir project;
        run(CMAKE, {"--install", BINARY_DIR, "--component", "library", "--prefix", project.path()});
        writeFile(project.filePath("CMakeLists.txt"),
                  "cmake_minimum_required(VERSION 3.25)\nproject(Shop CXX)\nfind_package(Herdlock)\n");
        VERIFY_MENTIONS(run(CMAKE, {"-S", project.path(), "-B", project.filePath("build"), "-GNinja",
                                    "-DCMAKE_PREFIX_PATH=" + project.path(),
                                    "-DCMAKE_DISABLE_FIND_PACKAGE_tl-expected=ON"}),
                        "Herdlock needs tl-expected.");
    }

    void fetchedFromGit() {
        // A repository of the sources as they are now, committed or not.
        const QTemporaryDir repository;
        const QStringList git{"-C",          SOURCE_DIR,    "--git-dir", repository.path(),
                              "--work-tree", SOURCE_DIR,    "-c",        "user.name=Herdlock",
                              "-c",          "user.email=", "-c",        "commit.gpgSign=false"};
        run("git", {"init", "--bare", "--initial-branch", "main", repository.path()});
        run("git", git + QStringList{"add", "CMakeLists.txt", "app", "core", "packaging", "ui"});
        run("git", git + QStringList{"commit", "--no-verify", "--message", "Sources"});
        buildAndRunEach("FetchContent", "-DHERDLOCK_GIT_URL=file://" + repository.path());
    }
};

HERDLOCK_TEST(LibraryTest)

} // namespace herdlock::test

#include "library_test.moc"
