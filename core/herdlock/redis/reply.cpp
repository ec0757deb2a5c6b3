#include "herdlock/redis/reply.h"

#include "herdlock/store/text.h"

#include <hiredis/hiredis.h>

#include <algorithm>
#include <array>

namespace herdlock::redis {
namespace {

struct Complaint {
    std::string_view start;
    ErrorCode code;
    std::string_view meaning;
};

constexpr auto complaints = std::to_array<Complaint>({
    {"NOAUTH", ErrorCode::LoginRefused, "Redis needs a password"},
    {"WRONGPASS", ErrorCode::LoginRefused, "Redis refused the user name or password"},
    {"ERR invalid password", ErrorCode::LoginRefused, "Redis refused the password"},
    {"ERR AUTH", ErrorCode::LoginRefused, "Redis was given a password, but has none set"},
    {"DENIED", ErrorCode::LoginRefused, "Redis is in protected mode"},
    {"NOPERM", ErrorCode::Forbidden, "This Redis user lacks a permission"},
    {"ERR unknown command", ErrorCode::Forbidden, "A command is disabled on this server"},
    {"ERR DB index", ErrorCode::InvalidArgument, "Redis has no database of that number"},
    {"WRONGTYPE", ErrorCode::WrongType, "The key holds a Redis collection, not a plain value"},
    {"READONLY", ErrorCode::ReadOnly, "This server is a read-only replica"},
    {"LOADING", ErrorCode::Unreachable, "Redis is not ready"},
    {"BUSY", ErrorCode::Unreachable, "Redis is not ready"},
    {"MASTERDOWN", ErrorCode::Unreachable, "Redis is not ready"},
    {"ERR max number of clients", ErrorCode::Unreachable, "Redis takes no more connections"},
    {"MOVED", ErrorCode::Unsupported, "This version cannot work with Redis Cluster"},
    {"CROSSSLOT", ErrorCode::Unsupported, "This version cannot work with Redis Cluster"},
    {"CLUSTERDOWN", ErrorCode::Unsupported, "This version cannot work with Redis Cluster"},
    {"OOM", ErrorCode::ServerFault, "Redis is out of memory"},
    {"", ErrorCode::ServerFault, "Redis reported an error"},
});

} // namespace

Reply::Reply(redisReply* reply) : m_reply(reply, freeReplyObject) {}

bool Reply::isNil() const {
    return !m_reply || m_reply->type == REDIS_REPLY_NIL;
}

bool Reply::isError() const {
    return m_reply && m_reply->type == REDIS_REPLY_ERROR;
}

std::string_view Reply::text() const {
    const bool isText = m_reply && (m_reply->type == REDIS_REPLY_STRING || m_reply->type == REDIS_REPLY_STATUS);
    return isText ? std::string_view(m_reply->str, m_reply->len) : std::string_view();
}

std::optional<std::int64_t> Reply::integer() const {
    return m_reply && m_reply->type == REDIS_REPLY_INTEGER ? std::optional<std::int64_t>(m_reply->integer)
                                                           : std::nullopt;
}

std::optional<std::uint64_t> Reply::count() const {
    const std::int64_t number = integer().value_or(-1);
    return number >= 0 ? std::optional(static_cast<std::uint64_t>(number)) : std::nullopt;
}

std::size_t Reply::size() const {
    return m_reply && m_reply->type == REDIS_REPLY_ARRAY ? m_reply->elements : 0;
}

Reply Reply::operator[](std::size_t index) const {
    Reply element;
    if (index < size()) {
        element.m_reply = {m_reply, m_reply->element[index]};
    }
    return element;
}

Ttl Reply::ttl() const {
    const std::int64_t millis = integer().value_or(-1);
    // Anything longer than this would overflow a time point, and is as good as for ever.
    constexpr Millis longestTtl = std::chrono::years(100);
    return millis == -1 ? Ttl() : std::clamp(Millis(millis), 0ms, longestTtl);
}

Result<Reply> Reply::checked() const {
    if (!isError()) {
        return *this;
    }
    std::string_view said(m_reply->str, m_reply->len);
    // Redis repeats the arguments of an unknown command, and one may be a password.
    said = said.substr(0, said.find(", with args"));
    const auto* known =
        std::ranges::find_if(complaints, [&](const Complaint& each) { return said.starts_with(each.start); });
    return failure(known->code, std::string(known->meaning) + ": " + quote(said) + ".");
}

} // namespace herdlock::redis
