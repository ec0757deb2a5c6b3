#include "actions/key_lists/key_collector.h"

#include <QRegularExpression>

#include <span>

namespace herdlock::ops {
namespace {

tl::unexpected<Error> wrongValue(const QString& cause) {
    return failure(ErrorCode::InvalidArgument, cause);
}

/// `part` is "url" or "path". A browser sends no fragment.
Result<QString> partOfUrl(const QString& part, const QString& value) {
    static const QRegularExpression url(R"((?i)\A(https?://[^/?#\s]+|(?=/))([^#]*))");
    const auto match = url.match(value);
    if (!match.hasMatch() || (part == "url" && match.capturedLength(1) == 0)) {
        return wrongValue(QObject::tr("%1 is not a URL, so it has no {%2}.").arg(excerptOf(value), part));
    }
    const QString path = match.captured(2);
    if (part == "url") {
        return match.captured();
    }
    return path.startsWith('/') ? path : "/" + path;
}

/// A database's null, a spreadsheet's guard around digits, a rule, a fence, a count of rows, a line that is
/// commented out, or Python's way to print bytes.
bool isDebris(const QString& value) {
    static const QRegularExpression debris(
        R"(\A(NULL|None|\\N|=".*"|'\d+|-{2,}|```\w*|\(\d+ rows?( affected)?\)|#[^:]+:.*|b'.*')\z)");
    return value.contains(debris);
}

} // namespace

tl::unexpected<Error> wrongLine(std::size_t number, const QString& cause) {
    return wrongValue(QObject::tr("line %L1: %2").arg(number).arg(cause));
}

QString excerptOf(const QString& text) {
    constexpr qsizetype longest = 40;
    return "'" + displayText(text.left(longest).toStdString()) + (text.size() > longest ? "…'" : "'");
}

QString adviceOnEscaping(const QString& text) {
    return QObject::tr("If it is a key, write its first character as %1.").arg(escapeOf(text.front()));
}

Result<KeyCollector> KeyCollector::of(const ListChoice& choice) {
    static const QRegularExpression placeholder(R"(\{([A-Za-z_][\w ]*)\})");
    KeyCollector keys;
    keys.m_choice = {choice.column.trimmed(), choice.key.trimmed()};
    const QString& text = keys.m_choice.key;
    const auto wrong = [&](const QString& cause) {
        return wrongValue(QObject::tr("The key %1 is wrong: %2.").arg(excerptOf(text), cause));
    };
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : placeholder.globalMatch(text)) {
        if (!QStringList{"value", "url", "path"}.contains(match.captured(1))) {
            return wrong(QObject::tr("%1 is none of {value}, {url} and {path}. Write \\x7b for a brace itself")
                             .arg(match.captured()));
        }
        keys.m_parts += {text.mid(copied, match.capturedStart() - copied), match.captured(1)};
        copied = match.capturedEnd();
    }
    if (keys.hasTemplate() && keys.m_parts.isEmpty()) {
        return wrong(QObject::tr("it needs {value}, {url} or {path}, as in product:{value}"));
    }
    keys.m_parts += text.mid(copied);
    return keys;
}

Result<void> KeyCollector::add(const QString& value) {
    const auto* const hidden = std::ranges::find_if(value, [](QChar c) {
        return c.unicode() > 127 && (c.category() == QChar::Other_Format || c.isSpace());
    });
    if (hidden != value.end()) {
        return wrongValue(
            QObject::tr(
                "it has the invisible character U+%1, which often comes with pasting. Remove it, or write it as %2.")
                .arg(QString::number(hidden->unicode(), 16).rightJustified(4, '0').toUpper(),
                     escapeOf(*hidden)));
    }
    static const QRegularExpression error(R"(\A#(N/A|NV|[A-Z/0]+[!?])\z)");
    if (value.startsWith('#') && value.contains(error)) {
        return wrongValue(QObject::tr("%1 is a spreadsheet's error.").arg(excerptOf(value)));
    }
    if (!value.isEmpty() && QStringView(u"N\\='-`(#b").contains(value.front()) && isDebris(value)) {
        return wrongValue(QObject::tr("%1 seems to be left by the program that made the list. Remove it. %2")
                              .arg(excerptOf(value), adviceOnEscaping(value)));
    }
    static const QRegularExpression reformatted(R"(\A(\d([.,]\d+)?E\+\d+|\d+[.,]0{1,2}|\d{1,3}(,\d{3})+)\z)");
    if (!value.isEmpty() && value.front().isDigit() && !isVerbatim() && value.contains(reformatted)) {
        return wrongValue(
            QObject::tr(
                "%1 seems to be a number that a spreadsheet has reformatted. Export that column as text. %2")
                .arg(excerptOf(value), adviceOnEscaping(value)));
    }
    return addExact(value);
}

Result<void> KeyCollector::addExact(const QString& value) {
    static const QRegularExpression login(R"(\A\w+://[^/@]*:[^/@]*@)");
    if (value.contains('@') && value.contains(login)) {
        return wrongValue(QObject::tr("this is a URL with a password, which does not belong in a key."));
    }
    std::string key = hasTemplate() ? std::string() : parseKey(value);
    for (qsizetype i = 0; hasTemplate() && i < m_parts.size(); ++i) {
        const QString& part = m_parts[i];
        const auto text =
            i % 2 == 0 || part == "value" ? Result<QString>(i % 2 == 0 ? part : value) : partOfUrl(part, value);
        if (!text) {
            return failure(text);
        }
        key += parseKey(*text);
    }
    list.keys.push_back(std::move(key));
    return checkKeyCount(list.keys.size());
}

tl::unexpected<Error> KeyCollector::noSuchColumn() const {
    constexpr std::size_t mostNamed = 30;
    QStringList names;
    for (const ListColumn& each : std::span(list.columns).first(std::min(list.columns.size(), mostNamed))) {
        names += each.name.toUInt() > 0 ? QString("%1 (%2)").arg(each.name, excerptOf(each.sample))
                                        : excerptOf(each.name);
    }
    if (names.isEmpty()) {
        return wrongValue(QObject::tr("it has no columns, so none can be %1.").arg(excerptOf(column())));
    }
    return wrongValue(
        QObject::tr(
            "this is a table, but no column is headed %1. Choose a column (--column in herdlockctl): %2.")
            .arg(excerptOf(column().isEmpty() ? "key" : column()), names.join(", ")));
}

} // namespace herdlock::ops
