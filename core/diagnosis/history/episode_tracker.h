#pragma once

#include "diagnosis/history/episode.h"

namespace herdlock::ops {

/// Turns one program's looks at a cache into episodes. Notices make none. Not thread-safe.
class EpisodeTracker {
public:
    /// Goes on with those that an earlier run has left.
    explicit EpisodeTracker(const std::vector<Episode>& earlier = {});

    /// Gives those that this look resolves, and then those that it opens.
    std::vector<Episode> update(const Look& look);
    /// Those that are open, and the moments that could still be reported again.
    [[nodiscard]] std::vector<Episode> current() const;

private:
    struct Tracked {
        Episode episode;
        bool isOwn;
    };

    void takeIn(const Finding& finding, const Look& look, std::vector<Episode>& changes);
    [[nodiscard]] std::vector<const Episode*> known() const;

    std::vector<Tracked> m_tracked;
};

} // namespace herdlock::ops
