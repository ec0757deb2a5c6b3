#pragma once

#include "base/text/display.h"

#include <map>
#include <variant>
#include <vector>

namespace herdlock::ops {

inline constexpr int tomlFormatVersion = 1;
inline constexpr qint64 largestTomlFile = qint64{32} * 1024;

using TomlValue = std::variant<std::monostate, bool, double, std::string, std::vector<std::string>>;
using TomlFields = std::vector<std::pair<std::string, TomlValue>>;

/// In lower case, with underscores for dashes.
std::string tomlFieldName(std::string_view written);

/// The fields of a versioned TOML file that people may edit by hand. Names are read in any letter case,
/// with dashes or underscores. Each accessor takes its field; the first error is kept for finish().
class TomlReader {
public:
    static Result<TomlReader> open(const QString& path);
    /// For one field of a file that is wrong elsewhere. At worst the reader has only that field's line, or
    /// nothing.
    static TomlReader salvage(const QString& path, const std::string& name);
    /// Fields from a form, so that it is checked exactly as a file is.
    static TomlReader of(const TomlFields& fields);

    std::optional<std::string> text(const std::string& name);
    std::optional<bool> flag(const std::string& name);
    std::optional<double> number(const std::string& name);
    /// Text as parseDuration() reads it, or a number of seconds.
    std::optional<Millis> duration(const std::string& name);
    std::optional<std::vector<std::string>> list(const std::string& name);

    /// A text field as `parse` reads it.
    template <class Parse>
    auto parsed(const std::string& name, Parse parse)
        -> std::optional<typename decltype(parse(name))::value_type> {
        const auto written = text(name);
        if (!written) {
            return std::nullopt;
        }
        auto value = parse(*written);
        if (!value) {
            reportError(name, displayText(value.error()));
            return std::nullopt;
        }
        return std::move(*value);
    }

    [[nodiscard]] bool has(const std::string& name) const { return m_fields.contains(name); }
    void require(const std::string& name);
    void reportError(const std::string& name, const QString& cause);
    /// Fails over a field that nobody took, or else with the first error.
    Result<void> finish();
    /// The field of that error.
    [[nodiscard]] const std::string& faultyField() const { return m_faultyField; }

private:
    struct Field {
        TomlValue value;
        std::uint32_t line;
        bool taken = false;
    };

    explicit TomlReader(QString path) : m_path(std::move(path)) {}
    Result<void> parse(const QByteArray& content);
    template <class T>
    std::optional<T> take(const std::string& name, const QString& expected);
    [[nodiscard]] tl::unexpected<Error> wrong(std::uint32_t line, const QString& cause) const;

    QString m_path;
    std::map<std::string, Field> m_fields;
    Result<void> m_verdict;
    std::string m_faultyField;
};

} // namespace herdlock::ops
