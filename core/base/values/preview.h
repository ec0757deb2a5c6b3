#pragma once

#include "base/values/value_rows.h"
#include "herdlock/store/inspector.h"

#include <QStringList>

namespace herdlock::ops {

/// How much of a value is fetched to be shown.
inline constexpr std::size_t previewLimit = std::size_t{16} * 1024;

/// The start of a value, ready to show. Nothing in it is a control character, except line breaks and tabs.
struct Preview {
    enum class Form { Text, Decoded, Hex };

    static Preview of(const Head& head);

    [[nodiscard]] const QString& as(Form form) const;

    Form best = Form::Text;
    QString format{}; ///< Such as "JSON" or "PHP serialize".
    QString length{}; ///< Of the whole value, and how much of it is shown.
    QString text{};
    QString decoded{};  ///< Unpacked and laid out. Empty for a value that is neither wrapped nor JSON.
    QString decoding{}; ///< What was decoded, and what could not be.
    QString hex{};
    ValueRows rows{};       ///< The members of a collection, of JSON, PHP data or msgpack.
    QStringList headings{}; ///< Of their names and, if they have any, their values.
    bool isTable = false;   ///< It is a collection.
};

} // namespace herdlock::ops
