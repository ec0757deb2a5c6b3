#include "herdlock/net/resolver.h"

#include <future>
#include <thread>

namespace herdlock {
namespace {

using Resolved = Result<std::shared_ptr<const addrinfo>>;

Resolved lookUp(const Endpoint& endpoint, int flags) {
    addrinfo hints{};
    hints.ai_flags = flags;
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    if (const int error =
            getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &first)) {
        return failure(ErrorCode::Unreachable, std::string("cannot be found: ") + gai_strerror(error));
    }
    return std::shared_ptr<addrinfo>(first, freeaddrinfo);
}

} // namespace

Resolved resolve(const Endpoint& endpoint, Instant deadline) {
    if (auto number = lookUp(endpoint, AI_NUMERICHOST)) {
        return number;
    }
    // getaddrinfo() cannot be interrupted, so it gets a thread that may be left behind. The breaker keeps
    // those few.
    std::packaged_task task([endpoint] { return lookUp(endpoint, 0); });
    auto answer = task.get_future();
    std::thread(std::move(task)).detach();
    if (answer.wait_until(deadline) != std::future_status::ready) {
        return failure(ErrorCode::Unreachable, "cannot be found: the name service did not answer in time");
    }
    return answer.get();
}

} // namespace herdlock
