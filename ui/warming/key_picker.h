#pragma once

#include "actions/key_lists/key_list.h"
#include "base/text/masks.h"
#include "ui/common/form.h"
#include "ui/common/label.h"

#include <QLineEdit>

namespace herdlock::ui {

/// What a reading of a list has shown of it.
struct ListGlance {
    static ListGlance of(const ops::ListResult& list, const ops::Masks& masks);

    std::vector<ops::ListColumn> columns;
    QStringList firstKeys;
    std::size_t keys = 0;
};

/// Says which column of a list to take and how to make keys of it, and shows the first of them.
class KeyPicker : public QWidget {
    Q_OBJECT

public:
    KeyPicker();

    [[nodiscard]] ops::ListChoice choice() const;
    void display(const ListGlance& glance);
    /// For another list. It emits nothing.
    void reset();

signals:
    void changed();

private:
    Form* m_form = new Form;
    std::vector<ops::ListColumn> m_columns;
    QComboBox* m_column = newChoiceBox();
    QLineEdit* m_template = new QLineEdit;
    Label* m_firstKeys = new Label({}, "small");
};

} // namespace herdlock::ui
