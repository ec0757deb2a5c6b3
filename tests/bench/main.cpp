#include "herdlock/store/text.h"
#include "tests/bench/bench.h"

#include <iostream>

int main(int argc, char** argv) try {
    using namespace herdlock;
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    const Url url = Url::parse(words.at(1)).value();
    if (words[0] == "crowd") {
        bench::crowd(url);
    } else if (words[0] == "pass") {
        bench::barePass(url);
    } else if (words[0] == "steady") {
        bench::steady(url, words.at(2), parseDuration(words.at(3)).value());
    } else if (words[0] == "distinct") {
        bench::distinct(url, parseNumber<std::uint64_t>(words.at(2)).value_or(0));
    } else {
        bench::contend(words[0], url);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "bench_client: " << error.what() << '\n';
    return 1;
}
