#pragma once

#include "base/process/process_group.h"

#include <variant>

namespace herdlock::ops {

struct CommandSource {
    bool operator==(const CommandSource&) const = default;

    Arguments command{};
    Arguments environment{}; ///< NAME=value. Secrets go here, because anyone can list a program's arguments.
};

struct HttpSource {
    enum class Method { Get, Post };
    bool operator==(const HttpSource&) const = default;

    std::string url{};
    std::vector<std::string> headers{}; ///< Name: value
    Method method = Method::Get;
    bool followsRedirects = false; ///< Also those that lead to another path.
};

struct SqlSource {
    enum class Shape {
        Value, ///< The one column of the one row.
        Row,   ///< The one row, as a JSON object.
        Rows,  ///< A JSON array of such objects.
    };
    bool operator==(const SqlSource&) const = default;

    std::string database{};
    std::string query{};
    Shape shape = Shape::Value;
};

/// Where values come from, as a recipe spells it: with placeholders for the key, its captures and secrets.
using Source = std::variant<CommandSource, HttpSource, SqlSource>;

/// For the command line's JSON: "command", "http" or "sql".
QString kindOf(const Source& source);
/// The command, URL or query, for the operator's eyes. A command may hold a password, so this is never logged.
QString textOf(const Source& source);
/// The program, host or database alone: safe to log.
QString placeOf(const Source& source);
/// The hosts of the URLs in a command's arguments and environment: safe to log.
QStringList hostsIn(const CommandSource& source);
/// The placeholders that name secrets.
std::vector<std::string> secretsOf(const Source& source);

} // namespace herdlock::ops
