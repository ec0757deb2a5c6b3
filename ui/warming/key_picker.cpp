#include "ui/warming/key_picker.h"

#include <QAbstractItemView>

namespace herdlock::ui {

ListGlance ListGlance::of(const ops::ListResult& list, const ops::Masks& masks) {
    constexpr std::size_t keysShown = 3;
    ListGlance glance{list ? list->columns : list.error().columns, {}, list ? list->keys.size() : 0};
    for (ops::ListColumn& column : glance.columns) {
        column.sample = masks.displayText(column.sample.toStdString()).left(30);
    }
    for (std::size_t i = 0; i < std::min(glance.keys, keysShown); ++i) {
        glance.firstKeys += masks.displayText(list->keys[i]).left(120);
    }
    return glance;
}

KeyPicker::KeyPicker() {
    setLayout(m_form);
    m_form->setContentsMargins({});
    m_template->setPlaceholderText(tr("As listed, or product:{value}"));
    m_template->setToolTip(tr("Makes a key of each entry. For URLs there are {url} and {path}."));
    m_form->addField(tr("Colu&mn"), m_column, "column");
    m_form->addField(tr("Each &key"), m_template, "keyTemplate");
    m_form->addField(tr("First keys"), m_firstKeys, "firstKeys");
    m_column->view()->setMinimumWidth(280);
    connect(m_column, &QComboBox::activated, this, &KeyPicker::changed);
    connect(m_template, &QLineEdit::textEdited, this, &KeyPicker::changed);
    reset();
}

ops::ListChoice KeyPicker::choice() const {
    return {m_column->currentData().toString(), m_template->text()};
}

void KeyPicker::display(const ListGlance& glance) {
    // A reading that failed early knows of no columns, and must not undo the choice.
    if (glance.columns != m_columns && !glance.columns.empty()) {
        const QString chosen = choice().column;
        m_columns = glance.columns;
        m_column->clear();
        m_column->addItem(tr("Not chosen"));
        for (const auto& [name, sample] : m_columns) {
            m_column->addItem(tr("%1 (%2)").arg(ops::displayText(name.left(60).toStdString()), sample), name);
        }
        m_column->setCurrentIndex(std::max(m_column->findData(chosen), 0));
        if (choice().column != chosen) {
            emit changed();
        }
    }
    m_form->setRowVisible(m_column, !glance.columns.empty() || !choice().column.isEmpty());
    const std::size_t more = glance.keys - static_cast<std::size_t>(glance.firstKeys.size());
    m_firstKeys->display(glance.firstKeys.join('\n') +
                         (more == 0 ? QString() : "\n" + tr("and %L1 more").arg(more)));
    m_form->setRowVisible(m_firstKeys,
                          glance.keys > 0 && (!m_columns.empty() || !m_template->text().isEmpty()));
}

void KeyPicker::reset() {
    m_columns.clear();
    m_column->clear();
    m_template->clear();
    display({});
}

} // namespace herdlock::ui
