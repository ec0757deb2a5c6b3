#include "ui/keys/family_detail.h"

namespace herdlock::ui {

FamilyDetail::FamilyDetail(QAction* list)
    : DetailPane(tr("No family selected"),
                 tr("Keys are grouped by their names. A * stands for the part that varies.")) {
    body().addWidget(m_name);
    body().addWidget(m_facts);
    body().addStretch();
    footer().addWidget(buttonFor(list, "primary"));
}

void FamilyDetail::display(const ops::Family* family, const ops::Masks& masks, Instant now) {
    setFilled(family != nullptr);
    if (family == nullptr) {
        return;
    }
    const std::size_t eternal = family->keys - family->expiries.size();
    m_name->display(masks.displayText(family->name));
    m_facts->setFacts(
        {{tr("Keys"), QLocale().toString(qulonglong{family->keys})},
         {tr("Size"), family->bytes == 0 ? QString()
                                         : tr("%1, or %2 each")
                                               .arg(ops::displaySize(family->bytes),
                                                    ops::displaySize(family->bytes / family->keys))},
         {tr("Shortest TTL"), ttlAtShare(*family, 0, now).value_or("")},
         {tr("Median TTL"), ttlAtShare(*family, 0.5, now).value_or("")},
         {tr("Longest TTL"), ttlAtShare(*family, 1, now).value_or("")},
         {tr("No expiry"), eternal == 0 ? QString() : ops::displayKeyCount(eternal)}});
}

} // namespace herdlock::ui
