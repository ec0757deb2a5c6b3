#pragma once

#include <QRegularExpression>
#include <QUrl>

namespace herdlock::ops {

/// By its spelling alone.
inline bool isLoopback(const QString& host) {
    static const QRegularExpression loopback(R"(\A(localhost|127(\.\d+){1,3}|::1)\z)");
    return loopback.match(host).hasMatch();
}

inline bool isWebAddress(const QUrl& url) {
    return url.isValid() && (url.scheme() == "http" || url.scheme() == "https") && !url.host().isEmpty();
}

} // namespace herdlock::ops
