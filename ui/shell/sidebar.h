#pragma once

#include <QAbstractButton>
#include <QButtonGroup>
#include <QFrame>
#include <QVBoxLayout>

namespace herdlock::ui {

class Sidebar : public QFrame {
    Q_OBJECT

public:
    Sidebar();

    void addHeading(const QString& title);
    /// At the foot, after all entries have been added.
    void addButton(QAction* action);
    /// Entries are numbered from 0, in the order added.
    void addEntry(const QString& title, const QString& icon);
    void setCurrent(int entry);
    [[nodiscard]] QWidget& entry(int number) const { return *m_entries.button(number); }
    /// A red count beside an entry; 0 hides it.
    void setAlerts(int entry, int count);

signals:
    void chosen(int entry);

private:
    QVBoxLayout* m_column = new QVBoxLayout(this);
    QButtonGroup m_entries;
};

} // namespace herdlock::ui
