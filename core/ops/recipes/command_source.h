#pragma once

#include "ops/recipes/recipe.h"

#include <stop_token>

namespace herdlock::ops {

/// A command, made ready to generate one key.
class CommandSource {
public:
    /// Puts the key for `{key}`, and each capture for its `{name}`, into the arguments but never the program.
    CommandSource(Arguments command, std::string_view key, Captures captures, const Settings& settings);

    [[nodiscard]] const Arguments& arguments() const { return m_arguments; }
    [[nodiscard]] Result<Value> generate(const std::stop_token& stop) const;

private:
    Arguments m_arguments;
    Arguments m_environment;
    Settings m_settings;
};

/// Splits a typed line into arguments by the shell's rules for quotes. Nothing is expanded.
Result<Arguments> splitCommand(const QString& line);
/// A line that splitCommand() reads back.
QString joinCommand(const Arguments& arguments);

} // namespace herdlock::ops
