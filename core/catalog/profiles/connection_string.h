#pragma once

#include "base/text/display.h"
#include "herdlock/store/url.h"

namespace herdlock::ops {

/// A connection as people paste it: Herdlock's URL or another client's, a line of a configuration file, a
/// redis-cli command, or just a host and a port.
struct ConnectionString {
    /// No error repeats a password. Contacts nothing.
    static Result<ConnectionString> read(const QString& text);

    /// The one candidate, or the one whose kind its port is known for.
    [[nodiscard]] std::optional<Url> byUsualPort() const;
    /// "Understood as redis://cache:6379/2, with a password." Safe to show.
    [[nodiscard]] QString account() const;

    /// One, or one for each kind of server if the text does not tell. The likelier comes first.
    std::vector<Url> candidates{};
    QStringList ignored{};     ///< The options that only tune another client.
    bool isTranslated = false; ///< It was not Herdlock's own spelling.
};

} // namespace herdlock::ops
