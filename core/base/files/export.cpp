#include "base/files/export.h"

#include "base/files/save_file.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// A key's first character is written as `\xNN`, which Herdlock reads back. Other text gets the usual
/// apostrophe.
QString disarmed(const QString& text, bool isKey) {
    // A spreadsheet that splits at semicolons or tabs starts a cell after each, whatever the quotes say.
    static const QRegularExpression formula(R"((?:\A|[;\t\r\n])[\s"]*\K[=+@-])");
    // It would also drop leading zeros, round long numbers, and take 1-2 or 3:15 for a time.
    static const QRegularExpression altered(R"(\A(?![1-9]\d{0,14}\z|(\d+\.){3})\K\d(?=[\d.,:/eE+-]+\z))");
    QString safe = text;
    for (const QRegularExpression* risk : {&formula, &altered}) {
        QString next;
        qsizetype copied = 0;
        for (const QRegularExpressionMatch& match : risk->globalMatch(safe)) {
            next += safe.mid(copied, match.capturedStart() - copied) +
                    (isKey ? "\\x" + match.captured().toLatin1().toHex() : "'" + match.captured());
            copied = match.capturedEnd();
        }
        safe = copied == 0 ? safe : next + safe.mid(copied);
    }
    return safe;
}

QByteArray csvLine(const Export& table, const QJsonArray& cells) {
    QStringList fields;
    for (qsizetype column = 0; column < cells.size(); ++column) {
        const QJsonValue cell = cells[column];
        fields +=
            cell.isString()
                ? '"' +
                      disarmed(cell.toString(), table.columns[column] == table.keyColumn).replace('"', "\"\"") +
                      '"'
                : cell.toVariant().toString();
    }
    return fields.join(',').toUtf8() + "\r\n";
}

QByteArray jsonLine(const Export& table, const QJsonArray& cells) {
    QJsonObject object;
    for (qsizetype column = 0; column < cells.size(); ++column) {
        object.insert(table.columns[column], cells[column]);
    }
    return QJsonDocument(object).toJson(QJsonDocument::Compact) + '\n';
}

} // namespace

Result<void> writeExport(const QString& path, const Export& table, const std::stop_token& stop) {
    const bool isJson = path.endsWith(".jsonl", Qt::CaseInsensitive);
    return saveFile(path, [&](const Append& append) -> Result<void> {
        // Without the mark, Excel does not read UTF-8.
        bool going = isJson || append("\xef\xbb\xbf" + table.columns.join(',').toUtf8() + "\r\n");
        for (std::size_t row = 0; row < table.rows && going; ++row) {
            if (stop.stop_requested()) {
                return failure(ErrorCode::Cancelled,
                               QObject::tr("The export was cancelled, and no file was written."));
            }
            going = append((isJson ? jsonLine : csvLine)(table, table.cells(row)));
        }
        return {};
    });
}

} // namespace herdlock::ops
