#pragma once

#include "base/process/process_group.h"
#include "herdlock/store/url.h"
#include "training/grading/scenario.h"

namespace herdlock::ops::lab {

/// What is graded. It names no server, so it cannot be aimed at one.
struct GradingSetup {
    static constexpr int mostClients = 50;

    Arguments command{};
    ServerKind backend = ServerKind::Redis;
    int clients = 10;
    std::vector<Scenario> scenarios{allScenarios.begin(), allScenarios.end()};
};

/// Within a scenario, from its start.
struct Span {
    Millis from{};
    Millis until{};
};

/// What one copy of the command did.
struct CopyRecord {
    enum class Ending { Running, Value, OtherOutput, Error, Killed };

    Span life{};
    Ending ending = Ending::Running;
    int value = 0;   ///< The number of the origin's call whose value it printed.
    QString words{}; ///< For any other ending: the last that it said.
    std::vector<Span> atOrigin{};
    std::optional<Span> paused{};
};

struct Grade {
    Scenario scenario = Scenario::Cold;
    bool passed = false;
    int originCalls = 0;
    QString message{}; ///< What happened and, after a failure, which lesson explains it.
    std::vector<CopyRecord> copies{};
};

} // namespace herdlock::ops::lab
