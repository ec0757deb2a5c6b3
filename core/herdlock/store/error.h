#pragma once

#include <tl/expected.hpp>

#include <string>
#include <utility>

namespace herdlock {

/// Later releases may add codes, so a switch over these needs a default.
enum class ErrorCode {
    InvalidArgument, ///< A URL, key, duration or setting is wrong. Trying again will not help.
    Unreachable,     ///< No usable reply came in time. A write may still have happened.
    LoginRefused,
    Forbidden,   ///< The server does not allow, or does not know, a command.
    Unsupported, ///< The server is of a kind that Herdlock cannot work with safely.
    ReadOnly,
    WrongType, ///< The key holds a Redis hash, list or the like.
    TooBig,
    ServerFault, ///< Any other error that the server reported, such as lack of memory.
    LocalFault,  ///< A file or process on this machine failed.
    GeneratorFailed,
    NotFound, ///< Under Strategy::Status: the key is missing and another caller is generating it.
    WaitOver,
    Cancelled,
    Deadlock,           ///< A generator fetched its own key, directly or through other keys.
    CertificateRefused, ///< By either side.
    SentinelRefused,    ///< The login to a Sentinel, which is not that to the cache.
};

struct Error {
    bool operator==(const Error&) const = default;

    ErrorCode code;
    std::string message; ///< Names the cause in plain words, and never holds a password.
};

template <class T>
using Result = tl::expected<T, Error>;

/// Converts to any failed Result.
[[nodiscard]] inline tl::unexpected<Error> failure(ErrorCode code, std::string message) {
    return tl::unexpected(Error{code, std::move(message)});
}

/// Passes on the error of a result that failed.
template <class T, class E>
[[nodiscard]] tl::unexpected<E> failure(const tl::expected<T, E>& failed) {
    return tl::unexpected(failed.error());
}

} // namespace herdlock
