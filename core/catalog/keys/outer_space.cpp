#include "catalog/keys/outer_space.h"

#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

bool isUnseen(QChar c) {
    return c.isSpace() || c.category() == QChar::Other_Format;
}

} // namespace

std::optional<QString> outerSpaceIn(std::string_view typed) {
    const QString text = QString::fromUtf8(QByteArrayView(typed));
    if (text.isEmpty() || (!isUnseen(text.front()) && !isUnseen(text.back()))) {
        return std::nullopt;
    }
    const bool isAtEnd = isUnseen(text.back());
    return (isAtEnd
                ? QObject::tr("it ends with a space. Remove that, or if the names really have it, write %1")
                : QObject::tr("it starts with a space. Remove that, or if the names really have it, write %1"))
        .arg(escapeOf(isAtEnd ? text.back() : text.front()));
}

std::string escapeWithOuterSpace(std::string_view bytes) {
    QString text = displayText(bytes);
    if (!text.isEmpty() && isUnseen(text.back())) {
        text = text.chopped(1) + escapeOf(text.back());
    }
    if (!text.isEmpty() && isUnseen(text.front())) {
        text = escapeOf(text.front()) + text.sliced(1);
    }
    return text.toStdString();
}

Result<LockName> parseLockName(const std::string& typed) {
    if (const auto cause = outerSpaceIn(typed)) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("The lock name '%1' is wrong: %2.").arg(displayText(typed), *cause));
    }
    return LockName::parse(unescapeKey(typed));
}

} // namespace herdlock::ops
