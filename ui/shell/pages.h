#pragma once

#include <Qt>

#include <array>

namespace herdlock::ui {

enum class PageId { Caches, Overview, Activity, Locks, Keys, Warming, Recipes, Timeline, Audit, Lab };

struct PageInfo {
    PageId id;
    const char* name; ///< For --page, and of its icon.
    const char* title;
    Qt::Key key;                   ///< With Ctrl.
    const char* heading = nullptr; ///< Of the group of pages that starts with it.
};

inline constexpr auto allPages = std::to_array<PageInfo>(
    {{PageId::Caches, "caches", QT_TRANSLATE_NOOP("QObject", "All caches"), Qt::Key_0},
     {PageId::Overview, "overview", QT_TRANSLATE_NOOP("QObject", "Overview"), Qt::Key_1,
      QT_TRANSLATE_NOOP("QObject", "Monitor")},
     {PageId::Activity, "activity", QT_TRANSLATE_NOOP("QObject", "Activity"), Qt::Key_9},
     {PageId::Locks, "locks", QT_TRANSLATE_NOOP("QObject", "Locks"), Qt::Key_2,
      QT_TRANSLATE_NOOP("QObject", "Repair")},
     {PageId::Keys, "keys", QT_TRANSLATE_NOOP("QObject", "Keys"), Qt::Key_3},
     {PageId::Warming, "warming", QT_TRANSLATE_NOOP("QObject", "Warming"), Qt::Key_4,
      QT_TRANSLATE_NOOP("QObject", "Prepare")},
     {PageId::Recipes, "recipes", QT_TRANSLATE_NOOP("QObject", "Recipes"), Qt::Key_5},
     {PageId::Timeline, "timeline", QT_TRANSLATE_NOOP("QObject", "Timeline"), Qt::Key_8,
      QT_TRANSLATE_NOOP("QObject", "Look back")},
     {PageId::Audit, "audit", QT_TRANSLATE_NOOP("QObject", "Audit"), Qt::Key_6},
     {PageId::Lab, "lab", QT_TRANSLATE_NOOP("QObject", "Lab"), Qt::Key_7,
      QT_TRANSLATE_NOOP("QObject", "Learn")}});

} // namespace herdlock::ui
