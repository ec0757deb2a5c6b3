#include "app/cli/interruption.h"
#include "app/cli/verb.h"
#include "training/lab/experiment.h"
#include "training/lab/lesson.h"

namespace herdlock::cli {
namespace {

namespace lab = ops::lab;

/// By its number, or the path of its file.
Result<lab::Lesson> lessonNamed(const QString& text) {
    const auto& lessons = lab::Lesson::all();
    if (const std::size_t number = text.toUInt(); number >= 1 && number <= lessons.size()) {
        return lessons[number - 1];
    }
    if (text.contains('.') || text.contains('/')) {
        return lab::Lesson::readFrom(text);
    }
    return ops::failure(
        ErrorCode::InvalidArgument,
        QObject::tr("The lessons are numbered from 1 to %1. For one of your own, give its file.")
            .arg(lessons.size()));
}

struct LabVerb {
    ExitCode run() {
        if (context.url || context.profileName) {
            return report(
                {ops::Outcome::Kind::Invalid,
                 QObject::tr(
                     "The lab runs only on a private server of its own. Leave out --url and --profile.")});
        }
        if (lesson) {
            tell((lesson->title + ". " + lesson->watch + " " + lesson->question).simplified());
        }
        const auto frame = [this] {
            StatusLine status;
            const auto show = [&](const lab::Frame& now) {
                status.show(QObject::tr("Running on a private %1: %2 of %3 s")
                                .arg(lab::titleOf(now.setup.backend))
                                .arg(now.elapsed / 1s)
                                .arg(now.setup.duration / 1s));
            };
            return lab::Experiment(setup()).run(show, Interruption().token());
        }();
        if (!frame) {
            return report(frame.error());
        }
        if (context.json) {
            printObjects(*frame);
        } else {
            printComparison(*frame);
        }
        if (lesson) {
            tell(lesson->conclusionOf(*frame));
        }
        if (const QString strain = frame->strain(); !strain.isEmpty()) {
            warn(strain);
        }
        return frame->elapsed < frame->setup.duration
                   ? report({ops::Outcome::Kind::Cancelled, QObject::tr("The run was cut short.")})
                   : ExitCode::Done;
    }

    [[nodiscard]] lab::Setup setup() const {
        lab::Setup made = lesson ? lesson->setup : lab::Setup();
        made.backend = backend;
        made.lanes = lanes.value_or(made.lanes);
        made.seed = seed.value_or(made.seed);
        made.script.insert(made.script.end(), cues.begin(), cues.end());
        for (const lab::Knob& knob : lab::allKnobs()) {
            if (const auto& value = turned.at(knob.name)) {
                knob.set(made, *value);
            }
        }
        return made;
    }

    static void printObjects(const lab::Frame& frame) {
        for (const lab::LaneFrame& lane : frame.lanes) {
            QJsonObject object{{"strategy", lane.spec.name()}};
            for (const auto& [name, value] : lane.figures().named()) {
                object.insert(name, value);
            }
            printJson(object);
        }
    }

    static void printComparison(const lab::Frame& frame) {
        std::vector<QStringList> rows{{"STRATEGY", "REQUESTS", "ORIGIN CALLS", "PEAK", "P50", "P99", "WAITED",
                                       "EMPTY", "ERRORS", "UNFINISHED"}};
        for (const lab::LaneFrame& lane : frame.lanes) {
            const lab::Figures figures = lane.figures();
            const auto count = [](int number) { return QString::number(number); };
            rows.push_back({lane.spec.name(), count(figures.requests), count(figures.originCalls),
                            count(figures.peak), lab::shownLatency(figures.p50), lab::shownLatency(figures.p99),
                            count(figures.waited), count(figures.empty), count(figures.errors),
                            count(figures.unfinished)});
        }
        printTable(rows);
        tell(frame.setup.text());
    }

    const Context& context;
    std::optional<lab::Lesson> lesson{};
    ServerKind backend = ServerKind::Redis;
    std::optional<std::vector<lab::LaneSpec>> lanes{};
    std::optional<std::uint32_t> seed{};
    std::vector<lab::ScheduledTrouble> cues{};
    std::map<QString, std::optional<qint64>> turned{};
};

} // namespace

Run defineLab(CLI::App& verb, Context& context) {
    auto self = std::make_shared<LabVerb>(context);
    addParsed(verb, "--backend", self->backend, ofText(lab::backendNamed), "redis (the default) or memcached")
        ->type_name("NAME");
    CLI::Option* lanes =
        addParsed(verb, "--strategy", self->lanes, ofText(lab::lanesNamed),
                  "Up to four of none, wait, status, early, xfetch, updater, classic (none,wait,early)")
            ->type_name("LIST");
    addParsed(verb, "--lesson", self->lesson, ofText(lessonNamed),
              "Run this lesson, or the one in this file, and print its conclusion")
        ->type_name("N")
        ->excludes(lanes);
    for (const lab::Knob& knob : lab::allKnobs()) {
        const QString help = QString("%1 (%2)").arg(knob.title, knob.text(knob.of(lab::Setup())));
        addParsed(
            verb, "--" + QString(knob.name).replace('_', '-').toStdString(), self->turned[knob.name],
            [&knob](const std::string& text) { return knob.parse(QString::fromStdString(text)); },
            help.toStdString())
            ->type_name(knob.isDuration() ? "D" : "N");
    }
    addParsed(verb, "--trouble", self->cues, ofText(lab::scriptOf),
              "Such as '5s kill, 12s expire'; also stall, fail-origin, stop-server")
        ->type_name("LIST");
    addNumber(verb, "--seed", self->seed, "The seed for the random times of the requests (1)");
    verb.footer("Real clients run the real guard on a private server. The origin is a model of a database.");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
