#include "herdlock/guard/lock_name.h"

#include "herdlock/store/text.h"

namespace herdlock {

Result<LockName> LockName::parse(std::string_view pattern) {
    constexpr std::string_view placeholder = "{key}";
    const std::size_t at = pattern.find(placeholder);
    if (at == std::string_view::npos || at != pattern.rfind(placeholder) || pattern == placeholder) {
        return failure(ErrorCode::InvalidArgument,
                       "The lock name " + quote(pattern) +
                           " must hold {key} once, and something more, as in lock:{key}.");
    }
    LockName name;
    name.m_before = pattern.substr(0, at);
    name.m_after = pattern.substr(at + placeholder.size());
    return name;
}

std::string LockName::lockOf(std::string_view key) const {
    return std::string(m_before).append(key).append(m_after);
}

std::optional<std::string> LockName::keyOf(std::string_view lock) const {
    const std::size_t fixed = m_before.size() + m_after.size();
    if (lock.size() < fixed || !lock.starts_with(m_before) || !lock.ends_with(m_after)) {
        return std::nullopt;
    }
    return std::string(lock.substr(m_before.size(), lock.size() - fixed));
}

std::string LockName::glob() const {
    return globLiteral(m_before) + "*" + globLiteral(m_after);
}

} // namespace herdlock
