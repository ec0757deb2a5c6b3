#include "herdlock/redis/shape.h"

#include "herdlock/redis/info.h"

namespace herdlock::redis {
namespace {

bool isRefusal(const Error& error) {
    return error.code == ErrorCode::Forbidden || error.code == ErrorCode::ServerFault;
}

/// Empty where the command is not to be had, which tells something too.
Result<Reply> ask(Node& node, Command command) {
    return node.call(command).or_else([](const Error& error) -> Result<Reply> {
        return isRefusal(error) ? Result<Reply>() : tl::unexpected(error);
    });
}

/// HELLO, because no ACL can forbid it.
Result<Reply> greet(Node& node) {
    return ask(node, {"HELLO", "2"});
}

/// A restart also hangs up, so it takes two hang-ups with an answer after each.
Result<Reply> greetProxyToo(Node& node) {
    const Instant deadline = node.pool.nextDeadline();
    for (int hangUps = 0; hangUps < 2; ++hangUps) {
        auto hello = greet(node);
        if (hello || hello.error().code != ErrorCode::Unreachable || Instant::clock::now() >= deadline ||
            !node.call({"PING"})) {
            return hello;
        }
    }
    node.peer.hangsUp = true;
    return {};
}

} // namespace

Result<Shape> shapeOf(Node& node) {
    return greetProxyToo(node).and_then([&](const Reply& hello) -> Result<Shape> {
        const std::string_view mode = hello.field("mode").text();
        if (mode == "sentinel") {
            return failure(ErrorCode::InvalidArgument, node.endpoint.name() +
                                                           " is a Sentinel. Connect with redis+sentinel://" +
                                                           node.endpoint.name() + "/GROUP.");
        }
        if (!mode.empty()) {
            return mode == "cluster" ? Shape::Cluster : Shape::Single;
        }
        // Before Redis 6 there is no HELLO.
        const auto slots = node.call({"CLUSTER", "SLOTS"});
        if (slots) {
            return Shape::Cluster;
        }
        if (!isRefusal(slots.error())) {
            return failure(slots);
        }
        return slots.error().message.find("cluster support disabled") == std::string::npos ? Shape::Opaque
                                                                                           : Shape::Single;
    });
}

Result<bool> isReplica(Node& node) {
    return greet(node).and_then([&](const Reply& hello) -> Result<bool> {
        if (const std::string_view role = hello.field("role").text(); !role.empty()) {
            return role == "replica" || role == "slave";
        }
        return ask(node, {"INFO", "replication"}).map([](Reply info) {
            return Info(std::move(info)).isReplica();
        });
    });
}

} // namespace herdlock::redis
