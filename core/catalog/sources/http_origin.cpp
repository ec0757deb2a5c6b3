#include "catalog/sources/http_origin.h"

#include "catalog/sources/address.h"
#include "catalog/sources/http_client.h"
#include "catalog/sources/secrets.h"
#include "herdlock/store/text.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace herdlock::ops {
namespace {

bool isSameServer(const QUrl& a, const QUrl& b) {
    // The usual step from HTTP up to HTTPS stays on the server.
    const bool upgrade =
        a.scheme() == "http" && a.port(80) == 80 && b.scheme() == "https" && b.port(443) == 443;
    const int usualPort = a.scheme() == "http" ? 80 : 443;
    return a.host() == b.host() &&
           (upgrade || (a.scheme() == b.scheme() && a.port(usualPort) == b.port(usualPort)));
}

/// A redirect may add HTTPS or a final slash, or change the server.
bool asksForTheSame(const QUrl& from, const QUrl& to) {
    const auto pathOf = [](const QUrl& url) {
        const QString path = url.path();
        return path.endsWith('/') ? path.chopped(1) : path;
    };
    return pathOf(from) == pathOf(to) &&
           std::ranges::is_permutation(QUrlQuery(from).queryItems(QUrl::FullyDecoded),
                                       QUrlQuery(to).queryItems(QUrl::FullyDecoded));
}

QString serverOf(const QUrl& url) {
    return url.adjusted(QUrl::RemoveUserInfo).authority();
}

HttpRequest bareRequest(const QUrl& url, bool isPost) {
    return {url.adjusted(QUrl::RemoveUserInfo),
            isPost,
            {{"accept-encoding", "identity"}, {"user-agent", "Herdlock"}}};
}

/// Seconds, or a date.
Millis pauseAskedFor(const QByteArray& retryAfter) {
    if (const auto seconds = parseNumber<std::uint32_t>(retryAfter.toStdString())) {
        return std::chrono::seconds(*seconds);
    }
    const auto date =
        QDateTime::fromString(QString::fromLatin1(retryAfter).replace("GMT", "+0000"), Qt::RFC2822Date);
    return std::max(Millis(QDateTime::currentDateTimeUtc().msecsTo(date)), 0ms);
}

OriginError refusalOf(const HttpRequest& request, const HttpResponse& response, Placeholders secrets) {
    if (const QByteArray login = request.headers["authorization"]; login.startsWith("Basic ")) {
        secrets["login"] = login.mid(login.indexOf(' ')).toStdString();
    }
    // Cut last, or half of a secret could be left.
    const QString words =
        QString::fromStdString(withoutSecrets(response.body.substr(0, 65536), secrets)).simplified().left(200);
    const QString form =
        response.status / 100 == 2
            ? QObject::tr(
                  "HTTP %1 from %2, and only a 200 is a value. If the request makes the application store the value, give the recipe trigger = true.")
            : QObject::tr("HTTP %1 from %2.");
    const Error error = failure(ErrorCode::GeneratorFailed,
                                form.arg(response.status).arg(serverOf(request.url)) +
                                    (words.isEmpty() ? "" : "\n" + displayText(words.toStdString())))
                            .value();
    if (response.status == 429 || response.status == 503) {
        return {error, OriginError::Sign::Overloaded, pauseAskedFor(response.headers["retry-after"])};
    }
    return {error, response.status == 404 || response.status == 410 ? OriginError::Sign::NoSuchItem
                                                                    : OriginError::Sign::Failing};
}

class HttpOrigin final : public Origin {
public:
    HttpOrigin(HttpSource source, Placeholders secrets)
        : m_source(std::move(source)), m_address(Address::of(m_source.url)), m_secrets(std::move(secrets)) {}

    Answer ask(const Question& question) override {
        constexpr int mostRedirects = 5;
        const QDeadlineTimer deadline(question.timeout);
        auto request = firstRequest(question.captures);
        for (int redirects = 0; request && redirects <= mostRedirects; ++redirects) {
            request->mayBeRepeated = !request->isPost && !question.isTrigger;
            auto response = send(*request, deadline, question);
            if (!response) {
                return failure(response);
            }
            if (question.isTrigger ? response->status / 100 == 2 : response->status == 200) {
                return std::move(response->body);
            }
            if (response->status / 100 != 3 || response->headers.value("location").isEmpty()) {
                return tl::unexpected(refusalOf(*request, *response, m_secrets));
            }
            request = redirected(*request, *response, m_source.followsRedirects || question.isTrigger);
        }
        return request ? failure(ErrorCode::GeneratorFailed, QObject::tr("%1 redirects more than %2 times.")
                                                                 .arg(displayText(m_address.host))
                                                                 .arg(mostRedirects))
                       : failure(request);
    }

private:
    [[nodiscard]] Result<HttpRequest> firstRequest(Placeholders values) const {
        values.insert(m_secrets.begin(), m_secrets.end());
        return m_address.filled(values).map([&](const QUrl& url) {
            HttpRequest request = bareRequest(url, m_source.method == HttpSource::Method::Post);
            if (!url.userInfo().isEmpty()) {
                request.headers["authorization"] =
                    "Basic " + (url.userName() + ":" + url.password()).toUtf8().toBase64();
            }
            const auto inHeader = [](std::string_view name, std::string_view value) {
                return isSecret(name) ? escapeKey(trimmed(value)) : percentEncodeAll(value);
            };
            for (const std::string& header : m_source.headers) {
                const QByteArray line = QByteArray::fromStdString(fillIn(header, values, inHeader));
                request.headers[line.first(line.indexOf(':')).toLower()] =
                    line.sliced(line.indexOf(':') + 1).trimmed();
            }
            return request;
        });
    }

