#include "base/text/masks.h"

#include "herdlock/store/text.h"

#include <QCryptographicHash>

namespace herdlock::ops {
namespace {

constexpr std::string_view stars = "***";
constexpr int maskDigits = 12;

} // namespace

std::size_t overlapOf(std::string_view urlPrefix, std::string_view prefix) {
    const std::size_t least = std::min<std::size_t>(prefix.size(), 4);
    for (; !prefix.empty() && prefix.size() >= least; prefix.remove_suffix(1)) {
        if (urlPrefix.ends_with(prefix)) {
            return prefix.size();
        }
    }
    return 0;
}

Masks::Masks(std::vector<std::string> prefixes, std::string_view urlPrefix)
    : m_maskPrefixes(std::move(prefixes)) {
    // The longest first, and no going back: or the "lock" of memc.sess.key.lock. would pass for an id.
    std::ranges::sort(m_maskPrefixes, std::greater(), &std::string::size);
    QStringList choices;
    for (const std::string& prefix : m_maskPrefixes) {
        choices += QRegularExpression::escape(ops::displayText(prefix));
        m_urlPrefixCutsMask |= overlapOf(urlPrefix, prefix) > 0;
    }
    // These are the characters of PHP's ids, which are at least 22 long.
    if (m_urlPrefixCutsMask) {
        choices += "(?<![A-Za-z0-9,*-])(?=[A-Za-z0-9,-]{22})";
    }
    if (!choices.isEmpty()) {
        m_id.setPattern("(?>" + choices.join('|') + ")([A-Za-z0-9,-]*[A-Za-z0-9-])");
    }
}

QString Masks::in(const QString& text) const {
    QString masked;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : m_id.globalMatch(text)) {
        masked += text.mid(copied, match.capturedStart(1) - copied) + ops::displayText(stars) +
                  QCryptographicHash::hash(match.captured(1).toUtf8(), QCryptographicHash::Sha256)
                      .toHex()
                      .left(maskDigits);
        copied = match.capturedEnd(1);
    }
    return copied == 0 ? text : masked + text.mid(copied);
}

QString Masks::withSampleIds(QString masked) {
    static const QRegularExpression mask(QRegularExpression::escape(ops::displayText(stars)) +
                                         QString("[0-9a-f]{%1}").arg(maskDigits));
    return masked.replace(mask, QString(32, '0'));
}

bool Masks::hides(std::string_view name) const {
    const auto holds = [&](const std::string& prefix) { return name.find(prefix) != std::string_view::npos; };
    return (m_urlPrefixCutsMask || std::ranges::any_of(m_maskPrefixes, holds)) &&
           m_id.match(ops::displayText(name)).hasMatch();
}

std::optional<std::string> Masks::globBehind(std::string_view name) const {
    const std::size_t at = name.find(stars);
    if (at == std::string_view::npos || name.size() < at + stars.size() + maskDigits) {
        return std::nullopt;
    }
    const std::string_view before = name.substr(0, at);
    const auto endsIn = [&](const std::string& prefix) { return before.ends_with(prefix); };
    return m_urlPrefixCutsMask || std::ranges::any_of(m_maskPrefixes, endsIn)
               ? std::optional(globLiteral(before) + "*")
               : std::nullopt;
}

} // namespace herdlock::ops
