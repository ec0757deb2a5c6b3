#include "herdlock/guard/lock_token.h"

#include "herdlock/store/text.h"

#include <unistd.h>

#include <array>
#include <system_error>

namespace herdlock {
namespace {

constexpr std::string_view formatTag = "herdlock/1 ";

std::string randomId() {
    std::array<unsigned char, 16> entropy{};
    if (getentropy(entropy.data(), entropy.size()) != 0) {
        throw std::system_error(errno, std::generic_category(), "getentropy");
    }
    std::string id;
    for (const unsigned byte : entropy) {
        id += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    return id;
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace

LockToken LockToken::issue(WallTime now, Millis lease) {
    return {.id = randomId(),
            .host = hostName(),
            .pid = static_cast<std::uint32_t>(getpid()),
            .acquired = now,
            .lease = lease};
}

std::optional<LockToken> LockToken::parse(std::string_view text) {
    if (!text.starts_with(formatTag)) {
        return std::nullopt;
    }
    const auto id = field(text, "token");
    const auto pid = numberField<std::uint32_t>(text, "pid");
    const auto acquired = numberField<std::int64_t>(text, "at");
    const auto lease = numberField<std::int64_t>(text, "lease");
    if (!id || id->empty() || !pid || !acquired || *acquired < 0 || !lease || *lease <= 0 ||
        Millis(*lease) > longestDuration) {
        return std::nullopt;
    }
    return LockToken{.id = std::string(*id),
                     .host = percentDecode(field(text, "host").value_or("")),
                     .pid = *pid,
                     .acquired = WallTime(Millis(*acquired)),
                     .lease = Millis(*lease),
                     .state = field(text, "state") == "failed" ? State::Failed : State::Held,
                     .renews = field(text, "renews") != "no"};
}

std::string LockToken::text() const {
    return std::string(formatTag).append("token=") + id + " host=" + percentEncode(host) +
           " pid=" + std::to_string(pid) + " at=" + std::to_string(acquired.time_since_epoch().count()) +
           " lease=" + std::to_string(lease.count()) +
           " state=" + (state == State::Failed ? "failed" : "held") + (renews ? "" : " renews=no");
}

std::string LockToken::holder() const {
    return escapeKey(host) + " pid " + std::to_string(pid);
}

} // namespace herdlock
