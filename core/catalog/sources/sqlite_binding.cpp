#include "catalog/sources/sqlite_binding.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// Nothing unless a number holds all of its digits.
std::optional<QVariant> numberIn(const QString& text) {
    static const QRegularExpression whole(R"(\A-?\d+\z)");
    static const QRegularExpression decimal(R"(\A-?(?=.{3,16}\z)\d+\.\d+\z)");
    bool fits = false;
    const qlonglong number = text.toLongLong(&fits);
    if (fits && text.contains(whole)) {
        return number;
    }
    return text.contains(decimal) ? std::optional<QVariant>(text.toDouble()) : std::nullopt;
}

/// Binds one capture at the end of `bound`. `rest` follows it in the statement.
void append(BoundStatement& bound, const QString& capture, const QString& rest) {
    static const QRegularExpression equality(R"((?<![<>=!])(==?|!=|<>)\s*\z)");
    static const QRegularExpression ordering(R"([<>]=?\s*\z)");
    static const QRegularExpression tighterOperator(R"(\A\s*([-+*/%|&<>]|COLLATE\b))",
                                                    QRegularExpression::CaseInsensitiveOption);
    const QString parameter = QString(" $%1 ").arg(bound.values.size() + 1);
    const auto number = numberIn(capture);
    const auto comparison = equality.match(bound.text);
    if (number && comparison.hasMatch() && !rest.contains(tighterOperator)) {
        // The values of json_each() are converted only for a numeric column. So the number finds numbers and
        // the text finds texts, and 007 does not find the text 7.
        bound.text.truncate(comparison.capturedStart());
        bound.text += QString(" %1 (SELECT value FROM json_each(%2)) ")
                          .arg(comparison.captured(1).startsWith('=') ? "IN" : "NOT IN", parameter);
        bound.values += QString(QJsonDocument(QJsonArray{QJsonValue::fromVariant(*number), capture}).toJson());
        return;
    }
    // Elsewhere 007 or 1.50 may be joined to a text, and must keep its zeros.
    const bool isNumber = number && (number->toString() == capture || bound.text.contains(ordering));
    bound.text += parameter;
    bound.values += isNumber ? *number : QVariant(capture);
}

} // namespace

BoundStatement bindForSqlite(const SqlStatement& statement, const QStringList& captures) {
    BoundStatement bound;
    qsizetype copied = 0;
    for (const SqlStatement::Use& use : statement.uses) {
        bound.text += statement.text.mid(copied, use.start - copied);
        copied = use.end;
        append(bound, captures[use.parameter], statement.text.mid(copied));
    }
    bound.text += statement.text.mid(copied);
    return bound;
}

} // namespace herdlock::ops
