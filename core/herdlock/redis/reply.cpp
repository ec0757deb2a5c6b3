#include "herdlock/redis/reply.h"

#include "herdlock/store/node_stats.h"
#include "herdlock/store/text.h"

#include <hiredis/hiredis.h>

#include <algorithm>
#include <array>

namespace herdlock::redis {
namespace {

struct KnownError {
    std::string_view start;
    ErrorCode code;
    std::string_view meaning;
};

constexpr auto knownErrors = std::to_array<KnownError>({
    {"NOAUTH", ErrorCode::LoginRefused, "Redis needs a password"},
    {"WRONGPASS", ErrorCode::LoginRefused, "Redis refused the user name or password"},
    {"ERR invalid password", ErrorCode::LoginRefused, "Redis refused the password"},
    {"ERR AUTH", ErrorCode::LoginRefused, "Redis was given a password, but has none set"},
    {"DENIED", ErrorCode::LoginRefused, "Redis is in protected mode"},
    {"NOPERM", ErrorCode::Forbidden, "This Redis user lacks a permission"},
    {"ERR The user executing the script", ErrorCode::Forbidden, "This Redis user lacks a permission"},
    {"ERR ACL failure in script", ErrorCode::Forbidden, "This Redis user lacks a permission"},
    {"ERR unknown command", ErrorCode::Forbidden, "A command is disabled or renamed on this server"},
    {"ERR unknown subcommand", ErrorCode::Forbidden, "A command is disabled or renamed on this server"},
    {"ERR This instance has Lua", ErrorCode::Forbidden, "The command 'EVAL' is switched off on this server"},
    {"ERR unsupported command", ErrorCode::Forbidden, "A command is not passed on by this proxy"},
    {"unsupported command", ErrorCode::Forbidden, "A command is not passed on by this proxy"},
    {"ERR SELECT is not allowed in cluster", ErrorCode::InvalidArgument, "A cluster has only database 0"},
    {"ERR DB index", ErrorCode::InvalidArgument, "Redis has no database of that number"},
    {"WRONGTYPE", ErrorCode::WrongType, "The key holds a Redis collection, not a plain value"},
    {"READONLY", ErrorCode::ReadOnly, "This server is a read-only replica"},
    {"LOADING", ErrorCode::Unreachable, "Redis is not ready"},
    {"BUSY ", ErrorCode::Unreachable, wordsOf(Refusal::BusyScript)},
    {"MASTERDOWN", ErrorCode::Unreachable, "Redis is not ready"},
    {"ERR max number of clients", ErrorCode::Unreachable, wordsOf(Refusal::TooManyClients)},
    {"MOVED", ErrorCode::Unreachable, "The nodes of the cluster disagree on who has this key"},
    {"ASK", ErrorCode::Unreachable, "The nodes of the cluster disagree on who has this key"},
    {"TRYAGAIN", ErrorCode::Unsupported, "The cluster is moving this key or its lock"},
    {"CLUSTERDOWN", ErrorCode::Unreachable, "Some keys have no node, so the cluster refuses requests"},
    {"CROSSSLOT", ErrorCode::Unsupported, "This Redis keeps a key and its lock apart"},
    {"OOM", ErrorCode::ServerFault, "Redis is out of memory"},
    {"MISCONF", ErrorCode::ServerFault, "Redis refuses writes after a failed save"},
    {"NOREPLICAS", ErrorCode::ServerFault, "Redis refuses writes while it has too few replicas"},
    {"", ErrorCode::ServerFault, "Redis reported an error"},
});

std::string_view textOf(const redisReply* reply) {
    const bool isText =
        reply != nullptr && (reply->type == REDIS_REPLY_STRING || reply->type == REDIS_REPLY_STATUS);
    return isText ? std::string_view(reply->str, reply->len) : std::string_view();
}

/// What to grant, in the words of ACL SETUSER.
std::string remedyFor(std::string_view said) {
    if (!said.starts_with("NOPERM")) {
        return {};
    }
    if (said.find("to run the '") != std::string_view::npos) {
        return " The ACL rule +" + escapeKey(split(said, '\'').at(1)) + " gives it.";
    }
    return said.find("channel") != std::string_view::npos ? " The ACL rule &PATTERN gives channels."
                                                          : " The ACL rule ~PATTERN gives keys.";
}

} // namespace

Reply::Reply(redisReply* reply) : m_reply(reply, freeReplyObject) {}

bool Reply::isNil() const {
    return !m_reply || m_reply->type == REDIS_REPLY_NIL;
}

bool Reply::isError() const {
    return m_reply && m_reply->type == REDIS_REPLY_ERROR;
}

std::string_view Reply::text() const {
    return textOf(m_reply.get());
}

std::string_view Reply::errorText() const {
    return isError() ? std::string_view(m_reply->str, m_reply->len) : std::string_view();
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

std::vector<std::string_view> Reply::texts() const {
    std::vector<std::string_view> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = textOf(m_reply->element[i]);
    }
    return all;
}

Reply Reply::field(std::string_view name) const {
    for (std::size_t i = 0; i < size(); i += 2) {
        if ((*this)[i].text() == name) {
            return (*this)[i + 1];
        }
    }
    return {};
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
    std::string_view said = errorText();
    if (constexpr std::string_view heldBack = "PROXY "; said.starts_with(heldBack)) {
        return failure(ErrorCode::Forbidden, "This is a proxy, which does not pass on " +
                                                 escapeKey(said.substr(heldBack.size())) +
                                                 ". Connect to a server behind it for that.");
    }
    // Redis repeats the arguments of an unknown command, and one may be a password.
    said = said.substr(0, said.find(", with args"));
    // Proxies each have words of their own for this.
    const std::string_view usual = said.find("same slot") == std::string_view::npos ? said : "CROSSSLOT";
    const auto* known = std::ranges::find_if(
        knownErrors, [&](const KnownError& each) { return usual.starts_with(each.start); });
    return failure(known->code, std::string(known->meaning) + ": " + quote(said) + "." + remedyFor(said));
}

} // namespace herdlock::redis
