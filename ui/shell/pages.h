#pragma once

#include <Qt>

#include <array>

namespace herdlock::ui {

enum class PageId { Caches, Overview, Activity, Timeline, Locks, Keys, Warming, Recipes, Audit, Lab };

struct PageInfo {
    PageId id;
    const char* name; ///< For --page, and of its icon.
    const char* title;
    Qt::Key key; ///< With Ctrl.
};

inline constexpr auto allPages = std::to_array<PageInfo>(
    {{PageId::Caches, "caches", QT_TRANSLATE_NOOP("QObject", "All caches"), Qt::Key_0},
     {PageId::Overview, "overview", QT_TRANSLATE_NOOP("QObject", "Overview"), Qt::Key_1},
     {PageId::Activity, "activity", QT_TRANSLATE_NOOP("QObject", "Activity"), Qt::Key_9},
     {PageId::Timeline, "timeline", QT_TRANSLATE_NOOP("QObject", "Timeline"), Qt::Key_8},
     {PageId::Locks, "locks", QT_TRANSLATE_NOOP("QObject", "Locks"), Qt::Key_2},
     {PageId::Keys, "keys", QT_TRANSLATE_NOOP("QObject", "Keys"), Qt::Key_3},
     {PageId::Warming, "warming", QT_TRANSLATE_NOOP("QObject", "Warming"), Qt::Key_4},
     {PageId::Recipes, "recipes", QT_TRANSLATE_NOOP("QObject", "Recipes"), Qt::Key_5},
     {PageId::Audit, "audit", QT_TRANSLATE_NOOP("QObject", "Audit"), Qt::Key_6},
     {PageId::Lab, "lab", QT_TRANSLATE_NOOP("QObject", "Lab"), Qt::Key_7}});

} // namespace herdlock::ui
