#include "catalog/sources/http_client.h"

#include "base/text/web_address.h"

#include <QScopeGuard>

#include <curl/curl.h>

namespace herdlock::ops {
namespace {

struct BodySink {
    static std::size_t take(const char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
        auto& sink = *static_cast<BodySink*>(self);
        sink.bytes.append(bytes, count);
        return sink.bytes.size() > sink.limit ? 0 : count;
    }

    std::size_t limit;
    std::string bytes{};
};

curl_slist* listOf(const HttpHeaders& headers) {
    curl_slist* list = nullptr;
    for (const auto& [name, value] : headers.asKeyValueRange()) {
        const QByteArray line = value.isEmpty() ? name + ";" : name + ": " + value;
        list = curl_slist_append(list, line.constData());
    }
    return list;
}

void aim(CURL* transfer, const HttpRequest& request) {
    curl_easy_reset(transfer);
    curl_easy_setopt(transfer, CURLOPT_URL, request.url.toEncoded().constData());
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    if (request.isPost) {
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, request.body.c_str());
    }
    if (!request.mayBeRepeated) {
        curl_easy_setopt(transfer, CURLOPT_FRESH_CONNECT, 1L);
        curl_easy_setopt(transfer, CURLOPT_FORBID_REUSE, 1L);
    }
    if (isLoopback(request.url.host())) {
        curl_easy_setopt(transfer, CURLOPT_PROXY, "");
    }
    if (const QByteArray authorities = qgetenv("SSL_CERT_FILE"); !authorities.isEmpty()) {
        curl_easy_setopt(transfer, CURLOPT_CAINFO, authorities.constData());
    }
}

HttpResponse responseOf(CURL* transfer, std::string body) {
    long status = 0;
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
    HttpResponse response{.status = static_cast<int>(status), .body = std::move(body)};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(transfer, CURLH_HEADER, -1, header)) != nullptr;) {
        response.headers.insert(QByteArray(header->name).toLower(), header->value);
    }
    return response;
}

} // namespace

struct HttpClient::Handles {
    std::unique_ptr<CURL, void (*)(CURL*)> transfer{curl_easy_init(), curl_easy_cleanup};
    /// Holds the connections. Unlike a lone transfer, it can be woken.
    std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> driver{curl_multi_init(), curl_multi_cleanup};
};

HttpClient::HttpClient() : m_handles(std::make_unique<Handles>()) {}

HttpClient::~HttpClient() = default;

Result<HttpResponse> HttpClient::send(const HttpRequest& request, std::size_t largestBody,
                                      QDeadlineTimer deadline, const std::stop_token& stop) {
    CURL* transfer = m_handles->transfer.get();
    CURLM* driver = m_handles->driver.get();
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(listOf(request.headers),
                                                                     curl_slist_free_all);
    BodySink body{largestBody};
    std::array<char, CURL_ERROR_SIZE> cause{};
    aim(transfer, request);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, headers.get());
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, &BodySink::take);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &body);
    curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, cause.data());
    if (const CURLMcode added = curl_multi_add_handle(driver, transfer); added != CURLM_OK) {
        return failure(ErrorCode::Unreachable, std::string(curl_multi_strerror(added)));
    }
    const auto detach = qScopeGuard([&] {
        curl_multi_remove_handle(driver, transfer);
        curl_easy_reset(transfer);
    });
    const std::stop_callback onStop(stop, [&] { curl_multi_wakeup(driver); });

    int count = 0;
    const CURLMsg* ended = nullptr;
    while (curl_multi_perform(driver, &count), (ended = curl_multi_info_read(driver, &count)) == nullptr) {
        if (stop.stop_requested() || deadline.hasExpired()) {
            return failure(stop.stop_requested() ? ErrorCode::Cancelled : ErrorCode::WaitOver, std::string());
        }
        curl_multi_poll(driver, nullptr, 0, static_cast<int>(std::min<qint64>(deadline.remainingTime(), 1000)),
                        nullptr);
    }
    if (body.bytes.size() > largestBody) {
        return failure(ErrorCode::TooBig, std::string());
    }
    if (const CURLcode code = ended->data.result; code != CURLE_OK) {
        // On a malformed URL the detail could quote a secret.
        const bool hasDetail = cause.front() != 0 && code != CURLE_URL_MALFORMAT;
        return failure(ErrorCode::Unreachable,
                       std::string(hasDetail ? cause.data() : curl_easy_strerror(code)));
    }
    return responseOf(transfer, std::move(body.bytes));
}

} // namespace herdlock::ops
