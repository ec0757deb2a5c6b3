#include "ui/common/segments.h"

#include "ui/common/label.h"

#include <QHBoxLayout>

namespace herdlock::ui {

Segments::Segments(const std::vector<Choice>& choices, const char* look) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(2);
    for (int id = 0; const auto& [title, name] : choices) {
        QPushButton* added = newButton(title, name, look);
        added->setCheckable(true);
        m_buttons.addButton(added, id++);
        row->addWidget(added);
    }
    choose(0);
    connect(&m_buttons, &QButtonGroup::idToggled, this, [this](int /*id*/, bool checked) {
        if (checked) {
            emit changed();
        }
    });
}

void Segments::choose(int index) {
    if (QAbstractButton* wanted = m_buttons.button(index)) {
        wanted->setChecked(true);
    }
}

} // namespace herdlock::ui
