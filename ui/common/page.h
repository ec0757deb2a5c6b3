#pragma once

#include "herdlock/store/inspector.h"

#include <QVariant>
#include <QWidget>

namespace herdlock::ui {

/// What the window asks of each page of a connection.
class Page : public QWidget {
    Q_OBJECT

public:
    [[nodiscard]] virtual QString status() const = 0;
    virtual void refresh() = 0;

    virtual void focusFilter() {}
    virtual void togglePause() {}
    /// For what came from a server that has stopped answering.
    virtual void setOutdated(bool /*outdated*/) {}
    /// Whether the worst row is selected unasked. In a drill, that would give the answer away.
    void setPreselects(bool preselects) { m_preselects = preselects; }

    [[nodiscard]] virtual QVariantList saveLayout() const = 0;
    virtual void restoreLayout(const QVariantList& saved) = 0;

signals:
    void statusChanged();

protected:
    /// `name` is the page's name for --page. A later change of parent would style every widget again.
    Page(const char* name, QWidget* parent) : QWidget(parent) { setObjectName(name); }

    /// "1,204 keys swept on 3 of 3 nodes, 6 s ago"
    static QString describeSweep(const ScanSummary& summary, Millis age);
    /// Lets the Down key go from the filter to the page's list.
    void leadToList(QWidget* filter);
    [[nodiscard]] bool preselects() const { return m_preselects; }

private:
    bool m_preselects = true;
};

} // namespace herdlock::ui
