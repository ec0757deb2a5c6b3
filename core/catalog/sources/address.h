#pragma once

#include "base/text/placeholders.h"

#include <QUrl>

namespace herdlock::ops {

/// A URL that still has its placeholders, which QUrl would not take, cut into its parts.
struct Address {
    static Address of(std::string_view text);

    /// Fails for a password that is spelt out, and for placeholders that would let a key choose the server or
    /// login.
    [[nodiscard]] Result<void> check(const Placeholders& known) const;
    /// Each value is percent-encoded, unless it is a path of its own: `{name...}`, or one that starts with a
    /// slash and is the URL's whole path. An error never quotes the URL, which may now hold secrets.
    [[nodiscard]] Result<QUrl> filled(const Placeholders& values) const;

    std::string scheme{}; ///< In lower case.
    std::string login{};
    std::string host{}; ///< With its port.
    std::string rest{};
};

/// Fails if `name` is one under which secrets travel, and `value` is not a placeholder for one.
Result<void> checkNotSpeltOut(std::string_view name, std::string_view value);

} // namespace herdlock::ops
