#include "ops/sources/http_origin.h"

#include "herdlock/store/text.h"
#include "ops/sources/address.h"
#include "ops/sources/secrets.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTimer>

namespace herdlock::ops {
namespace {

struct Exchange {
    QNetworkRequest request;
    HttpSource::Method method;
};

struct Response {
    int status;
    QByteArray location;
    QByteArray retryAfter;
    std::string body;
};

bool isSameServer(const QUrl& a, const QUrl& b) {
    // The usual step from HTTP up to HTTPS stays on the server.
    const bool upgrade =
        a.scheme() == "http" && a.port(80) == 80 && b.scheme() == "https" && b.port(443) == 443;
    const int usualPort = a.scheme() == "http" ? 80 : 443;
    return a.host() == b.host() &&
           (upgrade || (a.scheme() == b.scheme() && a.port(usualPort) == b.port(usualPort)));
}

QString serverOf(const QUrl& url) {
    return url.adjusted(QUrl::RemoveUserInfo).authority();
}

QNetworkRequest bareRequest(const QUrl& url) {
    QNetworkRequest request(url.adjusted(QUrl::RemoveUserInfo));
    // Qt would send our headers on to wherever a redirect points.
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    // One key's cookie must not colour the next key's value.
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    // Qt would unpack half of a gzip stream, and call it whole.
    request.setRawHeader("Accept-Encoding", "identity");
    request.setRawHeader("User-Agent", "Herdlock");
    return request;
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

OriginError refusalOf(const QNetworkRequest& request, const Response& response, Blanks secrets) {
    if (const QByteArray login = request.rawHeader("Authorization"); login.startsWith("Basic ")) {
        secrets["login"] = login.mid(login.indexOf(' ')).toStdString();
    }
    // Cut last, or half of a secret could be left.
    const QString words =
        QString::fromStdString(withoutSecrets(response.body.substr(0, 65536), secrets)).simplified().left(200);
    const Error error =
        failure(ErrorCode::GeneratorFailed,
                QObject::tr("HTTP %1 from %2.").arg(response.status).arg(serverOf(request.url())) +
                    (words.isEmpty() ? "" : "\n" + shown(words.toStdString())))
            .value();
    if (response.status == 429 || response.status == 503) {
        return {error, OriginError::Sign::Overloaded, pauseAskedFor(response.retryAfter)};
    }
    return {error, response.status == 404 || response.status == 410 ? OriginError::Sign::NoSuchItem
                                                                    : OriginError::Sign::Failing};
}

class HttpOrigin final : public Origin {
public:
    HttpOrigin(HttpSource source, Blanks secrets)
        : m_source(std::move(source)), m_address(Address::of(m_source.url)), m_secrets(std::move(secrets)) {}

    Answer ask(const Question& question) override {
        constexpr int mostRedirects = 5;
        const QDeadlineTimer deadline(question.timeout);
        auto exchange = firstExchange(question.captures);
        for (int redirects = 0; exchange && redirects <= mostRedirects; ++redirects) {
            auto response = send(*exchange, deadline, question);
            if (!response) {
                return failure(response);
            }
            if (response->status / 100 == 2) {
                return std::move(response->body);
            }
            if (response->status / 100 != 3 || response->location.isEmpty()) {
                return tl::unexpected(refusalOf(exchange->request, *response, m_secrets));
            }
            exchange = redirected(*exchange, *response);
        }
        return exchange ? failure(ErrorCode::GeneratorFailed, QObject::tr("%1 redirects more than %2 times.")
                                                                  .arg(shown(m_address.host))
                                                                  .arg(mostRedirects))
                        : failure(exchange);
    }

private:
    [[nodiscard]] Result<Exchange> firstExchange(Blanks values) const {
        values.insert(m_secrets.begin(), m_secrets.end());
        return m_address.filled(values).map([&](const QUrl& url) {
            QNetworkRequest request = bareRequest(url);
            if (!url.userInfo().isEmpty()) {
                request.setRawHeader("Authorization",
                                     "Basic " + (url.userName() + ":" + url.password()).toUtf8().toBase64());
            }
            if (m_source.method == HttpSource::Method::Post) {
                request.setHeader(QNetworkRequest::ContentTypeHeader, "application/x-www-form-urlencoded");
            }
            const auto inHeader = [](std::string_view name, std::string_view value) {
                return isSecret(name) ? escapeKey(trimmed(value)) : percentEncodeAll(value);
            };
            for (const std::string& header : m_source.headers) {
                const QByteArray line = QByteArray::fromStdString(fillIn(header, values, inHeader));
                request.setRawHeader(line.first(line.indexOf(':')),
                                     line.sliced(line.indexOf(':') + 1).trimmed());
            }
            return Exchange{request, m_source.method};
        });
    }

    [[nodiscard]] Result<Exchange> redirected(Exchange exchange, const Response& response) const {
        const QUrl from = exchange.request.url();
        const QUrl to = from.resolved(QUrl::fromEncoded(response.location));
        const auto refuse = [&](const QString& why) {
            return failure(ErrorCode::GeneratorFailed,
                           QObject::tr("A redirect from %1 was not followed: %2.").arg(serverOf(from), why));
        };
        if (!to.isValid() || (to.scheme() != "https" && to.scheme() != from.scheme())) {
            return refuse(QObject::tr("it leads away from %1").arg(from.scheme().toUpper()));
        }
        if (isSameServer(from, to)) {
            exchange.request.setUrl(to.adjusted(QUrl::RemoveUserInfo));
        } else if (std::ranges::any_of(m_secrets, [&](const auto& secret) {
                       return percentDecode(to.toEncoded().toStdString()).find(secret.second) !=
                              std::string::npos;
                   })) {
            return refuse(QObject::tr("it would take a secret to another server"));
        } else {
            exchange.request = bareRequest(to);
        }
        exchange.method = response.status >= 307 ? exchange.method : HttpSource::Method::Get;
        return exchange;
    }

    Result<Response> send(const Exchange& exchange, const QDeadlineTimer& deadline, const Question& question) {
        QEventLoop loop;
        const std::unique_ptr<QNetworkReply> reply(exchange.method == HttpSource::Method::Post
                                                       ? m_network.post(exchange.request, QByteArray())
                                                       : m_network.get(exchange.request));
        std::string body;
        const auto collect = [&] {
            body += reply->readAll().toStdString();
            if (body.size() > largestOutput) {
                loop.quit();
            }
        };
        QObject::connect(reply.get(), &QNetworkReply::readyRead, &loop, collect);
        QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
        // Not singleShot(), whose timers would pile up until each had run out.
        QTimer timeout;
        timeout.setTimerType(Qt::PreciseTimer);
        timeout.callOnTimeout(&loop, &QEventLoop::quit);
        timeout.start(static_cast<int>(std::min<qint64>(deadline.remainingTime(), INT_MAX)));
        const std::stop_callback onStop(
            question.stop, [&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
        loop.exec();

        const auto failed = [&](ErrorCode code, const QString& what) {
            return failure(code,
                           QObject::tr("The request to %1 %2.").arg(serverOf(exchange.request.url()), what));
        };
        if (body.size() > largestOutput) {
            return failed(ErrorCode::TooBig,
                          QObject::tr("gave more than the limit of %1").arg(shownSize(largestOutput)));
        }
        if (!reply->isFinished()) {
            reply->abort();
            return question.stop.stop_requested()
                       ? failed(ErrorCode::Cancelled, QObject::tr("was cancelled"))
                       : failed(ErrorCode::GeneratorFailed, QObject::tr("was stopped at its timeout of %1")
                                                                .arg(shown(durationText(question.timeout))));
        }
        // Qt's text for a bad status quotes the URL, so only that for a bad connection is used.
        const int status = reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
        if (status < 300 && reply->error() != QNetworkReply::NoError) {
            return failed(ErrorCode::GeneratorFailed, QObject::tr("failed: %1").arg(reply->errorString()));
        }
        // Now and then Qt takes a connection that closes in mid-body for the end of it.
        if (const QByteArray length = reply->rawHeader("Content-Length");
            status < 300 && !reply->hasRawHeader("Transfer-Encoding") && length.toULongLong() > body.size()) {
            return failed(ErrorCode::GeneratorFailed, QObject::tr("was cut short"));
        }
        if (const QByteArray packing = reply->rawHeader("Content-Encoding");
            status < 300 && !packing.isEmpty() &&
            !exchange.request.rawHeader("Accept-Encoding").contains(packing)) {
            return failed(ErrorCode::GeneratorFailed,
                          QObject::tr("gave a compressed body, which was not asked for"));
        }
        return Response{status, reply->rawHeader("Location"), reply->rawHeader("Retry-After"), std::move(body)};
    }

    HttpSource m_source;
    Address m_address;
    Blanks m_secrets;
    QNetworkAccessManager m_network;
};

} // namespace

std::unique_ptr<Origin> originOf(const HttpSource& source, const Blanks& secrets) {
    return std::make_unique<HttpOrigin>(source, secrets);
}

Result<void> checkHttpUrl(std::string_view url, const Blanks& known) {
    const auto address = Address::of(url);
    if ((address.scheme != "http" && address.scheme != "https") || address.host.empty()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("The URL must start with http:// or https:// and a host."));
    }
    return address.check(known);
}

Result<void> checkHeader(std::string_view header, const Blanks& known) {
    static const QRegularExpression form(R"(\A[\w-]+:[^\x00-\x08\x0a-\x1f]*\z)");
    if (!form.match(QString::fromUtf8(QByteArrayView(header))).hasMatch()) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("Each header is one line, written Name: value."));
    }
    const std::size_t colon = header.find(':');
    return checkNotSpeltOut(header.substr(0, colon), header.substr(colon + 1)).and_then([&] {
        return checkBlanks(header, known);
    });
}

} // namespace herdlock::ops
