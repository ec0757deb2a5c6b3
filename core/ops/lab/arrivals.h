#pragma once

#include "herdlock/store/clock.h"
#include "ops/lab/setup.h"

#include <random>

namespace herdlock::ops::lab {

/// When one client's requests are due, and for which keys. The same in every lane, whatever happens to them.
class Arrivals {
public:
    Arrivals(const Setup& setup, std::size_t client, Instant start)
        : m_random(randomFor(setup.seed, client)), m_gap(setup.rate), m_key(0, setup.keys - 1), m_due(start) {
        next();
    }

    void next() {
        m_due += std::chrono::round<Instant::duration>(1s * m_gap(m_random));
        m_current = m_key(m_random);
    }
    [[nodiscard]] Instant due() const { return m_due; }
    [[nodiscard]] int key() const { return m_current; }

private:
    static std::mt19937 randomFor(std::uint32_t seed, std::size_t client) {
        std::seed_seq seeds{seed, static_cast<std::uint32_t>(client)};
        return std::mt19937(seeds);
    }

    std::mt19937 m_random;
    std::exponential_distribution<double> m_gap;
    std::uniform_int_distribution<int> m_key;
    Instant m_due;
    int m_current = 0;
};

} // namespace herdlock::ops::lab
