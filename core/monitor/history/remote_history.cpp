#include "monitor/history/remote_history.h"

#include "base/keychain/keychain.h"
#include "catalog/profiles/cache_id.h"
#include "catalog/profiles/login.h"
#include "catalog/sources/http_client.h"

#include <QUrlQuery>

namespace herdlock::ops {
namespace {

QUrl timelineUrlOf(const Profile& profile, const HistoryQuery& query) {
    QUrl url = profile.watcher;
    if (const QString path = url.adjusted(QUrl::StripTrailingSlash).path(); !path.endsWith("/timeline")) {
        url.setPath((path == "/" ? QString() : path) + "/timeline");
    }
    QUrlQuery parameters(url);
    parameters.addQueryItem("id", QUrl::toPercentEncoding(cacheIdOf(profile.url)));
    parameters.addQueryItem("since", isoText(query.span.from));
    parameters.addQueryItem("until", isoText(query.span.until));
    parameters.addQueryItem("parts", nameOf(query.parts));
    if (query.mostEpisodes) {
        parameters.addQueryItem("limit", QString::number(*query.mostEpisodes));
    }
    url.setQuery(parameters);
    return url;
}

Result<History> historyIn(const Result<HttpResponse>& answer) {
    if (!answer) {
        const QString cause = displayText(answer.error());
        return failure(answer.error().code,
                       cause.isEmpty() ? QObject::tr("It gave no usable answer in time.") : cause + '.');
    }
    if (answer->status == 200) {
        return History::fromLines(QByteArray::fromStdString(answer->body));
    }
    const bool explains = answer->headers.value("content-type").startsWith("text/plain");
    return failure(answer->status == 401 ? ErrorCode::LoginRefused : ErrorCode::ServerFault,
                   QObject::tr("It answered with HTTP %1. %2")
                       .arg(answer->status)
                       .arg(explains ? QString::fromStdString(answer->body).left(1000) : QString())
                       .trimmed());
}

} // namespace

QString tokenVariableOf(const QUrl& watcher) {
    return variableFor(watcherTokenVariable, watcher.host());
}

QString tokenEntryOf(const QUrl& watcher) {
    return "watchers/" + watcher.authority();
}

Result<History> fetchHistory(const Profile& profile, const HistoryQuery& query, const std::stop_token& stop) {
    constexpr std::size_t largestAnswer = std::size_t{64} << 20U;
    const auto ask = [&](const QByteArray& token) {
        HttpRequest request{.url = timelineUrlOf(profile, query)};
        if (!token.isEmpty()) {
            request.headers.insert("authorization", "Bearer " + token.simplified());
        }
        return historyIn(HttpClient().send(request, largestAnswer, QDeadlineTimer(10s), stop));
    };
    auto history = ask(qgetenv(qPrintable(tokenVariableOf(profile.watcher))));
    // The keychain may ask the operator to unlock it, so it is left alone where no token is needed.
    if (!history && history.error().code == ErrorCode::LoginRefused) {
        if (const auto token = keychain::await(tokenEntryOf(profile.watcher), stop)) {
            history = ask(QByteArray::fromStdString(*token));
        }
    }
    return history;
}

} // namespace herdlock::ops
