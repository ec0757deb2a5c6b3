#pragma once

#include "base/process/run_command.h"
#include "base/text/placeholders.h"
#include "catalog/sources/source.h"

#include <stop_token>

namespace herdlock::ops {

/// The first line of its message is the cause. Any others are the origin's own words.
struct OriginError : Error {
    enum class Sign {
        Failing,
        NoSuchItem, ///< The origin is well, and has nothing for this key.
        Overloaded, ///< It asks for less load.
    };

    OriginError(Error error, Sign meaning = Sign::Failing, Millis pause = {})
        : Error(std::move(error)), sign(meaning), retryAfter(pause) {}

    Sign sign;
    Millis retryAfter;
};

using Answer = tl::expected<std::string, OriginError>;

struct Question {
    Placeholders captures; ///< With `key`.
    Millis timeout;
    std::stop_token stop;
    bool isTrigger = false; ///< The answer is no value, and asking has an effect.
};

/// A line to a source, which keeps its connection from one key to the next. Like Qt's database
/// connections, it belongs to the thread that made it.
class Origin {
public:
    /// Contacts nothing.
    static std::unique_ptr<Origin> of(const Source& source, const Placeholders& secrets);

    virtual ~Origin() = default;
    virtual Answer ask(const Question& question) = 0;
};

} // namespace herdlock::ops
