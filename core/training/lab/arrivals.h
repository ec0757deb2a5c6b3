#pragma once

#include "herdlock/store/clock.h"
#include "training/lab/setup.h"

#include <deque>
#include <random>

namespace herdlock::ops::lab {

/// The requests that one client has yet to answer. They are the same in every lane, whatever happens to them.
class Arrivals {
public:
    struct Request {
        Instant due;
        int key;
    };

    Arrivals(const Setup& setup, std::size_t client, Instant start)
        : m_random(randomFor(setup.seed, client)), m_gap(setup.rate), m_key(0, setup.keys - 1), m_last(start) {
        draw();
    }

    [[nodiscard]] const Request& operator[](std::size_t place) const { return m_open[place]; }

    /// The first has been answered.
    void pop() {
        if (m_open.size() == 1) {
            draw();
        }
        m_open.pop_front();
    }

    std::size_t dueBefore(Instant now) {
        while (m_last < now) {
            draw();
        }
        return static_cast<std::size_t>(std::ranges::lower_bound(m_open, now, {}, &Request::due) -
                                        m_open.begin());
    }

private:
    static std::mt19937 randomFor(std::uint32_t seed, std::size_t client) {
        std::seed_seq seeds{seed, static_cast<std::uint32_t>(client)};
        return std::mt19937(seeds);
    }

    void draw() {
        m_last += std::chrono::round<Instant::duration>(1s * m_gap(m_random));
        m_open.push_back({m_last, m_key(m_random)});
    }

    std::mt19937 m_random;
    std::exponential_distribution<double> m_gap;
    std::uniform_int_distribution<int> m_key;
    Instant m_last;
    std::deque<Request> m_open;
};

} // namespace herdlock::ops::lab
