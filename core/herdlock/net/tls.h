#pragma once

#include "herdlock/store/url.h"

#include <functional>
#include <memory>

namespace herdlock {

/// The client's side of TLS. It only turns bytes into bytes, so that its socket keeps its deadlines and raises
/// no SIGPIPE. An error's message continues the server's name.
class TlsSession {
public:
    virtual ~TlsSession() = default;

    /// Goes as far as it can with what has come. True once it is done.
    virtual Result<bool> shakeHands() = 0;
    virtual Result<void> encrypt(std::string_view plain) = 0;
    /// All that has come whole, so that nothing is left for poll() to miss. Valid until the next call.
    virtual Result<std::string_view> decrypt() = 0;

    virtual void takeIn(std::string_view fromServer) = 0;
    virtual std::string takeOutgoing() = 0;
};

/// Starts a session with the host of this name. Thread-safe.
using TlsStarter = std::function<std::unique_ptr<TlsSession>(const std::string& host)>;

/// Reads the certificates.
Result<TlsStarter> prepareTls(const TlsOptions& options);

} // namespace herdlock
