#include "catalog/sources/sql_statement.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// Qt looks for `?` and `:name` by itself, and knows only the plainest quotes. This says the same in words that
/// it leaves alone.
QString safeFromQt(const QRegularExpressionMatch& piece) {
    static const QRegularExpression escapedQuote(R"((\\\\)|\\('))");
    QString text = piece.captured();
    if (const qsizetype tag = piece.capturedLength("tag"); tag > 0) {
        return " '" + text.sliced(tag).chopped(tag).replace('\'', "''") + "'";
    }
    if (text.startsWith("e'", Qt::CaseInsensitive)) {
        return text.replace(escapedQuote, R"(\1\2\2)");
    }
    return text == ":" ? ": " : text;
}

} // namespace

Result<SqlStatement> SqlStatement::parse(std::string_view query, const Placeholders& known) {
    static const QRegularExpression piece(
        R"re((?<comment>--[^\n]*|/\*.*?\*/)|(?<quoted>[eE]'(?:[^'\\]|\\.|'')*+'|'[^']*+'|"[^"]*+"|)re"
        R"re((?<tag>\$(?:[A-Za-z_]\w*)?\$).*?\k<tag>)|\{(?<placeholder>[\w:.-]+?)(?:\.\.\.)?\}|(?<end>;[\s;]*)|(?<open>['"]|/\*)|\w+|::|.)re",
        QRegularExpression::DotMatchesEverythingOption);
    const auto wrong = [](const QString& cause) { return failure(ErrorCode::InvalidArgument, cause); };
    const auto isKnown = [&](const std::string& name) { return known.contains(name); };
    const auto isKnownInAnyCase = [&](const std::string& name) {
        return std::ranges::any_of(known,
                                   [&](const auto& each) { return lowerCase(each.first) == lowerCase(name); });
    };
    SqlStatement statement;
    bool ended = false;
    for (const QRegularExpressionMatch& match : piece.globalMatch(QString::fromUtf8(QByteArrayView(query)))) {
        const auto is = [&](const char* group) { return match.capturedStart(group) >= 0; };
        if (is("comment") || is("end") || match.captured().front().isSpace()) {
            // Qt looks for placeholders by itself, and would take an apostrophe in a comment for a quote.
            statement.text += ' ';
            ended |= is("end");
        } else if (ended) {
            return wrong(QObject::tr("The query must be one statement."));
        } else if (is("open")) {
            return wrong(QObject::tr("The query has a %1 that is never closed.").arg(match.captured()));
        } else if (is("quoted") &&
                   std::ranges::any_of(placeholdersIn(match.captured().toStdString()), isKnownInAnyCase)) {
            return wrong(QObject::tr(
                "A capture is bound as a parameter, so it takes no quotes. To join it to text, use ||."));
        } else if (match.captured() == "?") {
            return wrong(QObject::tr(
                "A ? would be taken for a parameter. Write a capture as {name}, and for JSON use jsonb_exists()."));
        } else if (!is("placeholder")) {
            statement.text += safeFromQt(match);
        } else if (const std::string name = match.captured("placeholder").toStdString(); !isKnown(name)) {
            return wrong(unknownPlaceholder(name, known));
        } else {
            const auto place = std::ranges::find(statement.parameters, name) - statement.parameters.begin();
            if (place == std::ssize(statement.parameters)) {
                statement.parameters.push_back(name);
            }
            const qsizetype start = statement.text.size();
            statement.text += QString(" $%1 ").arg(place + 1);
            statement.uses.push_back({start, statement.text.size(), place});
        }
    }
    static const QRegularExpression reads(R"(\A[\s(]*(SELECT|WITH|VALUES|TABLE)\b)",
                                          QRegularExpression::CaseInsensitiveOption);
    if (!reads.match(statement.text).hasMatch()) {
        return wrong(QObject::tr("The query may only read: it must start with SELECT or WITH."));
    }
    return statement;
}

} // namespace herdlock::ops
