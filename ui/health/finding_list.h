#pragma once

#include "diagnosis/health/finding.h"
#include "ui/common/badge.h"
#include "ui/common/label.h"

#include <QVBoxLayout>

namespace herdlock::ui {

/// A button under a finding.
struct Remedy {
    QString title;
    const char* name;
    std::function<void()> apply;
};

/// The card that says whether the cache is well, and lists the findings.
class FindingList : public QFrame {
    Q_OBJECT

public:
    using Remedies = std::function<std::vector<Remedy>(const ops::Finding&)>;

    explicit FindingList(Remedies remedies);

    /// `complete` is false while the first look is under way. `omissions` are those of the sweep for locks.
    void display(const std::vector<ops::Finding>& findings, bool complete, const QStringList& omissions);
    /// Says why repairs are not offered. Empty says nothing.
    void setObstacle(const QString& why);

private:
    class Row;

    void showHeadline(const std::vector<ops::Finding>& findings, bool complete, const QStringList& omissions);

    Remedies m_remedies;
    Mark* m_mark = new Mark;
    Label* m_headline = new Label({}, "title");
    Label* m_subline = new Label({}, "muted");
    Label* m_obstacle = new Label({}, "muted");
    QVBoxLayout* m_column = new QVBoxLayout;
    std::vector<Row*> m_rows;
};

} // namespace herdlock::ui
