#include "tests/fuzz/parsers.h"
#include "tests/support/test_case.h"

#include <QRandomGenerator>

namespace herdlock::test {

class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void mutatedSeedsBreakNoParser() {
        QRandomGenerator random(1);
        const auto below = [&](std::size_t limit) { return random() % limit; };
        for (const std::string& seed : parserSeeds()) {
            for (int round = 0; round < 3000; ++round) {
                std::string input = seed;
                for (std::size_t edits = below(4); edits > 0; --edits) {
                    const std::string piece = below(2) == 0 ? seed.substr(below(seed.size()), below(6))
                                                            : std::string(1, static_cast<char>(random()));
                    input.replace(1 + below(input.size()), below(4), piece);
                }
                QVERIFY2(parsesSoundly(input), qPrintable(ops::displayText(input)));
            }
        }
    }
};

HERDLOCK_TEST(FuzzTest)

} // namespace herdlock::test

#include "fuzz_test.moc"
