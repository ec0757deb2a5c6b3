#include "tests/fuzz/parsers.h"

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <span>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses these names.

/// The corpus is the last argument, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::string corpus = std::span(*arguments, static_cast<std::size_t>(*count)).back();
    for (int number = 0; const std::string& seed : herdlock::test::parserSeeds()) {
        std::ofstream(corpus + "/seed-" + std::to_string(number++)) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (!herdlock::test::parsesSoundly({reinterpret_cast<const char*>(data), size})) {
        std::abort();
    }
    return 0;
}

// NOLINTEND(readability-identifier-naming)
