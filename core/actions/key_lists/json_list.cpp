#include "actions/key_lists/json_list.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QStringTokenizer>

namespace herdlock::ops {
namespace {

/// Nothing unless it is text, or a whole number that JSON holds exactly.
std::optional<QString> textOfItem(const QJsonValue& item) {
    if (item.isString()) {
        return item.toString();
    }
    const QVariant number = item.toVariant();
    return number.typeId() == QMetaType::LongLong ? std::optional(number.toString()) : std::nullopt;
}

QJsonValue fieldOf(const QJsonObject& object, const KeyCollector& keys) {
    const QString wanted = keys.column().isEmpty() ? "key" : keys.column();
    if (object.contains(wanted)) {
        return object[wanted];
    }
    const QStringList names = object.keys();
    const auto found =
        std::ranges::find(names, wanted.toLower(), [](const QString& name) { return name.toLower(); });
    return found == names.end() ? QJsonValue(QJsonValue::Undefined) : object[*found];
}

Result<void> addItem(const QJsonValue& item, KeyCollector& keys) {
    const QJsonObject object = item.toObject();
    const bool isFirst = keys.list.keys.empty();
    for (auto field = object.begin(); isFirst && field != object.end(); ++field) {
        if (const auto sample = textOfItem(field.value())) {
            keys.list.columns.push_back({field.key(), *sample});
        }
    }
    const QJsonValue value = item.isObject() ? fieldOf(object, keys) : item;
    if (isFirst &&
        (item.isObject() ? value.isUndefined() && !keys.list.columns.empty() : !keys.column().isEmpty())) {
        return keys.noSuchColumn();
    }
    const auto text = textOfItem(value);
    if (!text || text->isEmpty()) {
        return failure(ErrorCode::InvalidArgument,
                       item.isObject()
                           ? QObject::tr("this is not one JSON object with a text or a whole number as its %1.")
                                 .arg(excerptOf(keys.column().isEmpty() ? "key" : keys.column()))
                           : QObject::tr("this is neither a text nor a whole number."));
    }
    const bool isNumber = value.isDouble() ||
                          (item.isString() && std::ranges::all_of(*text, [](QChar c) { return c.isDigit(); }));
    if (isNumber && !keys.hasTemplate()) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 seems to be an id. Make a key of it, as with --key 'product:{value}'.").arg(*text));
    }
    // An object may be from a listing, whose keys are what they are.
    if (item.isObject()) {
        return keys.addExact(*text);
    }
    if (text->trimmed() != *text) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("%1 starts or ends with a space. Remove it, or write it as \\\\x20.")
                           .arg(excerptOf(*text)));
    }
    return keys.add(*text);
}

Result<void> readArray(const QJsonArray& items, KeyCollector& keys) {
    for (std::size_t number = 1; const auto& item : items) {
        if (const auto added = addItem(item, keys); !added) {
            return failure(added.error().code,
                           QObject::tr("item %L1: %2").arg(number).arg(displayText(added.error())));
        }
        ++number;
    }
    return {};
}

Result<void> readObjectLines(const QString& text, KeyCollector& keys) {
    for (std::size_t number = 0; const QStringView line : QStringTokenizer(text, u'\n')) {
        ++number;
        if (line.trimmed().isEmpty()) {
            continue;
        }
        const auto document = QJsonDocument::fromJson(line.toUtf8());
        if (!document.isObject()) {
            return wrongLine(
                number,
                QObject::tr("this is not one JSON object. JSON needs an array, or one object on each line."));
        }
        if (const auto added = addItem(document.object(), keys); !added) {
            return wrongLine(number, displayText(added.error()));
        }
    }
    return {};
}

} // namespace

bool startsAsJson(const QString& text) {
    // A key may start with a brace too, as {user:1}:cart does, and a line of a log with a bracket.
    static const QRegularExpression start(
        R"(\A\s*(\{\s*"|\[\s*(["{\[\]]|-?\d+\s*[,\]]))|\n(\{\s*"[^"]|\[\s*["{]))");
    return text.left(4096).contains(start);
}

Result<void> readJsonList(const QString& text, KeyCollector& keys) {
    QJsonParseError error;
    const QByteArray bytes = text.toUtf8();
    const auto document = QJsonDocument::fromJson(bytes, &error);
    if (document.isArray()) {
        return readArray(document.array(), keys);
    }
    const QJsonObject object = document.object();
    if (!object.value("error").toVariant().isNull() || object.contains("errors")) {
        return wrongLine(1, QObject::tr("this seems to be a server's error, and not a list."));
    }
    std::vector<QJsonArray> arrays;
    for (const auto& field : object) {
        if (field.isArray()) {
            arrays.push_back(field.toArray());
        }
    }
    if (fieldOf(object, keys).isArray()) {
        return readArray(fieldOf(object, keys).toArray(), keys);
    }
    if (fieldOf(object, keys).isUndefined() && arrays.size() == 1) {
        return readArray(arrays.front(), keys);
    }
    if (QStringView(text).trimmed().startsWith('[')) {
        return wrongLine(static_cast<std::size_t>(bytes.left(error.offset).count('\n')) + 1,
                         QObject::tr("the JSON is damaged or cut short: %1.").arg(error.errorString()));
    }
    return readObjectLines(text, keys);
}

} // namespace herdlock::ops
