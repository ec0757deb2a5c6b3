#include "base/files/toml_file.h"

#include "herdlock/store/text.h"

#include <QFile>

#include <toml++/toml.h>

namespace herdlock::ops {
namespace {

TomlValue valueOf(const toml::node& node) {
    if (const auto* array = node.as_array();
        array != nullptr && (array->empty() || array->is_homogeneous<std::string>())) {
        std::vector<std::string> texts;
        for (const toml::node& element : *array) {
            texts.push_back(element.ref<std::string>());
        }
        return texts;
    }
    if (node.is_number()) {
        return node.value_or(std::numeric_limits<double>::infinity());
    }
    if (node.is_boolean()) {
        return node.ref<bool>();
    }
    return node.is_string() ? TomlValue(node.ref<std::string>()) : TomlValue();
}

} // namespace

std::string tomlFieldName(std::string_view written) {
    std::string name = lowerCase(written);
    std::ranges::replace(name, '-', '_');
    return name;
}

TomlReader TomlReader::of(const TomlFields& fields) {
    TomlReader reader({});
    for (const auto& [name, value] : fields) {
        if (value != TomlValue()) {
            reader.m_fields.emplace(name, Field{value, 0});
        }
    }
    return reader;
}

Result<TomlReader> TomlReader::open(const QString& path) {
    TomlReader reader(path);
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return reader.wrong(0, file.errorString() + ".");
    }
    if (const auto parsed = reader.parse(file.read(largestTomlFile + 1)); !parsed) {
        return failure(parsed);
    }
    const auto version = reader.number("version");
    if (version > tomlFormatVersion) {
        return reader.wrong(0, QObject::tr("It was written by a newer Herdlock. Upgrade to use it."));
    }
    if (version != tomlFormatVersion) {
        return reader.wrong(0, QObject::tr("It must start with the line: version = %1").arg(tomlFormatVersion));
    }
    return reader;
}

TomlReader TomlReader::salvage(const QString& path, const std::string& name) {
    if (auto whole = open(path)) {
        return std::move(*whole);
    }
    QFile file(path);
    for (const QByteArray& line :
         (file.open(QIODevice::ReadOnly) ? file.read(largestTomlFile) : "").split('\n')) {
        if (TomlReader reader(path);
            line.toLower().contains(name) && reader.parse(line.trimmed()) && reader.has(name)) {
            return reader;
        }
    }
    return TomlReader(path);
}

Result<void> TomlReader::parse(const QByteArray& content) {
    if (content.size() > largestTomlFile) {
        return wrong(0, QObject::tr("It is larger than the limit of %1.").arg(displaySize(largestTomlFile)));
    }
    try {
        for (const auto& [key, node] :
             toml::parse(std::string_view(content.data(), static_cast<std::size_t>(content.size())))) {
            const std::string name = tomlFieldName(key.str());
            const std::uint32_t line = key.source().begin.line;
            if (!m_fields.emplace(name, Field{valueOf(node), line}).second) {
                return wrong(line, QObject::tr("%1 is given twice.").arg(displayText(name)));
            }
        }
    } catch (const toml::parse_error& error) {
        // The parser quotes what it saw, which could be a password.
        const std::string_view cause = error.description().substr(0, error.description().find(", saw"));
        return wrong(error.source().begin.line,
                     QObject::tr("This is not TOML in UTF-8. %1.").arg(displayText(cause)));
    }
    return {};
}

template <class T>
std::optional<T> TomlReader::take(const std::string& name, const QString& expected) {
    const auto field = m_fields.find(name);
    if (field == m_fields.end()) {
        return std::nullopt;
    }
    field->second.taken = true;
    if (const T* value = std::get_if<T>(&field->second.value)) {
        return *value;
    }
    reportError(name, QObject::tr("%1 must be %2.").arg(displayText(name), expected));
    return std::nullopt;
}

std::optional<std::string> TomlReader::text(const std::string& name) {
    return take<std::string>(name, QObject::tr("text in quotes"));
}

std::optional<bool> TomlReader::flag(const std::string& name) {
    return take<bool>(name, QObject::tr("true or false, without quotes"));
}

std::optional<double> TomlReader::number(const std::string& name) {
    return take<double>(name, QObject::tr("a number, without quotes"));
}

std::optional<std::vector<std::string>> TomlReader::list(const std::string& name) {
    return take<std::vector<std::string>>(name, QObject::tr(R"(a list of texts, such as ["one", "two"])"));
}

std::optional<Millis> TomlReader::duration(const std::string& name) {
    if (const auto field = m_fields.find(name); field != m_fields.end()) {
        if (const double* seconds = std::get_if<double>(&field->second.value)) {
            field->second.value = std::to_string(*seconds);
        }
    }
    return parsed(name, parseDuration);
}

void TomlReader::require(const std::string& name) {
    if (!has(name)) {
        reportError(name, QObject::tr("The field %1 is missing.").arg(displayText(name)));
    }
}

void TomlReader::reportError(const std::string& name, const QString& cause) {
    if (m_verdict) {
        const auto field = m_fields.find(name);
        m_faultyField = name;
        m_verdict = wrong(field == m_fields.end() ? 0 : field->second.line, cause);
    }
}

Result<void> TomlReader::finish() {
    // A misspelt "read_only" must not pass for a profile that may write.
    for (const auto& [name, field] : m_fields) {
        if (!field.taken) {
            return wrong(field.line, QObject::tr("%1 is not a field of this file.").arg(displayText(name)));
        }
    }
    return m_verdict;
}

tl::unexpected<Error> TomlReader::wrong(std::uint32_t line, const QString& cause) const {
    const QString place = line == 0 ? m_path : QObject::tr("%1, line %2").arg(m_path, QString::number(line));
    return failure(ErrorCode::InvalidArgument, place.isEmpty() ? cause : place + ": " + cause);
}

} // namespace herdlock::ops
