#include "herdlock/store/text.h"
#include "tests/simulation/schedule.h"

#include <sched.h>

#include <iostream>
#include <span>

namespace {

/// Only one thread runs at a time, and handing over is several times quicker on one core.
void stayOnThisCore() {
    cpu_set_t cores{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

} // namespace

int main(int argc, char** argv) try {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    const auto number = [&](std::size_t at) {
        return herdlock::parseNumber<std::uint64_t>(argc == 3 ? arguments[at] : "");
    };
    const auto first = number(1);
    const auto last = number(2);
    stayOnThisCore();
    if (last && std::string_view(arguments[1]) == "--replay") {
        herdlock::simulation::play(*last, true);
    } else if (first && last && *first <= *last) {
        for (std::uint64_t seed = *first; seed <= *last; ++seed) {
            herdlock::simulation::play(seed, false);
        }
        std::cout << *last - *first + 1 << " schedules kept every promise.\n";
    } else {
        std::cerr << "Usage: simulate FIRST_SEED LAST_SEED\n       simulate --replay SEED\n";
        return 2;
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
