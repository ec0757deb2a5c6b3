#include "app/cli/verb.h"
#include "monitor/queries/convention_draft.h"

namespace herdlock::cli {
namespace {

struct ConventionsVerb {
    [[nodiscard]] ExitCode list() const {
        const auto conventions = book.current();
        std::vector<QStringList> rows{{"NAME", "FROM", "KIND", "PATTERN", "DECLARED", "LIBRARY"}};
        for (const auto& convention : conventions->all) {
            if (context.json) {
                printJson(objectOf(*convention));
            } else {
                rows.push_back({convention->name, isShipped(*convention) ? "shipped" : "yours",
                                nameOf(convention->kind), patternOf(*convention).value_or("(free names)"),
                                convention->expect ? ops::displayText(*convention->expect) : "-",
                                convention->title});
            }
        }
        if (!context.json) {
            printTable(rows);
        }
        for (const ops::Conventions::Broken& file : conventions->broken) {
            report({ops::Outcome::Kind::Invalid, file.message});
        }
        return conventions->broken.empty() ? ExitCode::Done : ExitCode::Usage;
    }

    ExitCode add() {
        const QString title = QString::fromStdString(name);
        if (const auto added =
                draft.read().and_then([&](const auto&) { return book.add(title, draft.fields()); });
            !added) {
            return report(added.error());
        }
        if (const auto saved = conventionNamed(book.current()->all, title); saved && context.json) {
            printJson(objectOf(*saved));
        }
        tell(QObject::tr("Saved the declaration '%1' in %2. It applies to every cache.")
                 .arg(title, book.directory()));
        return ExitCode::Done;
    }

    ExitCode remove() {
        const QString title = QString::fromStdString(name);
        if (const auto removed = book.remove(title); !removed) {
            return report(removed.error());
        }
        tell(QObject::tr("Removed the convention '%1'.").arg(title));
        return ExitCode::Done;
    }

    static bool isShipped(const ops::Convention& convention) {
        return conventionNamed(ops::Conventions::shipped(), convention.name).get() == &convention;
    }

    static std::optional<QString> patternOf(const ops::Convention& convention) {
        const auto& pattern = convention.pattern;
        return pattern ? std::optional(QString::fromStdString(pattern->text())) : std::nullopt;
    }

    static QJsonObject objectOf(const ops::Convention& convention) {
        const Millis usual = convention.usual.value_or(usualTimeOf(convention.kind));
        return {{"name", convention.name},
                {"title", convention.title},
                {"shipped", isShipped(convention)},
                {"kind", nameOf(convention.kind)},
                {"pattern", jsonOf(patternOf(convention))},
                {"expect_ms", jsonOf(Ttl(convention.expect.value_or(usual)))},
                {"declared", convention.expect.has_value()}};
    }

    const Context& context;
    ops::ConventionBook book{context.home.conventions()};
    std::string name{};
    ops::ConventionDraft draft{};
};

void addDeclaration(CLI::App& add, ConventionsVerb& self) {
    ops::ConventionDraft& draft = self.draft;
    add.add_option("NAME", self.name, "A name for the declaration")->required();
    add.add_option("--pattern", draft.pattern,
                   "The names, such as 'lock:user:*'. {key} stands for the key that a lock guards")
        ->type_name("P")
        ->required();
    addParsed(add, "--kind", draft.kind, ops::declaredKindNamed,
              "rebuild: it guards the rebuild of a cached value; job: any other lock; data: no lock")
        ->type_name("KIND")
        ->required();
    add.add_option("--expect", draft.expect, "How long a live holder may keep one. After that it is stale")
        ->type_name("D");
    add.add_option("--guards", draft.guards, "The key that a lock guards, made of the pattern's captures")
        ->type_name("P");
    add.add_option("--like", draft.like, "Only keys whose values look like those of this shipped convention")
        ->type_name("NAME");
    add.add_option("--value", draft.value, "Only keys whose whole value matches")->type_name("REGEX");
}

} // namespace

Run defineConventions(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ConventionsVerb>(context);
    verb.require_subcommand(0, 1);
    verb.add_subcommand("list", "List them, and say what is wrong with any (the default)");
    addDeclaration(
        *verb.add_subcommand("add", "Declare what a family of keys is, and how long its locks may be held"),
        *self);
    verb.add_subcommand("remove", "Delete one of your own conventions")
        ->add_option("NAME", self->name)
        ->required();
    return [self, &verb] {
        if (verb.got_subcommand("add")) {
            return self->add();
        }
        return verb.got_subcommand("remove") ? self->remove() : self->list();
    };
}

} // namespace herdlock::cli
