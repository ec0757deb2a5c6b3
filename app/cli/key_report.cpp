#include "app/cli/key_report.h"

#include "app/cli/terminal.h"

#include <iostream>

namespace herdlock::cli {

void printKeyResult(const Context& context, const ops::Target& target, const ops::KeyResult& result) {
    const ops::Outcome& outcome = result.outcome;
    const QString key = ops::displayText(target.key);
    if (context.json) {
        printJson({{"key", key},
                   {"outcome", outcome.name()},
                   {"message", outcome.message},
                   {"took_ms", jsonOf(result.took)}});
    } else {
        const bool saysEnough = outcome.succeeded() || endingOf(outcome) == ops::Ending::NotTried;
        printLine(outcome.name().leftJustified(11) + "  " + key +
                  (saysEnough ? "" : "  " + QString(outcome.message).replace('\n', ' ')));
    }
    // Whoever reads a pipe or a journal wants each key when it ends.
    std::cout.flush();
}

} // namespace herdlock::cli
