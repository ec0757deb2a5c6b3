#include "app/cli/verb.h"

namespace herdlock::cli {
namespace {

ExitCode listConventions(const Context& context) {
    const auto conventions = ops::ConventionBook(context.home.conventions()).current();
    std::vector<QStringList> rows{{"NAME", "FROM", "PATTERN", "EXPECTED", "LIBRARY"}};
    for (const auto& convention : conventions->all) {
        const bool shipped = std::ranges::count(ops::Conventions::shipped(), convention) != 0;
        const auto& pattern = convention->pattern;
        const auto text = pattern ? std::optional(QString::fromStdString(pattern->text())) : std::nullopt;
        const Millis expected = convention->expect.value_or(ops::defaultExpectedTime);
        if (context.json) {
            printJson({{"name", convention->name},
                       {"title", convention->title},
                       {"shipped", shipped},
                       {"pattern", jsonOf(text)},
                       {"expect_ms", jsonOf(Ttl(expected))}});
        } else {
            rows.push_back({convention->name, shipped ? "shipped" : "yours", text.value_or("(free names)"),
                            ops::shown(expected), convention->title});
        }
    }
    if (!context.json) {
        printTable(rows);
    }
    ExitCode code = ExitCode::Done;
    for (const QString& fault : conventions->broken) {
        code = report({ops::Outcome::Kind::Invalid, fault});
    }
    return code;
}

} // namespace

Run defineConventions(CLI::App& /*verb*/, Context& context) {
    return [&context] { return listConventions(context); };
}

} // namespace herdlock::cli
