#pragma once

#include "monitor/history/history.h"
#include "ui/common/badge.h"
#include "ui/common/fact_list.h"

namespace herdlock::ui {

/// One row of a timeline: a finding, a restart, an action, a note or a gap. It refers into a History.
struct TimelineEntry {
    /// The oldest first.
    static std::vector<TimelineEntry> allOf(const ops::History& history);

    /// Stays the same from one reading to the next.
    [[nodiscard]] std::string name() const;
    [[nodiscard]] Pill pill() const;
    [[nodiscard]] QString message() const;
    /// Empty for what took no time.
    [[nodiscard]] QString lasted() const;
    [[nodiscard]] QStringList evidence() const;
    [[nodiscard]] std::vector<Fact> facts() const;
    [[nodiscard]] bool mentions(const QString& text) const;

    /// A finding that is open reaches to the end of the history.
    ops::TimeSpan span{};
    // One of these is set.
    const ops::Episode* episode = nullptr;
    const ops::HistoryEvent* remark = nullptr;
    const ops::Gap* gap = nullptr;
    bool hasWorsened = false; ///< An earlier entry has the same finding as a warning.
};

/// With "≥" unless the server told of both ends of every lock.
QString holdTimeText(const ops::FamilyHoldTimes& holds, Millis time);

} // namespace herdlock::ui
