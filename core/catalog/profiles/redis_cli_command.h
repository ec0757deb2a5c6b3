#pragma once

#include "catalog/profiles/client_options.h"

namespace herdlock::ops {

/// What a pasted `redis-cli` command says of its connection.
struct RedisCliCommand {
    static bool isOne(const QString& line);
    static Result<RedisCliCommand> parse(const QString& line);

    QStringList urls; ///< From `-u`.
    std::vector<ConnectionParts::Option> options;
    bool hasRedisCommand = false; ///< Such as `PING`, after the options.
};

} // namespace herdlock::ops