    [[nodiscard]] Result<HttpRequest> redirected(const HttpRequest& request, const HttpResponse& response,
                                                 bool anywhere) const {
        const QUrl& from = request.url;
        const QUrl to = from.resolved(QUrl::fromEncoded(response.headers["location"]));
        const auto refuse = [&](const QString& why) {
            return failure(ErrorCode::GeneratorFailed,
                           QObject::tr("A redirect from %1 was not followed: %2.").arg(serverOf(from), why));
        };
        if (!to.isValid() || (to.scheme() != "https" && to.scheme() != from.scheme())) {
            return refuse(QObject::tr("it leads away from %1").arg(from.scheme().toUpper()));
        }
        HttpRequest next = bareRequest(to, request.isPost && response.status >= 307);
        if (isSameServer(from, to)) {
            next.headers = request.headers;
        } else if (std::ranges::any_of(m_secrets, [&](const auto& secret) {
                       return percentDecode(to.toEncoded().toStdString()).find(secret.second) !=
                              std::string::npos;
                   })) {
            return refuse(QObject::tr("it would take a secret to another server"));
        }
        if (!anywhere && !asksForTheSame(from, to)) {
            // The first line is audited, and a path can hold a secret.
            return failure(
                ErrorCode::GeneratorFailed,
                QObject::tr(
                    "%1 answered with a redirect (HTTP %2) to another page, which may be a login page. If the value is there, correct the url or give the recipe follow_redirects = true.\nIt leads to %3")
                    .arg(serverOf(from), QString::number(response.status),
                         displayText(withoutSecrets(to.path(QUrl::FullyEncoded).toStdString(), m_secrets))
                             .left(200)));
        }
        return next;
    }

    Result<HttpResponse> send(const HttpRequest& request, QDeadlineTimer deadline, const Question& question) {
        const auto failed = [&](ErrorCode code, const QString& what) {
            return failure(code, QObject::tr("The request to %1 %2.").arg(serverOf(request.url), what));
        };
        auto response = m_client.send(request, largestOutput, deadline, question.stop);
        if (response) {
            const QByteArray packing = response->headers.value("content-encoding");
            return response->status >= 300 || request.headers["accept-encoding"].contains(packing)
                       ? std::move(response)
                       : failed(ErrorCode::GeneratorFailed,
                                QObject::tr("gave a compressed body, which was not asked for"));
        }
        switch (const ErrorCode code = response.error().code) {
        case ErrorCode::TooBig:
            return failed(code, QObject::tr("gave more than the limit of %1").arg(displaySize(largestOutput)));
        case ErrorCode::Cancelled:
            return failed(code, QObject::tr("was cancelled"));
        case ErrorCode::WaitOver:
            return failed(ErrorCode::GeneratorFailed, QObject::tr("was stopped at its timeout of %1")
                                                          .arg(displayText(durationText(question.timeout))));
        default:
            return failed(ErrorCode::GeneratorFailed,
                          QObject::tr("failed: %1").arg(displayText(response.error())));
        }
    }

    HttpSource m_source;
    Address m_address;
    Placeholders m_secrets;
    HttpClient m_client;
};

} // namespace

std::unique_ptr<Origin> originOf(const HttpSource& source, const Placeholders& secrets) {
    return std::make_unique<HttpOrigin>(source, secrets);
}

Result<void> checkHttpUrl(std::string_view url, const Placeholders& known) {
    const auto address = Address::of(url);
    if ((address.scheme != "http" && address.scheme != "https") || address.host.empty()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("The URL must start with http:// or https:// and a host."));
    }
    return address.check(known);
}

Result<void> checkHeader(std::string_view header, const Placeholders& known) {
    static const QRegularExpression form(R"(\A[\w-]+:[^\x00-\x08\x0a-\x1f]*\z)");
    if (!form.match(QString::fromUtf8(QByteArrayView(header))).hasMatch()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("Each header is one line, written Name: value."));
    }
    const std::size_t colon = header.find(':');
    return checkNotSpeltOut(header.substr(0, colon), header.substr(colon + 1)).and_then([&] {
        return checkPlaceholders(header, known);
    });
}

} // namespace herdlock::ops
