#pragma once

#include "base/text/display.h"
#include "herdlock/net/descriptor.h"

#include <memory>
#include <vector>

namespace herdlock::ops {

using Arguments = std::vector<std::string>;

struct Launch {
    Arguments arguments{};   ///< The program first. Bytes, which is why this is not a QProcess.
    Arguments environment{}; ///< NAME=value, on top of ours. A NAME alone is left out of ours.
    int output = -1;         ///< -1 discards it.
    int errors = -1;
};

/// How a process ended.
struct Exit {
    int code = 0;
    bool signalled = false;
};

/// Programs, and all that they start, that never outlive this object or this process, even after SIGKILL.
///
/// A keeper process leads the group and reads from a socket whose other end only we hold. However we go,
/// it sees the end of the stream and kills the group.
class ProcessGroup {
public:
    /// Should we be killed, the keeper also removes `scratchDirectory`.
    static Result<std::unique_ptr<ProcessGroup>> open(const QString& scratchDirectory = {});

    ProcessGroup() = default;
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    ~ProcessGroup();

    Result<pid_t> spawn(const Launch& launch);
    /// Nothing while the member runs.
    static std::optional<Exit> exitOf(pid_t member);

private:
    Result<pid_t> spawn(const Launch& launch, int input);

    Descriptor m_lifeline;
    std::vector<pid_t> m_members; ///< The keeper first. None is reaped before the end, so no id is reused.
};

/// Says why a program cannot be run, without running it.
Result<void> checkProgram(const std::string& program);

} // namespace herdlock::ops
