#include "herdlock/redis/node.h"

namespace herdlock::redis {
namespace {

Result<std::unique_ptr<Connection>> logIn(const Endpoint& endpoint, const Node::Setup& setup,
                                          Instant deadline) {
    auto socket = setup.dialer.dial(endpoint, deadline);
    if (!socket) {
        return failure(socket);
    }
    auto connection = std::make_unique<Connection>(std::move(*socket), setup.peer);
    const Login& login = setup.login;
    Result<Reply> reply;
    if (!login.user.empty()) {
        reply = connection->call({"AUTH", login.user, login.password});
    } else if (!login.password.empty()) {
        reply = connection->call({"AUTH", login.password});
    }
    if (reply && login.database != 0) {
        reply = connection->call({"SELECT", std::to_string(login.database)});
    }
    return reply.map([&](const Reply&) { return std::move(connection); });
}

} // namespace

Node::Node(Endpoint address, std::uint16_t number, const Setup& setup)
    : endpoint(std::move(address)),
      index(number),
      peer(setup.peer),
      pool([this, setup](Instant deadline) { return logIn(endpoint, setup, deadline); }, setup.timeout) {}

Result<Reply> Node::call(Command command) {
    return pool.with([&](Connection& connection) { return connection.call(command); });
}

} // namespace herdlock::redis
