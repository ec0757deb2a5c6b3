#include "training/lab/lesson.h"

#include "base/files/toml_folder.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace herdlock::ops::lab {
namespace {

struct Quantity {
    double value;
    QString text;
};

/// Each knob by its name, and each figure by its lane's number and its name.
std::map<QString, Quantity> quantitiesOf(const Frame& frame) {
    std::map<QString, Quantity> all;
    for (const Knob& knob : allKnobs()) {
        all[knob.name] = {static_cast<double>(knob.of(frame.setup)), knob.text(knob.of(frame.setup))};
    }
    for (int number = 0; const LaneFrame& lane : frame.lanes) {
        ++number;
        for (const auto& [name, value] : lane.figures().named()) {
            all[QString("%1.%2").arg(number).arg(name)] = {value, shownFigure(name, value)};
        }
    }
    return all;
}

TomlFolder folderIn(const Home& home) {
    return TomlFolder(home.config + "/lessons");
}

QStringList listIn(const QString& text) {
    QStringList items = text.split(',', Qt::SkipEmptyParts);
    std::ranges::for_each(items, [](QString& item) { item = item.simplified(); });
    return items;
}

void readSetup(TomlReader& file, Setup& setup) {
    setup.lanes = file.parsed("lanes", [](const std::string& names) { return lanesNamed(displayText(names)); })
                      .value_or(setup.lanes);
    for (const Knob& knob : allKnobs()) {
        const std::string name = knob.name.toStdString();
        // With or without quotes.
        const auto typed = TomlReader(file).number(name)
                               ? std::optional(QString::number(file.number(name).value_or(0)).toStdString())
                               : file.text(name);
        if (const auto value = typed ? knob.parse(displayText(*typed)) : knob.of(setup); !value) {
            file.reportError(name, displayText(value.error()));
        } else if (typed) {
            knob.set(setup, *value);
        }
    }
    setup.script = file.parsed("trouble", [](const std::string& typed) { return scriptOf(displayText(typed)); })
                       .value_or(setup.script);
    if (const auto sound = setup.check(); !sound) {
        file.reportError("", displayText(sound.error()));
    }
}

void checkNames(TomlReader& file, const Lesson& lesson) {
    const auto known = quantitiesOf(Frame::of(lesson.setup));
    const auto isKnown = [&](const QString& word) {
        return known.contains(word) || word.contains(QRegularExpression(R"(\A\d+\z)"));
    };
    for (const QString& claim : lesson.claims) {
        const QStringList words = claim.split(' ');
        if (words.size() != 3 || !isKnown(words[0]) || !QStringList{">", "="}.contains(words[1]) ||
            !isKnown(words[2])) {
            file.reportError(
                "claims", QObject::tr("'%1' is no claim such as: 1.origin_calls > 2.origin_calls").arg(claim));
        }
    }
    for (const auto& placeholder : QRegularExpression(R"(\{([^{}]*)\})").globalMatch(lesson.findings)) {
        if (!known.contains(placeholder.captured(1))) {
            file.reportError(
                "findings",
                QObject::tr("%1 is neither a setting nor a lane's figure, such as {1.origin_calls}.")
                    .arg(placeholder.captured()));
        }
    }
    const auto isFigure = [](const QString& name) { return leadingFigures().contains(name); };
    if (lesson.leads.size() > 2 || !std::ranges::all_of(lesson.leads, isFigure)) {
        file.reportError("lead", QObject::tr("lead names one or two of: %1.").arg(leadingFigures().join(", ")));
    }
}

Result<Lesson> readLesson(TomlReader file) {
    const auto text = [&](const std::string& name) {
        return QString::fromStdString(file.text(name).value_or("")).simplified();
    };
    const auto prose = [&](const std::string& name) {
        return QCoreApplication::translate("Lessons", qUtf8Printable(text(name)));
    };
    file.require("title");
    Lesson lesson{prose("title"),    prose("question"), prose("watch"),
                  prose("findings"), prose("point"),    listIn(text("claims"))};
    if (const QStringList leads = listIn(text("lead").toLower()); !leads.isEmpty()) {
        lesson.leads = leads;
    }
    readSetup(file, lesson.setup);
    checkNames(file, lesson);
    return file.finish().map([&] { return lesson; });
}

} // namespace

