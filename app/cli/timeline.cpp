#include "actions/timeline/timeline.h"

#include "app/cli/event_lines.h"
#include "app/cli/verb.h"

namespace herdlock::cli {
namespace {

std::optional<QString> textOf(const std::optional<std::string>& option) {
    return option ? std::optional(QString::fromStdString(*option)) : std::nullopt;
}

struct TimelineVerb {
    [[nodiscard]] Result<std::vector<ops::Profile>> caches() {
        if (!all) {
            return context.namedProfile(Context::Contact::Never).map([](const ops::Profile& one) {
                return std::vector{one};
            });
        }
        return context.checkNamesNoCache().and_then(
            [this] { return cachesWithTimelines(context.home, problems); });
    }

    [[nodiscard]] ExitCode print() {
        const auto span = ops::TimeSpan::parse(textOf(since), textOf(until), now);
        const auto wanted = span.and_then([this](const ops::TimeSpan&) { return caches(); });
        if (!wanted) {
            return report(wanted.error());
        }
        std::vector<ops::History> histories;
        for (const ops::Profile& cache : *wanted) {
            if (auto history =
                    readTimeline(context.home, cache, {*span, ops::HistoryQuery::Parts::Events}, now)) {
                histories.push_back(std::move(*history));
            } else {
                problems.push_back(history.error());
            }
        }
        if (context.json) {
            printEvents(histories);
        } else if (!histories.empty()) {
            printForPeople(histories);
        } else if (problems.empty()) {
            tell(QObject::tr("Nothing has been recorded on this machine."));
        }
        return reportProblems();
    }

    static void printEvents(const std::vector<ops::History>& histories) {
        for (const auto& [cache, event] : eventsOfAll(histories)) {
            printJson(event.json(cache));
        }
        for (const ops::History& history : histories) {
            if (const Millis unwatched = history.series.unwatched(); !history.series.gaps.empty()) {
                tell(QObject::tr("%1 was not watched for %2 of this time.")
                         .arg(history.cache, ops::displaySeconds(unwatched)));
            }
        }
    }

    /// With the gaps, and with what was open at the start: without those, no line would read as calm.
    static void printForPeople(const std::vector<ops::History>& histories) {
        std::multimap<WallTime, QStringList> lines;
        for (const ops::History& history : histories) {
            for (const ops::Episode& episode : history.episodes) {
                if (episode.opened < history.series.span.from) {
                    lines.emplace(episode.opened,
                                  cellsOf(history.cache, ops::HistoryEvent::openingOf(episode)));
                }
            }
        }
        for (const auto& [cache, event] : eventsOfAll(histories)) {
            lines.emplace(event.time, cellsOf(cache, event));
        }
        for (const ops::History& history : histories) {
            for (const ops::Gap& gap : history.series.gaps) {
                lines.emplace(gap.span.from, QStringList{ops::displayDateTime(gap.span.from), history.cache,
                                                         "GAP", "-", gap.text()});
            }
        }
        if (lines.empty()) {
            tell(QObject::tr("Nothing was found, and nothing was done, from %1.")
                     .arg(displayText(histories.front().series.span)));
            return;
        }
        std::vector<QStringList> rows{{"TIME", "CACHE", "EVENT", "KIND", "MESSAGE"}};
        std::ranges::transform(lines, std::back_inserter(rows), [](const auto& line) { return line.second; });
        if (histories.size() == 1) {
            std::ranges::for_each(rows, [](QStringList& row) { row.removeAt(1); });
        }
        printTable(rows);
    }

    [[nodiscard]] ExitCode addNote() {
        const auto time = at ? ops::parseTime(QString::fromStdString(*at), now) : now;
        const auto wanted = time.and_then([this](WallTime) { return caches(); });
        if (!wanted) {
            return report(wanted.error());
        }
        if (wanted->empty()) {
            return report({ops::Outcome::Kind::Invalid,
                           QObject::tr("No cache is saved or recorded, so the note has no place.")});
        }
        for (const ops::Profile& cache : *wanted) {
            if (const auto added = ops::addNote(context.home, cache, *time, QString::fromStdString(text), now);
                !added) {
                problems.push_back(added.error());
                continue;
            }
            tell(QObject::tr("Added the note to the timeline of %1, at %2.")
                     .arg(cache.title(), ops::displayDateTime(*time)));
        }
        return reportProblems();
    }

    /// One history that cannot be read hides no other.
    [[nodiscard]] ExitCode reportProblems() {
        ExitCode code = ExitCode::Done;
        for (QStringList told; const Error& problem : problems) {
            if (!told.contains(ops::displayText(problem))) {
                told += ops::displayText(problem);
                code = report(problem);
            }
        }
        return code;
    }

    const Context& context;
    WallTime now = systemClock()->wallNow();
    std::optional<std::string> since{};
    std::optional<std::string> until{};
    std::optional<std::string> at{};
    std::string text{};
    bool all = false;
    std::vector<Error> problems{};
};

} // namespace

Run defineTimeline(CLI::App& verb, Context& context) {
    auto self = std::make_shared<TimelineVerb>(context);
    verb.require_subcommand(0, 1);
    verb.add_option("--since", self->since, "From this time on (24 hours before the end)")->type_name("T");
    verb.add_option("--until", self->until, "Up to this time (now)")->type_name("T");
    verb.add_flag("--all", self->all, "Every cache that is saved or has been recorded");
    verb.footer("A time T is a duration ago (8h), a time of day (03:10) or an ISO time (2026-03-01T03:10).\n"
                "It reads the files on this machine, and contacts no server.");
    CLI::App* note = verb.add_subcommand("note", "Add a note, such as: deployed 4.2");
    note->add_option("TEXT", self->text, "In quotes")->required()->type_name("");
    note->add_option("--at", self->at, "When it happened (now)")->type_name("T");
    return [self, note] { return note->parsed() ? self->addNote() : self->print(); };
}

} // namespace herdlock::cli
