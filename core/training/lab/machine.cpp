#include "training/lab/machine.h"

#include <QDir>
#include <QScopeGuard>

#include <sys/resource.h>

#include <latch>
#include <thread>

namespace herdlock::ops::lab {
namespace {

/// A client that rebuilds has a second thread, for its timeout or its lease. In an outage all of them do.
std::size_t threadsFor(const Setup& setup) {
    int hosts = 0;
    for (const LaneSpec& lane : setup.lanes) {
        hosts += setup.clients + 1 + (lane.defence == Defence::Updater ? setup.updaterThreads() : 0);
    }
    return 2 * static_cast<std::size_t>(hosts);
}

/// The limit may be the user's, the control group's or that of memory, so only trying tells.
bool canStart(std::size_t count) try {
    std::latch counted(1);
    std::vector<std::jthread> threads;
    const auto release = qScopeGuard([&] { counted.count_down(); });
    while (threads.size() < count) {
        threads.emplace_back([&] { counted.wait(); });
    }
    return true;
} catch (const std::system_error&) {
    return false;
}

} // namespace

Result<void> checkMachine(const Setup& setup) {
    // Two pools of connections and a subscriber for a lane, and the server's own.
    constexpr rlim_t filesForALane = 20;
    const rlim_t needed = QDir("/proc/self/fd").count() + filesForALane * (setup.lanes.size() + 1);
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < needed) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "This run needs %1 open files, and this process may have %2. Raise the limit with: ulimit -n %1")
                .arg(needed)
                .arg(files.rlim_cur));
    }
    return canStart(threadsFor(setup)) ? Result<void>() : tooManyThreads(setup);
}

tl::unexpected<Error> tooManyThreads(const Setup& setup) {
    return failure(
        ErrorCode::InvalidArgument,
        QObject::tr(
            "This run needs up to %L1 threads, which this machine does not allow. Use fewer clients or lanes, or raise the limits that ulimit -u and ulimit -v show.")
            .arg(threadsFor(setup)));
}

} // namespace herdlock::ops::lab
