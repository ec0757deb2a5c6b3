#pragma once

#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"
#include "ui/keys/family_table.h"

namespace herdlock::ui {

class FamilyDetail : public DetailPane {
    Q_OBJECT

public:
    explicit FamilyDetail(QAction* list);

    /// Null shows the hint.
    void display(const ops::Family* family, const ops::Masks& masks, Instant now);

private:
    Label* m_name = Label::forName();
    FactList* m_facts = new FactList;
};

} // namespace herdlock::ui
