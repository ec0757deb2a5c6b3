#pragma once

#include <QtGlobal>

#include <array>

namespace herdlock::ui {

enum class PageId { Caches, Overview, Locks, Keys, Warming, Recipes, Audit, Lab };

struct PageInfo {
    PageId id;
    const char* name; ///< For --page, and of its icon.
    const char* title;
};

inline constexpr auto allPages =
    std::to_array<PageInfo>({{PageId::Caches, "caches", QT_TRANSLATE_NOOP("QObject", "All caches")},
                             {PageId::Overview, "overview", QT_TRANSLATE_NOOP("QObject", "Overview")},
                             {PageId::Locks, "locks", QT_TRANSLATE_NOOP("QObject", "Locks")},
                             {PageId::Keys, "keys", QT_TRANSLATE_NOOP("QObject", "Keys")},
                             {PageId::Warming, "warming", QT_TRANSLATE_NOOP("QObject", "Warming")},
                             {PageId::Recipes, "recipes", QT_TRANSLATE_NOOP("QObject", "Recipes")},
                             {PageId::Audit, "audit", QT_TRANSLATE_NOOP("QObject", "Audit")},
                             {PageId::Lab, "lab", QT_TRANSLATE_NOOP("QObject", "Lab")}});

} // namespace herdlock::ui
