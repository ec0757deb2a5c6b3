#pragma once

#include "base/text/display.h"

#include <QRegularExpression>

#include <vector>

namespace herdlock::ops {

/// Hides the session ids in names, which are credentials. Each becomes `***` and a digest, so that two can
/// still be told apart, and a name can be found again. Cheap to copy, and thread-safe.
class Masks {
public:
    Masks() = default;
    /// An id is what follows one of `prefixes`. Where the connection's prefix reaches into one, anything as
    /// long as an id is taken for one.
    Masks(std::vector<std::string> prefixes, std::string_view urlPrefix);

    /// For any text that may hold names. Masking twice changes nothing.
    [[nodiscard]] QString in(const QString& text) const;
    /// As people see a key or a lock.
    [[nodiscard]] QString displayText(std::string_view name) const { return in(ops::displayText(name)); }
    [[nodiscard]] bool hides(std::string_view name) const;
    /// Nothing unless this is a masked name; else a glob for the names that it may stand for.
    [[nodiscard]] std::optional<std::string> globBehind(std::string_view name) const;
    /// A name that is like a masked one, with a made-up id for each mask.
    static QString withSampleIds(QString masked);

private:
    std::vector<std::string> m_maskPrefixes;
    bool m_urlPrefixCutsMask = false;
    QRegularExpression m_id{"(?!)"};
};

/// How many bytes at the start of `prefix` the prefix ends in. Under four is chance, and counts as none.
std::size_t overlapOf(std::string_view urlPrefix, std::string_view prefix);

} // namespace herdlock::ops
