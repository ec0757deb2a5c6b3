#pragma once

#include "catalog/sources/http_client.h"

#include <QJsonObject>

namespace herdlock::ops {

/// Where alerts are posted. Its URL is a secret, and no error holds any part of it. Not thread-safe.
class Webhook {
public:
    /// The URL may hold, or be, `{env:NAME}` or `{keychain:NAME}`.
    static Result<Webhook> parse(const std::string& text);

    /// Tells it from others, without giving it away.
    [[nodiscard]] QString fingerprint() const;
    Result<void> post(const QJsonObject& message, const std::stop_token& stop);

private:
    explicit Webhook(QUrl url) : m_url(std::move(url)) {}

    QUrl m_url;
    std::unique_ptr<HttpClient> m_client = std::make_unique<HttpClient>();
};

} // namespace herdlock::ops
