#include "actions/warming/key_list.h"

#include "actions/warming/key_column.h"
#include "catalog/keys/key_range.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringDecoder>
#include <QStringTokenizer>

namespace herdlock::ops {
namespace {

enum class Given { Typed, File, TableFile };

using Keys = std::vector<std::string>;

Result<Keys> keyOfObject(const QString& line) {
    const QJsonValue key = QJsonDocument::fromJson(line.toUtf8()).object().value("key");
    if (!key.isString()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "this is not one JSON object with a \"key\". JSON needs one such object on each line."));
    }
    return Keys{parseKey(key.toString())};
}

Result<Keys> keysOfLine(const QString& line, Given given, std::size_t room) {
    if (line.contains('\t')) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("it has a tab, but no column is headed 'key'. A tab in a key is written \\x09."));
    }
    if (line.startsWith("# ") || line.startsWith("// ") || line.startsWith("```")) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("this may be a comment or a key. Remove it, or write its first character as \\x%1.")
                .arg(line.front().unicode(), 0, 16));
    }
    if (given == Given::Typed ? !line.contains("..") : !hasRange(line)) {
        return Keys{parseKey(line)};
    }
    // A file may be a listing, in which no key is a pattern.
    return given == Given::Typed
               ? expandRanges(line, room)
               : failure(
                     ErrorCode::InvalidArgument,
                     QObject::tr(
                         "this may be a range or a key. Give a range on its own, with --range or typed in the window; in a key, write \\x7b for the brace."));
}

Result<KeyList> readLines(const QString& text, bool asJson, Given given) {
    KeyList list;
    for (std::size_t number = 0; const QStringView raw : QStringTokenizer(text, u'\n')) {
        ++number;
        const QString line = raw.trimmed().toString();
        if (line.isEmpty()) {
            continue;
        }
        auto keys = asJson ? keyOfObject(line) : keysOfLine(line, given, mostWarmKeys - list.keys.size());
        if (!keys) {
            return failure(keys.error().code,
                           QObject::tr("line %L1: %2").arg(number).arg(displayText(keys.error())));
        }
        std::ranges::move(*keys, std::back_inserter(list.keys));
        if (const auto counted = checkKeyCount(list.keys.size()); !counted) {
            return failure(counted);
        }
    }
    return list;
}

Result<KeyList> readAnyForm(QString text, Given given) {
    text.replace("\r\n", "\n").replace('\r', '\n');
    // A key may start with a brace too, as {user:1}:cart does.
    static const QRegularExpression jsonStart(R"(\A\s*(\{\s*"|\[\s*["{])|\n\{\s*"[^"])");
    if (jsonStart.match(text.left(4096)).hasMatch()) {
        return readLines(text, true, given);
    }
    return readKeyColumn(text.toStdString(), given == Given::TableFile)
        .and_then([&](std::optional<KeyList> column) {
            return column ? std::move(*column) : readLines(text, false, given);
        });
}

Result<KeyList> labelled(Result<KeyList> list, const QString& from) {
    if (!list) {
        return failure(list.error().code, from + ": " + displayText(list.error()));
    }
    list->from = from;
    return list;
}

} // namespace

Result<KeyList> KeyList::ofFile(const QString& path) {
    QFile file(path);
    const bool isInput = path == "-";
    const QString name =
        isInput ? QObject::tr("standard input") : displayText(QFileInfo(path).fileName().toStdString());
    if (!(isInput ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly))) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 cannot be read: %2.").arg(displayText(path.toStdString()), file.errorString()));
    }
    QByteArray content;
    for (QByteArray piece; std::max(file.size(), qint64{content.size()}) <= largestKeyFile &&
                           !(piece = file.read(1 << 20)).isEmpty();) {
        content += piece;
    }
    if (std::max(file.size(), qint64{content.size()}) > largestKeyFile) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 is larger than the limit of %2.").arg(name, displaySize(largestKeyFile)));
    }
    return ofBytes(content, name);
}

Result<KeyList> KeyList::ofBytes(const QByteArray& content, const QString& name) {
    QStringDecoder decoder(QStringConverter::encodingForData(content).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    const QString text = decoder(content);
    const bool isTable =
        name.endsWith(".csv", Qt::CaseInsensitive) || name.endsWith(".tsv", Qt::CaseInsensitive);
    const bool isBinary = text.contains(QChar(0));
    auto list = isBinary ? KeyList() : readAnyForm(text, isTable ? Given::TableFile : Given::File);
    // Excel's plain CSV is in a local code page, which matters only if it touches a key.
    const auto isGarbled = [](const std::string& key) { return key.find("\ufffd") != std::string::npos; };
    if (isBinary || (list && decoder.hasError() && std::ranges::any_of(list->keys, isGarbled))) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 is not text in UTF-8. From a spreadsheet, save it as CSV UTF-8.").arg(name));
    }
    return labelled(std::move(list), name);
}

Result<KeyList> KeyList::ofText(const QString& text) {
    return labelled(readAnyForm(text, Given::Typed), QObject::tr("typed keys"));
}

Result<void> checkKeyCount(std::size_t count) {
    if (count > mostWarmKeys) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("a run takes at most %L1 keys. Split the list.").arg(mostWarmKeys));
    }
    return {};
}

} // namespace herdlock::ops
