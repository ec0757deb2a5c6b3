#pragma once

#include "base/text/display.h"

#include <QDeadlineTimer>
#include <QMap>
#include <QUrl>

#include <memory>
#include <stop_token>

namespace herdlock::ops {

/// By name, in lower case.
using HttpHeaders = QMap<QByteArray, QByteArray>;

struct HttpRequest {
    QUrl url{};
    bool isPost = false;
    HttpHeaders headers{};
    bool mayBeRepeated = true; ///< As it is when a connection that was kept closes without an answer.
    std::string body{};        ///< Of a POST.
};

struct HttpResponse {
    int status = 0;
    HttpHeaders headers{};
    std::string body{};
};

/// One request at a time, on connections that it keeps. It follows no redirect, keeps no cookie and unpacks
/// nothing.
///
/// It uses libcurl, because Qt 6.4 repeats requests that were answered by a server which then hangs up, and can
/// take half of a chunked body for all of it.
class HttpClient {
public:
    HttpClient();
    ~HttpClient();

    /// Fails with WaitOver, Cancelled, TooBig or Unreachable. Only the last has a message, without the URL.
    Result<HttpResponse> send(const HttpRequest& request, std::size_t largestBody, QDeadlineTimer deadline,
                              const std::stop_token& stop);

private:
    struct Handles;
    std::unique_ptr<Handles> m_handles;
};

} // namespace herdlock::ops
