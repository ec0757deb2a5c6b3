#include "base/files/toml_writer.h"

#include "base/files/save_file.h"

#include <QFile>
#include <QStringDecoder>

#include <toml++/toml.h>

#include <sstream>

namespace herdlock::ops {
namespace {

struct Printer {
    QString operator()(std::monostate /*nothing*/) const { return {}; }
    QString operator()(const std::vector<std::string>& texts) const {
        toml::array array;
        array.insert(array.end(), texts.begin(), texts.end());
        return print(array);
    }
    QString operator()(double number) const { return QString::number(number, 'g', 15); }
    QString operator()(const auto& scalar) const { return print(toml::value(scalar)); }

    static QString print(const toml::node& node) {
        std::ostringstream out;
        out << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings |
                                              toml::format_flags::indentation);
        return QString::fromStdString(out.str());
    }
};

QString linesFor(const TomlFields& fields) {
    QString lines;
    for (const auto& [name, value] : fields) {
        lines +=
            value == TomlValue() ? QString() : displayText(name) + " = " + std::visit(Printer(), value) + "\n";
    }
    return lines;
}

/// The parser counts lines from 1, and columns from 1 in code points.
qsizetype offsetOf(const QString& text, toml::source_position position) {
    qsizetype offset = 0;
    for (std::uint32_t line = 1; line < position.line; ++line) {
        offset = text.indexOf('\n', offset) + 1;
    }
    for (std::uint32_t column = 1; column < position.column && offset < text.size(); ++column) {
        offset += text[offset].isHighSurrogate() ? 2 : 1;
    }
    return offset;
}

/// `text` ends in a line break.
void applyChange(QString& text, const std::string& name, const TomlValue& value) {
    const toml::table table = toml::parse(text.toStdString());
    for (const auto& [key, node] : table) {
        if (tomlFieldName(key.str()) == name) {
            const bool removing = value == TomlValue();
            const qsizetype end = offsetOf(text, node.source().end);
            const qsizetype from = offsetOf(text, removing ? toml::source_position{key.source().begin.line, 1}
                                                           : node.source().begin);
            text.replace(from, (removing ? text.indexOf('\n', end) + 1 : end) - from,
                         std::visit(Printer(), value));
            return;
        }
    }
    text += linesFor({{name, value}});
}

Result<void> save(const QString& path, const QByteArray& content) {
    if (content.size() > largestTomlFile) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("%1 would be larger than the limit of %2.").arg(path, displaySize(largestTomlFile)));
    }
    return saveFile(path, content);
}

} // namespace

Result<void> writeToml(const QString& path, const TomlFields& fields) {
    return save(path, (linesFor({{"version", double{tomlFormatVersion}}}) + linesFor(fields)).toUtf8());
}

Result<void> editToml(const QString& path, const TomlFields& changes) try {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("%1 cannot be read: %2.").arg(path, file.errorString()));
    }
    QString text = QStringDecoder(QStringDecoder::Utf8)(file.readAll());
    const char* lineBreak = text.contains("\r\n") ? "\r\n" : "\n";
    text.replace("\r\n", "\n").append(text.endsWith('\n') ? "" : "\n");
    for (const auto& [name, value] : changes) {
        applyChange(text, name, value);
    }
    return save(path, text.replace('\n', lineBreak).toUtf8());
} catch (const toml::parse_error&) {
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("%1 is no longer TOML, so it was left as it is.").arg(path));
}

} // namespace herdlock::ops
