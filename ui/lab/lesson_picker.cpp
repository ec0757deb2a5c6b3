#include "ui/lab/lesson_picker.h"

#include <QStyledItemDelegate>

namespace herdlock::ui {

using ops::lab::Lesson;

LessonPicker::LessonPicker(ops::Home home, QThreadPool& pool) : m_home(std::move(home)), m_reader(pool) {
    setObjectName("lessons");
    setAccessibleName(tr("Lesson"));
    setProperty("look", "picker");
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setMaxVisibleItems(20);
    setItemDelegate(new QStyledItemDelegate(this));
    list({});
    connect(this, &QComboBox::currentIndexChanged, this, &LessonPicker::picked);
}

std::optional<Lesson> LessonPicker::lesson() const {
    const auto place = static_cast<std::size_t>(currentIndex());
    return place < m_lessons.size() ? std::optional(m_lessons[place]) : std::nullopt;
}

void LessonPicker::reload() {
    m_reader.run([home = m_home](Job&) { return Lesson::ownIn(home); },
                 [this](const std::vector<Result<Lesson>>& files) {
                     std::vector<Lesson> own;
                     for (const Result<Lesson>& file : files) {
                         if (file) {
                             own.push_back(*file);
                         } else {
                             emit refused(ops::displayText(file.error()));
                         }
                     }
                     list(std::move(own));
                 });
}

void LessonPicker::list(std::vector<Lesson> own) {
    const std::optional<Lesson> before = lesson();
    const bool wasFree = count() > 0 && !before;
    const int place = currentIndex();
    m_lessons = Lesson::all();
    std::ranges::move(own, std::back_inserter(m_lessons));
    {
        const QSignalBlocker quiet(this);
        clear();
        for (const Lesson& each : m_lessons) {
            addItem(QString("%1. %2").arg(count() + 1).arg(each.title));
        }
        addItem(tr("Your own experiment"));
        setCurrentIndex(wasFree ? count() - 1 : std::clamp(place, 0, count() - 1));
    }
    // A run on show stays, unless its lesson's file has changed.
    if (lesson() != before) {
        emit picked();
    }
}

} // namespace herdlock::ui
