#pragma once

#include "base/text/display.h"
#include "herdlock/store/url.h"

#include <map>

namespace herdlock::ops {

/// A connection in parts, while it is being translated from another client's spelling.
class ConnectionParts {
public:
    struct Option {
        QString name;
        QString value;
    };

    /// Whether some client has an option of this name.
    static bool isOption(const QString& name);

    /// Honours each, ignores it by name, or fails. None is dropped.
    Result<void> take(const std::vector<Option>& options);
    /// As one of Herdlock's options, or "user", "password", "host", "port", "tls" or "group". Fails if another
    /// value was given before.
    Result<void> set(const QString& setting, const QString& value);
    [[nodiscard]] QString valueOf(const QString& setting) const;
    /// Whether a setting is one that only Redis has, or only memcached.
    [[nodiscard]] std::optional<ServerKind> impliedKind() const;
    [[nodiscard]] Result<Url> toUrl(ServerKind wanted) const;

    std::optional<ServerKind> kind;
    bool hasSentinels = false;
    QStringList ignored;

private:
    Result<void> take(const Option& option);
    Result<void> takeSwitch(const QString& meaning, const Option& option);

    std::map<QString, QString> m_settings;
};

/// "The connection is wrong: CAUSE."
tl::unexpected<Error> wrongConnection(const QString& cause);

} // namespace herdlock::ops
