#pragma once

#include "herdlock/redis/server.h"

namespace herdlock::redis {

struct KeyReplies {
    std::span<const Reply> replies;
    std::uint16_t node;
};

/// Queues the same number of commands for any key, which it is given with its prefix.
using AskAboutKey = std::function<void(Connection& connection, const std::string& name)>;
using TakeReplies = std::function<void(std::size_t index, const Result<KeyReplies>& answer)>;

/// Sends each node the commands for its keys in batches, and calls `take` once for each key, in no order.
/// The commands must only read.
void askAboutEach(Server& server, std::span<const std::string> keys, const AskAboutKey& ask,
                  const TakeReplies& take);

} // namespace herdlock::redis
