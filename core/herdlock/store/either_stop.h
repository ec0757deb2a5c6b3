#pragma once

#include <stop_token>

namespace herdlock {

/// A stop token that fires when either of two does.
class EitherStop {
public:
    EitherStop(const std::stop_token& first, const std::stop_token& second)
        : m_first(first, Forward{m_source}), m_second(second, Forward{m_source}) {}

    [[nodiscard]] std::stop_token token() const { return m_source.get_token(); }

private:
    struct Forward {
        void operator()() const { source.request_stop(); }
        std::stop_source& source;
    };

    std::stop_source m_source;
    std::stop_callback<Forward> m_first;
    std::stop_callback<Forward> m_second;
};

} // namespace herdlock