std::vector<Result<Lesson>> Lesson::ownIn(const Home& home) {
    const TomlFolder folder = folderIn(home);
    std::vector<Result<Lesson>> lessons;
    for (const QString& name : folder.names()) {
        lessons.push_back(folder.open(name).and_then(readLesson));
    }
    return lessons;
}

Result<Lesson> Lesson::readFrom(const QString& path) {
    return TomlReader::open(path).and_then(readLesson);
}

Result<QString> Lesson::saveIn(const Home& home) const {
    const auto words = [](const QString& text) {
        return text.isEmpty() ? TomlValue() : TomlValue(text.toStdString());
    };
    QStringList lanes;
    std::ranges::transform(setup.lanes, std::back_inserter(lanes), &LaneSpec::name);
    QStringList troubles;
    for (const auto& [at, trouble] : setup.script) {
        troubles += displayText(durationText(at)) + " " + nameOf(trouble);
    }
    TomlFields fields{{"title", words(title)},
                      {"question", words(question)},
                      {"watch", words(watch)},
                      {"point", words(point)},
                      {"lead", words(leads.join(", "))},
                      {"lanes", words(lanes.join(", "))},
                      {"trouble", words(troubles.join(", "))}};
    for (const Knob& knob : allKnobs()) {
        const qint64 value = knob.of(setup);
        fields.emplace_back(knob.name.toStdString(), knob.isDuration() ? TomlValue(durationText(Millis(value)))
                                                                       : TomlValue(static_cast<double>(value)));
    }
    const TomlFolder folder = folderIn(home);
    const QString name = title.toLower()
                             .replace(QRegularExpression(R"([^\p{L}\p{N}]+)"), " ")
                             .simplified()
                             .replace(' ', '-')
                             .left(60);
    return readLesson(TomlReader::of(fields))
        .and_then([&](const Lesson&) { return folder.add({name, fields}); })
        .and_then([&] { return folder.pathOf(name); });
}

const std::vector<Lesson>& Lesson::all() {
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> read;
        const TomlFolder folder(":/lessons");
        for (const QString& name : folder.names()) {
            const auto lesson = folder.open(name).and_then(readLesson);
            if (!lesson) {
                qFatal("%s", lesson.error().message.c_str());
            }
            read.push_back(*lesson);
        }
        return read;
    }();
    return lessons;
}

bool Lesson::isBorneOutBy(const Frame& frame) const {
    const auto quantities = quantitiesOf(frame);
    const auto valueOf = [&](const QString& word) {
        bool isNumber = false;
        const double number = word.toDouble(&isNumber);
        return isNumber ? number : quantities.at(word).value;
    };
    // Without claims, all that can be asked is that it ran to its end as it was set up.
    if (claims.isEmpty()) {
        return frame.elapsed >= setup.duration && std::ranges::all_of(allKnobs(), [&](const Knob& knob) {
                   return knob.name == "clients" || knob.of(setup) == knob.of(frame.setup);
               });
    }
    return std::ranges::all_of(claims, [&](const QString& claim) {
        const QStringList words = claim.split(' ');
        return words.at(1) == ">" ? valueOf(words.at(0)) > valueOf(words.at(2))
                                  : valueOf(words.at(0)) == valueOf(words.at(2));
    });
}

QString Lesson::conclusionOf(const Frame& frame) const {
    QString text = findings;
    for (const auto& [name, quantity] : quantitiesOf(frame)) {
        text.replace("{" + name + "}", quantity.text);
    }
    return (text + " " + answerFor(frame)).trimmed();
}

QString Lesson::answerFor(const Frame& frame) const {
    return isBorneOutBy(frame)
               ? point
               : QObject::tr(
                     "These counts differ from the lesson's own, as they can after trouble, other settings or an early stop.");
}

} // namespace herdlock::ops::lab
