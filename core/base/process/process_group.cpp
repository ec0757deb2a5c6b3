#include "base/process/process_group.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace herdlock::ops {
namespace {

// It is told each member's id, because programs such as timeout(1) move to a group of their own.
constexpr const char* keeperScript = R"(trap '' HUP INT TERM
while read -r member; do members="$members $member -$member"; done
[ -z "$members" ] || kill -s KILL -- $members
[ -z "$1" ] || rm -rf -- "$1"
kill -s KILL 0)";

std::vector<char*> pointersTo(Arguments& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& each : strings) {
        pointers.push_back(each.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

Arguments withOurEnvironment(const Arguments& changes) {
    const auto nameIn = [](std::string_view setting) { return setting.substr(0, setting.find('=')); };
    Arguments settings;
    std::ranges::copy_if(changes, std::back_inserter(settings),
                         [](const std::string& change) { return change.find('=') != std::string::npos; });
    for (char* const* inherited = environ; *inherited != nullptr; ++inherited) {
        if (std::ranges::count(changes, nameIn(*inherited), nameIn) == 0) {
            settings.emplace_back(*inherited);
        }
    }
    return settings;
}

} // namespace

Result<std::unique_ptr<ProcessGroup>> ProcessGroup::open(const QString& scratchDirectory) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("No process can be started: %1.").arg(qt_error_string()));
    }
    auto group = std::make_unique<ProcessGroup>();
    group->m_lifeline = Descriptor(ends[0]);
    const Descriptor keeperEnd(ends[1]);
    const Launch keeper{.arguments = {"/bin/sh", "-c", keeperScript, "keeper", scratchDirectory.toStdString()}};
    return group->spawn(keeper, keeperEnd.get()).map([&](pid_t) { return std::move(group); });
}

ProcessGroup::~ProcessGroup() {
    for (const pid_t member : m_members) {
        kill(-member, SIGKILL);
        kill(member, SIGKILL);
    }
    for (const pid_t member : m_members) {
        while (waitpid(member, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}

Result<pid_t> ProcessGroup::spawn(const Launch& launch) {
    return spawn(launch, -1).map([this](pid_t member) {
        const std::string line = std::to_string(member) + "\n";
        send(m_lifeline.get(), line.data(), line.size(), MSG_NOSIGNAL);
        return member;
    });
}

Result<pid_t> ProcessGroup::spawn(const Launch& launch, int input) {
    posix_spawn_file_actions_t files{};
    posix_spawn_file_actions_init(&files);
    for (int target = 0; const int source : {input, launch.output, launch.errors}) {
        if (source < 0) {
            posix_spawn_file_actions_addopen(&files, target++, "/dev/null", O_RDWR, 0);
        } else {
            posix_spawn_file_actions_adddup2(&files, source, target++);
        }
    }
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    sigset_t everySignal{};
    sigfillset(&everySignal);
    posix_spawnattr_setsigdefault(&attributes, &everySignal);
    posix_spawnattr_setpgroup(&attributes, m_members.empty() ? 0 : m_members.front());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    Arguments arguments = launch.arguments;
    Arguments environment = withOurEnvironment(launch.environment);
    pid_t member = 0;
    const int error = posix_spawnp(&member, arguments.front().c_str(), &files, &attributes,
                                   pointersTo(arguments).data(), pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        return failure(ErrorCode::LocalFault, QObject::tr("%1 cannot be started: %2.")
                                                  .arg(displayText(arguments.front()), qt_error_string(error)));
    }
    m_members.push_back(member);
    return member;
}

std::optional<Exit> ProcessGroup::exitOf(pid_t member) {
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(member), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return Exit{.code = -1};
    }
    return info.si_pid == 0 ? std::nullopt : std::optional(Exit{info.si_status, info.si_code != CLD_EXITED});
}

Result<void> checkProgram(const std::string& program) {
    const QString name = QString::fromStdString(program);
    const QFileInfo file(name.contains('/') ? name : QStandardPaths::findExecutable(name));
    if (!file.isFile() || !file.isExecutable()) {
        return failure(
            ErrorCode::LocalFault,
            QObject::tr("The program %1 was not found, or is not executable.").arg(displayText(program)));
    }
    return {};
}

} // namespace herdlock::ops
