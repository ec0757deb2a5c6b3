#pragma once

#include "herdlock/store/error.h"

#include <optional>
#include <string_view>

namespace herdlock {

/// How a key's lock is named, such as `lock:{key}`.
class LockName {
public:
    LockName() = default;
    static Result<LockName> parse(std::string_view pattern);

    [[nodiscard]] std::string lockOf(std::string_view key) const;
    /// Nothing if `lock` is not of this form.
    [[nodiscard]] std::optional<std::string> keyOf(std::string_view lock) const;
    [[nodiscard]] std::string glob() const;
    [[nodiscard]] std::string pattern() const { return lockOf("{key}"); }

    bool operator==(const LockName&) const = default;

private:
    std::string m_before = "lock:";
    std::string m_after;
};

} // namespace herdlock
