#include "ops/sandbox/local_origin.h"

#include "herdlock/store/text.h"
#include "ops/sandbox/loopback.h"

#include <sys/socket.h>

#include <array>
#include <future>
#include <list>
#include <span>

namespace herdlock::ops {
namespace {

LocalOrigin::Request requestOf(std::string_view head, const std::stop_token& closing) {
    const auto lines = split(head, '\n');
    auto words = split(lines.front(), ' ');
    words.resize(2);
    LocalOrigin::Request request{std::string(words[0]), std::string(words[1]), {}, closing};
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::size_t colon = line.find(':');
        request.headers[lowerCase(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    }
    return request;
}

std::string textOf(const LocalOrigin::Reply& reply) {
    std::string text = "HTTP/1.1 " + std::to_string(reply.status) + " -\r\n";
    for (const std::string& header : reply.headers) {
        text += header + "\r\n";
    }
    return text + "Content-Length: " + std::to_string(reply.body.size()) + "\r\n\r\n" + reply.body;
}

} // namespace

Result<std::unique_ptr<LocalOrigin>> LocalOrigin::start(Handler handler) {
    auto origin = std::make_unique<LocalOrigin>();
    origin->m_handler = std::move(handler);
    origin->m_listener = Descriptor(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    origin->m_port = bindToLoopback(origin->m_listener);
    if (origin->m_port == 0 || listen(origin->m_listener.get(), SOMAXCONN) != 0) {
        return failure(ErrorCode::LocalFault, QObject::tr("No port can be opened: %1.").arg(qt_error_string()));
    }
    origin->m_acceptor = std::jthread(std::bind_front(&LocalOrigin::acceptAll, origin.get()));
    return origin;
}

void LocalOrigin::acceptAll(const std::stop_token& stop) const {
    std::list<std::future<void>> clients;
    const std::stop_callback wake(stop, [this] { shutdown(m_listener.get(), SHUT_RDWR); });
    while (!stop.stop_requested()) {
        if (Descriptor client(accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)); client.isOpen()) {
            clients.remove_if(
                [](const auto& served) { return served.wait_for(0s) == std::future_status::ready; });
            clients.push_back(
                std::async(std::launch::async, &LocalOrigin::serve, this, std::move(client), stop));
        }
    }
}

void LocalOrigin::serve(Descriptor client, const std::stop_token& stop) const {
    constexpr std::size_t longestHead = 65536;
    const std::stop_callback wake(stop, [&] { shutdown(client.get(), SHUT_RDWR); });
    std::array<char, 4096> buffer{};
    for (std::string received; received.size() < longestHead;) {
        if (const std::size_t end = received.find("\r\n\r\n"); end != std::string::npos) {
            const std::string reply =
                textOf(m_handler(requestOf(std::string_view(received).substr(0, end), stop)));
            send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
            received.erase(0, end + 4);
        } else if (const ssize_t count = recv(client.get(), buffer.data(), buffer.size(), 0); count > 0) {
            received.append(buffer.data(), static_cast<std::size_t>(count));
        } else {
            return;
        }
    }
}

} // namespace herdlock::ops
