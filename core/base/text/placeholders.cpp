#include "base/text/placeholders.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// In Latin-1, so that positions are those of the bytes.
QRegularExpressionMatchIterator findPlaceholders(std::string_view text) {
    static const QRegularExpression placeholder(
        R"(\{(?|([A-Za-z_]\w*)(?:\.\.\.)?|((?:env|keychain):[\w.-]+))\})");
    return placeholder.globalMatch(QString::fromLatin1(QByteArrayView(text)));
}

} // namespace

std::vector<std::string> placeholdersIn(std::string_view text) {
    std::vector<std::string> names;
    for (const QRegularExpressionMatch& match : findPlaceholders(text)) {
        names.push_back(match.captured(1).toStdString());
    }
    return names;
}

bool isSecret(std::string_view placeholder) {
    return placeholder.find(':') != std::string_view::npos;
}

std::string fillIn(std::string_view text, const Placeholders& values,
                   const std::function<std::string(std::string_view, std::string_view)>& escape) {
    std::string filled;
    std::size_t copied = 0;
    for (const QRegularExpressionMatch& match : findPlaceholders(text)) {
        if (const auto value = values.find(match.captured(1).toStdString()); value != values.end()) {
            filled += text.substr(copied, static_cast<std::size_t>(match.capturedStart()) - copied);
            filled += escape(value->first, value->second);
            copied = static_cast<std::size_t>(match.capturedEnd());
        }
    }
    return filled.append(text.substr(copied));
}

std::string fillIn(std::string_view text, const Placeholders& values) {
    return fillIn(text, values, [](std::string_view, std::string_view value) { return std::string(value); });
}

QString unknownPlaceholder(std::string_view name, const Placeholders& known) {
    QStringList captures;
    for (const auto& [each, value] : known) {
        captures += each == "key" ? QStringList() : QStringList("{" + displayText(each) + "}");
    }
    const QString others = captures.isEmpty()
                               ? QObject::tr("{key} is the whole key.")
                               : QObject::tr("It has %1, and {key} is the whole key.").arg(captures.join(", "));
    return QObject::tr("{%1} is not a capture of the pattern. %2").arg(displayText(name), others);
}

Result<void> checkPlaceholders(std::string_view text, const Placeholders& known) {
    for (const std::string& name : placeholdersIn(text)) {
        if (!isSecret(name) && !known.contains(name)) {
            return failure(ErrorCode::InvalidArgument,
                           unknownPlaceholder(name, known) + " " +
                               QObject::tr("For a secret, write {env:%1}.").arg(displayText(name)));
        }
    }
    return {};
}

std::string percentEncodeAll(std::string_view bytes) {
    return QByteArrayView(bytes).toByteArray().toPercentEncoding().toStdString();
}

} // namespace herdlock::ops
