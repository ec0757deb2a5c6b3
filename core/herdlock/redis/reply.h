#pragma once

#include "herdlock/store/store.h"

#include <memory>
#include <vector>

struct redisReply;

namespace herdlock::redis {

/// One reply, or a part of one. A reply of another shape than expected reads as empty.
class Reply {
public:
    Reply() = default;
    /// Takes ownership.
    explicit Reply(redisReply* reply);

    [[nodiscard]] bool isNil() const;
    [[nodiscard]] bool isError() const;
    [[nodiscard]] std::string_view text() const;
    /// The server's own words, if this is an error.
    [[nodiscard]] std::string_view errorText() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    /// The integer, unless it is negative: Redis's way of saying "none".
    [[nodiscard]] std::optional<std::uint64_t> count() const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Reply operator[](std::size_t index) const;
    /// Of an array of strings. Valid while this reply lives.
    [[nodiscard]] std::vector<std::string_view> texts() const;
    /// Of an array of names and values in turn.
    [[nodiscard]] Reply field(std::string_view name) const;

    [[nodiscard]] bool meansOutOfMemory() const { return errorText().starts_with("OOM"); }
    /// Of a reply to PTTL.
    [[nodiscard]] bool meansAbsent() const { return integer() == -2; }
    [[nodiscard]] Ttl ttl() const;

    /// This reply, or the server's error as an error.
    [[nodiscard]] Result<Reply> checked() const;

private:
    std::shared_ptr<const redisReply> m_reply;
};

} // namespace herdlock::redis
