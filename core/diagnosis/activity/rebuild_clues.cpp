#include "diagnosis/activity/rebuild_clues.h"

#include "catalog/conventions/lock_clues.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

bool matchesBytes(const QRegularExpression& expression, std::string_view bytes) {
    return expression.match(QString::fromLatin1(QByteArrayView(bytes))).hasMatch();
}

} // namespace

bool mayBeRebuiltByName(std::string_view key) {
    static const QRegularExpression word(
        "(?<![a-z])(sess(ions?|id)?|throttl[a-z]*|rate.?limit[a-z]*|limiter|rl|quota|progress)(?![a-z])",
        QRegularExpression::CaseInsensitiveOption);
    // What belongs to one visitor has no herd: an address, or a random id, which unlike a hash is not all hex.
    static const QRegularExpression visitor(
        R"((?<![\d.])(\d{1,3}\.){3}\d{1,3}(?![\d.])|(?<![A-Za-z0-9])(?=[A-Za-z0-9]{26})(?=[A-Za-z0-9]*\d)(?=[A-Za-z0-9]*[g-zG-Z]))");
    return !matchesBytes(word, key) && !matchesBytes(visitor, key);
}

bool mayBeRebuiltByValue(std::string_view key, const Head& head) {
    constexpr std::uint64_t longestPossibleLock = 256;
    if (hasLockWord(key) && head.length <= longestPossibleLock) {
        return false;
    }
    // Also as PHP serializes one.
    static const QRegularExpression number(R"(\A([id]:)?-?\d[\d.eE+-]*;? *\z)");
    return !isCollection(head.facts.type) && !head.value.bytes.starts_with("HYLL") &&
           !(head.whole && matchesBytes(number, head.value.bytes));
}

bool hasLongId(std::string_view key) {
    static const QRegularExpression id("[A-Za-z0-9]{22}|[0-9a-f]{8}-[0-9a-f-]{27}");
    return matchesBytes(id, key);
}

} // namespace herdlock::ops
