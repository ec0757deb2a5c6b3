#pragma once

#include "ui/activity/key_life_chart.h"
#include "ui/common/banner.h"
#include "ui/common/detail_pane.h"
#include "ui/common/fact_list.h"

namespace herdlock::ui {

/// What was heard of one key or one family.
class ActivityDetail : public DetailPane {
    Q_OBJECT

public:
    ActivityDetail(QAction* keepWarm, QAction* showKey);

    /// `stampede` is null if the key has had none lately.
    void display(const ops::KeyActivity& key, const ops::Stampede* stampede, const Clock& clock);
    void display(const ops::FamilyActivity& family, const ops::ActivitySnapshot& activity);
    void clear() { setFilled(false); }

private:
    Label* m_name = Label::forName();
    Banner* m_verdict = new Banner;
    FactList* m_facts = new FactList;
    Label* m_heading = new Label(tr("Recent events"), "section");
    KeyLifeChart* m_life = new KeyLifeChart;
};

Tone toneOf(ops::FamilyActivity::Protection protection);

} // namespace herdlock::ui
