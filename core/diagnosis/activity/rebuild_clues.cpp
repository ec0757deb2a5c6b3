#include "diagnosis/activity/rebuild_clues.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

bool matchesBytes(const QRegularExpression& expression, std::string_view bytes) {
    return expression.match(QString::fromLatin1(QByteArrayView(bytes))).hasMatch();
}

} // namespace

bool mayBeRebuiltByName(std::string_view key) {
    static const QRegularExpression word(
        "(?<![a-z])(sess(ions?|id)?|throttl[a-z]*|rate.?limit[a-z]*|limiter)(?![a-z])",
        QRegularExpression::CaseInsensitiveOption);
    return !matchesBytes(word, key);
}

bool mayBeRebuiltByValue(const Head& head) {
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
