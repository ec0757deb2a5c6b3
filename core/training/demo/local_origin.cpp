#include "training/demo/local_origin.h"

#include "herdlock/store/text.h"

#include <httplib.h>

namespace herdlock::ops {
namespace {

void answer(const LocalOrigin::Handler& handler, const std::stop_token& closing, const httplib::Request& asked,
            httplib::Response& response) {
    LocalOrigin::Request request{asked.method, asked.target, {}, closing, asked.body};
    for (const auto& [name, value] : asked.headers) {
        request.headers[lowerCase(name)] = value;
    }
    const LocalOrigin::Reply reply = handler(request);
    response.status = reply.status;
    response.set_content(reply.body, "application/octet-stream");
    for (const std::string& header : reply.headers) {
        const std::size_t colon = header.find(':');
        response.set_header(header.substr(0, colon),
                            std::string(trimmed(std::string_view(header).substr(colon + 1))));
    }
}

} // namespace

LocalOrigin::LocalOrigin() : m_server(std::make_unique<httplib::Server>()) {}

LocalOrigin::~LocalOrigin() {
    m_closing.request_stop();
    m_server->stop();
}

Result<std::unique_ptr<LocalOrigin>> LocalOrigin::start(Handler handler) {
    auto origin = std::make_unique<LocalOrigin>();
    httplib::Server& server = *origin->m_server;
    const auto route = std::bind_front(answer, std::move(handler), origin->m_closing.get_token());
    server.Get(R"([\s\S]*)", route).Post(R"([\s\S]*)", route);
    server.new_task_queue = [] { return new httplib::ThreadPool(64); };
    // An idle connection would hold a thread, and delay the end.
    server.set_keep_alive_max_count(1);

    int socket = -1;
    server.set_socket_options([&socket](int made) { socket = made; });
    origin->m_port = server.bind_to_any_port("127.0.0.1");
    // The library's backlog of 5 would drop most of a burst of callers.
    if (origin->m_port < 0 || listen(socket, SOMAXCONN) != 0) {
        return failure(ErrorCode::LocalFault, QObject::tr("No port can be opened: %1.").arg(qt_error_string()));
    }
    origin->m_listener = std::jthread([&server] { server.listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!server.is_running()) {
        std::this_thread::yield();
    }
    return origin;
}

} // namespace herdlock::ops
