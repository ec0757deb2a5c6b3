#pragma once

#include <stop_token>
#include <thread>

namespace herdlock::cli {

/// While one lives, SIGINT, SIGTERM, SIGHUP and SIGPIPE fire its token instead of ending the program, so that a
/// lock is released and the audit log is completed on the way out. One at a time.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    [[nodiscard]] std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::jthread m_relay;
};

} // namespace herdlock::cli
