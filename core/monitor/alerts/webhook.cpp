#include "monitor/alerts/webhook.h"

#include "base/files/home.h"
#include "base/text/json_values.h"
#include "base/text/web_address.h"
#include "catalog/sources/secrets.h"

namespace herdlock::ops {

Result<Webhook> Webhook::parse(const std::string& text) {
    return withSecrets(text).and_then([](const std::string& filled) -> Result<Webhook> {
        const QUrl url(QString::fromStdString(filled), QUrl::StrictMode);
        if (!isWebAddress(url)) {
            return failure(
                ErrorCode::InvalidArgument,
                QObject::tr(
                    "The webhook is not an http:// or https:// URL. Give one, or {env:NAME} or {keychain:NAME} for one."));
        }
        return Webhook(url);
    });
}

QString Webhook::fingerprint() const {
    return fileNameFor(m_url.toString());
}

Result<void> Webhook::post(const QJsonObject& message, const std::stop_token& stop) {
    constexpr Millis patience = 10s;
    constexpr std::size_t largestAnswer = std::size_t{1} << 20U;
    const HttpRequest request{.url = m_url,
                              .isPost = true,
                              .headers = {{"content-type", "application/json"}},
                              .mayBeRepeated = false,
                              .body = jsonLine(message).toStdString()};
    const auto answer = m_client->send(request, largestAnswer, QDeadlineTimer(patience), stop);
    if (answer && answer->status / 100 == 2) {
        return {};
    }
    if (answer) {
        return failure(ErrorCode::ServerFault, QObject::tr("It answered with HTTP %1.").arg(answer->status));
    }
    QString cause = displayText(answer.error());
    for (const auto form : {QUrl::PrettyDecoded, QUrl::FullyEncoded}) {
        cause.replace(m_url.host(form), QObject::tr("its host"), Qt::CaseInsensitive);
    }
    return failure(answer.error().code,
                   cause.isEmpty()
                       ? QObject::tr("It gave no usable answer within %1.").arg(displayText(patience))
                       : cause + '.');
}

} // namespace herdlock::ops
