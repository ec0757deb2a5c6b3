#pragma once

#include "base/process/process_group.h"

#include <stop_token>

namespace herdlock::ops {

inline constexpr std::size_t largestOutput = std::size_t{128} << 20U;

struct CommandError : Error {
    CommandError(Error error, std::optional<int> exitStatus = {})
        : Error(std::move(error)), status(exitStatus) {}

    std::optional<int> status; ///< If the program got as far as exiting.
};

/// Runs a program without a shell, and gives its standard output if it exits with 0. Everything that it
/// started ends with it. In an error, the first line is the cause, and any others are the program's own words.
tl::expected<std::string, CommandError> runCommand(const Arguments& arguments, const Arguments& environment,
                                                   Millis timeout, const std::stop_token& stop);

} // namespace herdlock::ops
