#include "app/cli/interruption.h"
#include "app/cli/verb.h"
#include "training/grading/grader.h"
#include "training/lab/setup.h"

#include <iostream>

namespace herdlock::cli {
namespace {

struct GradeVerb {
    ExitCode run() {
        if (context.url || context.profileName) {
            return report(
                {ops::Outcome::Kind::Invalid,
                 QObject::tr(
                     "Grading runs only on private servers of its own. Leave out --url and --profile.")});
        }
        setup.command = context.command;
        std::size_t passed = 0;
        const auto print = [&](const ops::lab::Grade& grade) {
            passed += grade.passed ? 1U : 0U;
            if (context.json) {
                printJson({{"scenario", nameOf(grade.scenario)},
                           {"passed", grade.passed},
                           {"origin_calls", grade.originCalls},
                           {"message", grade.message}});
            } else {
                printLine(QString(grade.passed ? "pass  " : "FAIL  ") +
                          nameOf(grade.scenario).leftJustified(15) + grade.message);
            }
            std::cout.flush();
        };
        if (const auto graded = gradeClient(setup, print, Interruption().token()); !graded) {
            return report(graded.error());
        }
        tell(QObject::tr("%1 of %2 passed, on %3.")
                 .arg(passed)
                 .arg(setup.scenarios.size())
                 .arg(ops::lab::titleOf(setup.backend)));
        return passed == setup.scenarios.size() ? ExitCode::Done : ExitCode::Failed;
    }

    const Context& context;
    ops::lab::GradingSetup setup{};
};

} // namespace

Run defineGrade(CLI::App& verb, Context& context) {
    auto self = std::make_shared<GradeVerb>(context);
    addParsed(verb, "--backend", self->setup.backend, ofText(ops::lab::backendNamed),
              "redis (the default) or memcached")
        ->type_name("NAME");
    addParsed(verb, "--clients", self->setup.clients, ofText(ops::lab::parseClients),
              "Copies of the command that run at once (10)")
        ->type_name("N");
    addParsed(verb, "--scenario", self->setup.scenarios, ofText(ops::lab::scenariosNamed),
              "Some of cold, expiry, slow-origin, killed-holder, paused-holder, origin-error, cache-down (all)")
        ->type_name("LIST");
    verb.footer(
        "The options are followed by: -- COMMAND...\nEach copy reads HERDLOCK_KEY through the cache at HERDLOCK_LAB_HOST and HERDLOCK_LAB_PORT, and prints the value.\n"
        "On a miss it fetches the URL in HERDLOCK_LAB_ORIGIN, and stores the body for HERDLOCK_TTL seconds. It exits with 1 if a scenario fails.");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
