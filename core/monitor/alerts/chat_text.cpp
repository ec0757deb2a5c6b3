#include "monitor/alerts/chat_text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

QString asCode(const QString& word, bool isTrusted) {
    // Slack links an address even in code.
    static const QRegularExpression active(R"([@<>&`]|:(?=//)|(?<=\])\(|\\\z|[.\x{3002}](?=\p{L}{2}))");
    QString code;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : active.globalMatch(word)) {
        if (!isTrusted || match.captured() != ".") {
            code += word.mid(copied, match.capturedStart() - copied) + "\\x" +
                    QString(match.captured().toUtf8().toHex(' ')).replace(' ', "\\x");
            copied = match.capturedEnd();
        }
    }
    return '`' + code + word.mid(copied) + '`';
}

} // namespace

QString chatText(const QString& text, const QStringList& trusted) {
    static const QRegularExpression parts(R"(\A(\(?)(.*?)([.,;:)]*)\z)",
                                          QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression prose(R"(\A(?:[\p{L}\p{N}'-]*|\d+(?:[.,:]\d{1,2}|[.,]\d{3})*%?)\z)");
    QStringList words;
    for (const QString& word : text.simplified().split(' ')) {
        const QRegularExpressionMatch match = parts.match(word);
        const QString core = match.captured(2);
        words += prose.match(core).hasMatch()
                     ? word
                     : match.captured(1) + asCode(core, trusted.contains(core)) + match.captured(3);
    }
    return words.join(' ');
}

QString asOneSentence(const QString& sentences) {
    QStringList parts = sentences.chopped(sentences.endsWith('.') ? 1 : 0).split(". ");
    const QString first = parts.takeFirst();
    return first + (parts.isEmpty() ? QString() : " (" + parts.join("; ") + ")") + '.';
}

} // namespace herdlock::ops
