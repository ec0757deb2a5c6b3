#include "tests/support/proxy.h"

#include "herdlock/store/text.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

namespace herdlock::test {
namespace {

/// How soon the threads notice that they are to end.
constexpr int pollMillis = 20;

/// The words of the first request in `bytes`, and its length. That is 0 if it is not whole yet.
std::pair<std::vector<std::string>, std::size_t> firstRequest(std::string_view bytes, ServerKind kind) {
    std::size_t end = 0;
    const auto nextLine = [&]() -> std::optional<std::string_view> {
        const std::size_t found = bytes.find("\r\n", end);
        const std::size_t start = std::exchange(end, found + 2);
        return found == std::string_view::npos ? std::nullopt
                                               : std::optional(bytes.substr(start, found - start));
    };
    const auto nextCount = [&] { return parseNumber<std::size_t>(nextLine().value_or("*").substr(1)); };
    std::vector<std::string> words;
    if (kind == ServerKind::Memcached) {
        const auto line = nextLine();
        std::ranges::for_each(split(trimmed(line.value_or("")), ' '),
                              [&](std::string_view word) { words.emplace_back(word); });
        return {words, line ? end : 0};
    }
    const auto count = nextCount();
    while (count && words.size() < *count) {
        const auto size = nextCount();
        if (!size || end + *size + 2 > bytes.size()) {
            return {};
        }
        words.emplace_back(bytes.substr(std::exchange(end, end + *size + 2), *size));
    }
    return {words, count ? end : 0};
}

} // namespace

Proxy::Proxy(const TestCache& cache, Imitator imitator) : m_url(cache.url()), m_imitator(std::move(imitator)) {
    for (const Endpoint& node : cache.nodes()) {
        Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const std::uint16_t port = ops::bindToLoopback(listener);
        if (port == 0 || listen(listener.get(), 64) != 0) {
            qFatal("The proxy cannot listen");
        }
        const int on = 1;
        setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        m_url.addressMap.push_back({node, {node.host, port}});
        m_threads.emplace_back(
            [this, node, own = std::move(listener)](const std::stop_token& stop) { accept(own, node, stop); });
    }
}

QString Proxy::address(Millis timeout) const {
    Url url = m_url;
    url.timeout = timeout;
    return addressOf(url);
}

void Proxy::plan(Fault fault, std::string part, std::string after) {
    const std::scoped_lock lock(m_mutex);
    m_fault = fault;
    m_part = std::move(part);
    m_after = std::move(after);
}

bool Proxy::hasStruck() const {
    const std::scoped_lock lock(m_mutex);
    return m_fault == Fault::None;
}

void Proxy::deliver() {
    m_released = true;
    await([this] { return m_answered.load(); }, "the answer to the delayed request");
}

void Proxy::awaitRequests(const QByteArray& part, qsizetype count) const {
    await(
        [&] {
            const std::scoped_lock lock(m_mutex);
            return m_requests.count(part) >= count;
        },
        "a request");
}

void Proxy::accept(const Descriptor& listener, const Endpoint& node, const std::stop_token& stop) {
    std::vector<std::jthread> relays;
    while (!stop.stop_requested()) {
        if (pollfd watched{.fd = listener.get(), .events = POLLIN, .revents = 0};
            poll(&watched, 1, pollMillis) > 0) {
            relays.emplace_back(
                [this, node, stop, number = accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)] {
                    relay(Descriptor(number), node, stop);
                });
        }
    }
}

void Proxy::relay(const Descriptor& client, const Endpoint& node, const std::stop_token& stop) {
    auto server = Socket::open(node, Instant::clock::now() + 1h);
    std::string buffer(65536, 0);
    std::string pending;
    for (Fault fault = Fault::None; server && !stop.stop_requested();) {
        std::array watched{
            pollfd{.fd = server->descriptor(), .events = POLLIN, .revents = 0},
            pollfd{.fd = fault == Fault::None ? client.get() : -1, .events = POLLIN, .revents = 0}};
        poll(watched.data(), watched.size(), pollMillis);
        if (watched[0].revents != 0) {
            const auto reply = server->receive();
            m_answered = m_answered || fault == Fault::Delay;
            if (!reply || fault != Fault::None ||
                send(client.get(), reply->data(), reply->size(), MSG_NOSIGNAL) < 0) {
                return;
            }
        } else if (watched[1].revents != 0) {
            const ssize_t count = recv(client.get(), buffer.data(), buffer.size(), 0);
            if (count <= 0) {
                return;
            }
            const std::string_view request(buffer.data(), static_cast<std::size_t>(count));
            fault = faultFor(request);
            holdBack(fault, stop);
            if (fault != Fault::Drop &&
                !server->send(m_imitator ? imitate(pending.append(request), client) : std::string(request))) {
                return;
            }
        }
    }
}

void Proxy::holdBack(Fault fault, const std::stop_token& stop) const {
    while (fault == Fault::Delay && !m_released && !stop.stop_requested()) {
        poll(nullptr, 0, pollMillis);
    }
}

std::string Proxy::imitate(std::string& pending, const Descriptor& client) const {
    std::string passed;
    for (;;) {
        const auto [words, length] = firstRequest(pending, m_url.kind);
        if (length == 0) {
            return passed;
        }
        const auto [reply, instead] = m_imitator(words);
        if (!reply.empty()) {
            send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
        } else if (instead.empty()) {
            passed += pending.substr(0, length);
        } else {
            passed += "*" + std::to_string(instead.size()) + "\r\n";
            for (const std::string& word : instead) {
                passed += "$" + std::to_string(word.size()) + "\r\n" + word + "\r\n";
            }
        }
        pending.erase(0, length);
    }
}

Proxy::Fault Proxy::faultFor(std::string_view request) {
    const std::scoped_lock lock(m_mutex);
    m_requests += QByteArrayView(request);
    const bool isMeant =
        m_requests.contains(QByteArrayView(m_after)) && request.find(m_part) != std::string_view::npos;
    return isMeant ? std::exchange(m_fault, Fault::None) : Fault::None;
}

} // namespace herdlock::test
