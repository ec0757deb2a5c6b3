#include "training/lab/lesson.h"

#include "base/files/toml_folder.h"

#include <QCoreApplication>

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

Result<Lesson> readLesson(TomlReader file) {
    const auto text = [&](const std::string& name) {
        return QString::fromStdString(file.text(name).value_or("")).simplified();
    };
    const auto prose = [&](const std::string& name) {
        return QCoreApplication::translate("Lessons", qUtf8Printable(text(name)));
    };
    Lesson lesson{prose("title"), prose("watch"), prose("findings"), prose("point"),
                  text("claims").split(", ")};
    Setup& setup = lesson.setup;
    setup.lanes = file.parsed("lanes", [](const std::string& names) { return lanesNamed(displayText(names)); })
                      .value_or(setup.lanes);
    for (const Knob& knob : allKnobs()) {
        if (const auto value = file.parsed(knob.name.toStdString(), [&](const std::string& typed) {
                return knob.parse(displayText(typed));
            })) {
            knob.set(setup, *value);
        }
    }
    setup.script = file.parsed("trouble", [](const std::string& typed) { return scriptOf(displayText(typed)); })
                       .value_or(setup.script);
    return file.finish().map([&] { return lesson; });
}

} // namespace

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
    return text + " " +
           (isBorneOutBy(frame)
                ? point
                : QObject::tr(
                      "These counts differ from the lesson's own, as they can after trouble, other settings or an early stop."));
}

} // namespace herdlock::ops::lab
