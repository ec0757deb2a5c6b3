#include "herdlock/redis/expiry_pin.h"

namespace herdlock::redis {
namespace {

constexpr std::string_view swapIfSameScript = R"(
local expiry = redis.call('PEXPIRETIME', KEYS[1])
if expiry < 0 then return '' end
local state = string.format('%.0f ', expiry) .. redis.sha1hex(redis.call('GET', KEYS[1]))
if state ~= ARGV[1] then return state end
if ARGV[2] == 'remove' then redis.call('DEL', KEYS[1])
elseif ARGV[2] == 'write' and ARGV[4] == '' then redis.call('SET', KEYS[1], ARGV[3])
elseif ARGV[2] == 'write' then redis.call('SET', KEYS[1], ARGV[3], 'PX', ARGV[4]) end
return state)";

} // namespace

Result<std::shared_ptr<Pin>> ExpiryPin::open(std::shared_ptr<Server> server, std::string_view key) {
    auto pin = std::make_shared<ExpiryPin>(std::move(server), key);
    return pin->run("look").and_then([&](std::string state) -> Result<std::shared_ptr<Pin>> {
        if (state.empty()) {
            return failure(ErrorCode::Unsupported, "Only a key with an expiry can be pinned without WATCH.");
        }
        pin->m_pinned = std::move(state);
        return pin;
    });
}

Result<bool> ExpiryPin::intact() {
    return run("look").map([this](const std::string& state) { return state == m_pinned; });
}

Result<bool> ExpiryPin::swap(const std::optional<Write>& write) {
    m_server->router.confirmPrimary();
    return run(write ? "write" : "remove", write).map([this](const std::string& state) {
        return state == m_pinned;
    });
}

Result<std::string> ExpiryPin::run(std::string_view action, const std::optional<Write>& write) {
    const std::string ttl = write && write->ttl ? std::to_string(write->ttl->count()) : "";
    const std::string_view bytes = write ? std::string_view(write->value.bytes) : "";
    return m_server
        ->call(m_name, {"EVAL", swapIfSameScript, "1", m_name, m_pinned, action, bytes, ttl}, Call::Insistent)
        .map([](const Reply& state) { return std::string(state.text()); });
}

} // namespace herdlock::redis
