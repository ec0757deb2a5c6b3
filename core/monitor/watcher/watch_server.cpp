#include "monitor/watcher/watch_server.h"

#include "base/text/json_values.h"
#include "base/text/web_address.h"
#include "catalog/profiles/cache_id.h"
#include "herdlock/store/text.h"

#include <QCryptographicHash>

#include <httplib.h>

namespace herdlock::ops {
namespace {

struct HttpAnswer {
    int status;
    QByteArray body;
};

HttpAnswer plainAnswer(int status, const QString& text) {
    return {status, text.toUtf8() + '\n'};
}

std::optional<QString> parameterOf(const httplib::Request& request, const char* name) {
    return request.has_param(name) ? std::optional(QString::fromStdString(request.get_param_value(name)))
                                   : std::nullopt;
}

std::optional<HttpAnswer> refusalOf(const httplib::Request& request, const WatchServer::Options& options) {
    if (options.token.empty()) {
        // A web page could otherwise read it, through a name of its own that leads to loopback.
        const QString host = QUrl("//" + QString::fromStdString(request.get_header_value("Host"))).host();
        if (isLoopback(QString::fromStdString(options.address.host)) && isLoopback(host)) {
            return std::nullopt;
        }
        return plainAnswer(
            403,
            QObject::tr(
                "The timeline names keys. Off loopback, the watcher serves it only if it was started with a token."));
    }
    // Digests are compared, so that the time which that takes says nothing of the token.
    const auto digest = [](std::string_view text) {
        return QCryptographicHash::hash(text, QCryptographicHash::Sha256);
    };
    const std::string given = request.get_header_value("Authorization");
    constexpr std::string_view scheme = "bearer ";
    if (lowerCase(given).starts_with(scheme) && digest(given.substr(scheme.size())) == digest(options.token)) {
        return std::nullopt;
    }
    return plainAnswer(401, QObject::tr("The token is missing or wrong."));
}

/// `cache` picks one by its name. Without that, a window gives the `id` of its own.
std::vector<Profile> cachesAskedFor(const httplib::Request& request, std::vector<Profile> caches) {
    if (const auto name = parameterOf(request, "cache")) {
        std::erase_if(caches, [&](const Profile& each) { return each.title() != *name; });
    } else if (const auto id = parameterOf(request, "id")) {
        const auto found =
            std::ranges::find(caches, *id, [](const Profile& each) { return cacheIdOf(each.url); });
        return found == caches.end() ? std::vector<Profile>() : std::vector{*found};
    }
    return caches;
}

HttpAnswer timelineFor(const httplib::Request& request, const Watcher& watcher,
                       const WatchServer::Options& options) {
    if (auto refusal = refusalOf(request, options)) {
        return *refusal;
    }
    const auto span =
        TimeSpan::parse(parameterOf(request, "since"), parameterOf(request, "until"), options.clock->wallNow());
    if (!span) {
        return plainAnswer(400, displayText(span.error()));
    }
    HistoryQuery query{*span, HistoryQuery::Parts::Events};
    const auto parts = parameterOf(request, "parts");
    if (parts) {
        query.parts = HistoryQuery::partsNamed(*parts);
    }
    if (const auto most = parseNumber<std::uint32_t>(request.get_param_value("limit"))) {
        query.mostEpisodes = *most;
    }
    const std::vector<Profile> all = watcher.caches();
    const std::vector<Profile> caches = cachesAskedFor(request, all);
    if (caches.empty() || (parts && caches.size() > 1)) {
        QStringList names;
        std::ranges::transform(all, std::back_inserter(names), &Profile::title);
        return plainAnswer(
            404, QObject::tr("Add ?cache=NAME to the URL, with one of the caches that are watched: %1.")
                     .arg(names.join(", ")));
    }
    std::vector<History> histories;
    for (const Profile& cache : caches) {
        auto history = options.readTimeline(cache, query);
        if (!history) {
            return plainAnswer(500, displayText(history.error()));
        }
        histories.push_back(std::move(*history));
    }
    QByteArray lines = parts ? histories.front().lines() : QByteArray();
    for (const auto& [cache, event] : parts ? CacheEvents() : eventsOfAll(histories)) {
        lines += jsonLine(event.json(cache)) + '\n';
    }
    return {200, lines};
}

} // namespace

Result<Endpoint> WatchServer::parseAddress(const std::string& text) {
    static const QRegularExpression form(R"(\A(?:(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]*)):)?(\d+)\z)");
    const QRegularExpressionMatch match = form.match(QString::fromStdString(text).trimmed());
    const ushort port = match.captured(3).toUShort();
    if (port == 0) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("%1 is not HOST:PORT, or a port from 1 to 65535.").arg(quote(text).c_str()));
    }
    const QString host = match.captured(1) + match.captured(2);
    return Endpoint{host.isEmpty() ? "127.0.0.1" : host.toStdString(), port};
}

WatchServer::WatchServer() : m_server(std::make_unique<httplib::Server>()) {}

WatchServer::~WatchServer() {
    m_server->stop();
}

Result<std::unique_ptr<WatchServer>> WatchServer::start(const Watcher& watcher, Options options) {
    auto self = std::make_unique<WatchServer>();
    httplib::Server& server = *self->m_server;
    const Endpoint address = options.address;
    server.Get("/metrics", [&watcher](const httplib::Request&, httplib::Response& response) {
        response.set_content(watcher.metrics().join('\n').toStdString() + '\n',
                             "text/plain; version=0.0.4; charset=utf-8");
    });
    server.Get("/timeline", [&watcher, options = std::move(options)](const httplib::Request& request,
                                                                     httplib::Response& response) {
        const auto [status, body] = timelineFor(request, watcher, options);
        response.status = status;
        response.set_content(body.toStdString(),
                             status == 200 ? "application/x-ndjson" : "text/plain; charset=utf-8");
        response.set_header("X-Content-Type-Options", "nosniff");
        if (status == 401) {
            response.set_header("WWW-Authenticate", "Bearer");
        }
    });
    // Before the library would read a body of any length.
    server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
        if (request.method == "GET" || request.method == "HEAD") {
            return httplib::Server::HandlerResponse::Unhandled;
        }
        response.status = 405;
        return httplib::Server::HandlerResponse::Handled;
    });
    // An idle connection would hold a thread, and delay the end.
    server.set_keep_alive_max_count(1);
    server.set_keep_alive_timeout(2);
    // The library would set SO_REUSEPORT, and two watchers would then share one port without a word.
    server.set_socket_options([](int socket) {
        const int on = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    errno = 0;
    if (!server.bind_to_port(address.host, address.port)) {
        return failure(
            ErrorCode::LocalFault,
            QObject::tr("The watcher cannot listen on %1: %2.")
                .arg(address.name().c_str(), errno == 0 ? QObject::tr("no such host") : qt_error_string()));
    }
    self->m_listener = std::jthread([&server] { server.listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!server.is_running()) {
        std::this_thread::yield();
    }
    return self;
}

} // namespace herdlock::ops
