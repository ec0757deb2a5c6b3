#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// Completes the head of a collection with its length and its first members, up to `limit` bytes.
Result<void> readFirstMembers(Server& server, std::string_view key, Head& head, std::size_t limit);
/// See Inspector::members().
Result<std::vector<std::string>> readAllMembers(Server& server, std::string_view key, KeyType type,
                                                std::size_t limit, const std::stop_token& stop);

} // namespace herdlock::redis
