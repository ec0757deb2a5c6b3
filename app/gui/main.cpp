#include "ui/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

#include <iostream>

namespace herdlock {
namespace {

/// What the command line asks for.
struct Request {
    std::optional<QString> answer{}; ///< For --help and --version: print this, and open no window.
    bool demo = false;
    std::optional<ops::ConnectionString> connection{};
    std::optional<QString> profile{};
    std::optional<ui::PageId> page{};
};

QString pageNames() {
    QStringList names;
    std::ranges::transform(ui::allPages, std::back_inserter(names), &ui::PageInfo::name);
    return names.join(", ");
}

Result<Request> parseArguments(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.setApplicationDescription(QObject::tr("A dashboard for cache locks on Redis and memcached."));
    parser.addOptions({{"demo", QObject::tr("Run a small shop on three private caches.")},
                       {"url", QObject::tr("Connect to this cache."), "URL"},
                       {"profile", QObject::tr("Open this saved connection."), "NAME"},
                       {"page", QObject::tr("Start on this page: %1.").arg(pageNames()), "NAME", "overview"},
                       {{"h", "help"}, QObject::tr("Show this help.")},
                       {"version", QObject::tr("Show the version.")}});
    const auto wrong = [](const QString& cause) { return ops::failure(ErrorCode::InvalidArgument, cause); };
    if (!parser.parse(arguments) || !parser.positionalArguments().isEmpty()) {
        return wrong(parser.positionalArguments().isEmpty()
                         ? parser.errorText()
                         : QObject::tr("Name a cache with --url or --profile."));
    }
    if (parser.isSet("help") || parser.isSet("version")) {
        return Request{.answer = parser.isSet("help") ? parser.helpText() : "herdlock " HERDLOCK_VERSION "\n"};
    }
    if (std::ranges::count_if(std::array{"demo", "url", "profile"},
                              [&](const char* name) { return parser.isSet(name); }) > 1) {
        return wrong(QObject::tr("Give only one of --demo, --url and --profile."));
    }
    const auto* page = std::ranges::find(ui::allPages, parser.value("page").toLower(),
                                         [](const ui::PageInfo& each) { return QString(each.name); });
    if (page == ui::allPages.end()) {
        return wrong(
            QObject::tr("There is no page '%1': use one of %2.").arg(parser.value("page"), pageNames()));
    }
    Request request{.demo = parser.isSet("demo"),
                    .page = parser.isSet("page") ? std::optional(page->id) : std::nullopt};
    if (parser.isSet("profile")) {
        request.profile = parser.value("profile");
    }
    if (!parser.isSet("url")) {
        return request;
    }
    return ops::ConnectionString::read(parser.value("url")).map([&](const ops::ConnectionString& connection) {
        request.connection = connection;
        return request;
    });
}

/// Qt's own texts follow only if ours do, so that no dialog is in two languages.
void speakTheUsersLanguage() {
    const auto install = [](const QString& name, const QString& folder) {
        auto* translator = new QTranslator(qApp);
        return translator->load(QLocale(), name, "_", folder) && QApplication::installTranslator(translator);
    };
    const QStringList folders = QStandardPaths::locateAll(
        QStandardPaths::GenericDataLocation, "herdlock/translations", QStandardPaths::LocateDirectory);
    if (std::ranges::any_of(folders, std::bind_front(install, "herdlock"))) {
        install("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    }
}

int showWindow(const Request& request) {
    speakTheUsersLanguage();
    QThreadPool workers;
    const auto home = ops::Home::standard();
    // A failure shows when the next key is kept.
    workers.start(
        [home] { std::ignore = ops::ReleasedKeys(home.releasedKeys()).prune(systemClock()->wallNow()); });
    ui::MainWindow window(home, workers);
    window.showPage(request.page.value_or(ui::PageId::Overview));
    if (request.demo) {
        window.startDemo(request.page);
    } else if (request.page || request.connection || request.profile) {
        window.showWelcome();
    } else {
        window.showStart();
    }
    if (request.connection) {
        window.connector().openPasted(*request.connection);
    } else if (request.profile) {
        window.connector().openSaved(*request.profile);
    }
    window.show();
    return QApplication::exec();
}

} // namespace
} // namespace herdlock

int main(int argc, char** argv) {
    // Read without a display, so that --help and mistakes are answered on a server too.
    const auto request = [&] {
        const QCoreApplication early(argc, argv);
        return herdlock::parseArguments(QCoreApplication::arguments());
    }();
    if (!request) {
        std::cerr << "herdlock: " << request.error().message << '\n';
        return 2;
    }
    if (const auto& answer = request->answer) {
        std::cout << answer->toStdString();
        return 0;
    }
    const QApplication application(argc, argv);
    QApplication::setApplicationName("herdlock");
    QApplication::setApplicationDisplayName("Herdlock");
    QApplication::setDesktopFileName("org.herdlock.Herdlock");
    QApplication::setApplicationVersion(HERDLOCK_VERSION);
    return herdlock::showWindow(*request);
}
