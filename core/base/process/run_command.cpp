#include "base/process/run_command.h"

#include "herdlock/store/text.h"

#include <QDeadlineTimer>

#include <fcntl.h>
#include <poll.h>

#include <array>

namespace herdlock::ops {
namespace {

/// Collects one output stream of a child.
class Capture {
public:
    Capture() {
        std::array<int, 2> ends{-1, -1};
        if (pipe2(ends.data(), O_CLOEXEC) == 0) {
            fcntl(ends[0], F_SETFL, O_NONBLOCK);
        }
        m_readEnd = Descriptor(ends[0]);
        writeEnd = Descriptor(ends[1]);
    }

    [[nodiscard]] bool isOpen() const { return m_readEnd.isOpen(); }
    [[nodiscard]] pollfd watch() const { return {.fd = m_readEnd.get(), .events = POLLIN, .revents = 0}; }

    /// False if there was nothing to read.
    bool readSome() {
        std::array<char, 65536> buffer{};
        const ssize_t count = isOpen() ? read(m_readEnd.get(), buffer.data(), buffer.size()) : 0;
        if (count == 0) {
            m_readEnd.close();
        }
        bytes.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        return count > 0;
    }

    /// Whole words only: the end of a secret that was cut in two could not be recognised, and hidden.
    void keepOnlyLast(std::size_t count) {
        if (bytes.size() > count) {
            bytes.erase(0, bytes.find_first_of(" \n", bytes.size() - count));
        }
    }

    Descriptor writeEnd;
    std::string bytes;

private:
    Descriptor m_readEnd;
};

/// Returns soon in any case, since an exit or a cancel wakes nobody.
void awaitMore(const Capture& output, const Capture& errors) {
    std::array watched{output.watch(), errors.watch()};
    poll(watched.data(), watched.size(), output.isOpen() ? 20 : 1);
}

QString describe(const Exit& exit) {
    return (exit.signalled ? QObject::tr("was killed by signal %1") : QObject::tr("exited with status %1"))
        .arg(exit.code);
}

std::optional<int> statusOf(const Exit& exit) {
    return exit.signalled ? std::nullopt : std::optional(exit.code);
}

QString lastWords(std::string_view errors) {
    QString words;
    for (const std::string_view line : split(trimmed(errors), '\n')) {
        words += line.empty() ? QString() : "\n" + displayText(trimmed(line));
    }
    return words;
}

} // namespace

tl::expected<std::string, CommandError> runCommand(const Arguments& arguments, const Arguments& environment,
                                                   Millis timeout, const std::stop_token& stop) {
    constexpr std::size_t keptErrors = 1000;
    Capture output;
    Capture errors;
    if (!output.isOpen() || !errors.isOpen()) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("No process can be started: %1.").arg(qt_error_string()));
    }
    const auto group = ProcessGroup::open();
    const auto child = group.and_then([&](const auto& opened) {
        return opened->spawn({arguments, environment, output.writeEnd.get(), errors.writeEnd.get()});
    });
    if (!child) {
        return failure(child);
    }
    output.writeEnd.close();
    errors.writeEnd.close();

    const auto failed = [&](ErrorCode code, const QString& what) {
        return failure(code, QObject::tr("The command %1 %2.").arg(displayText(arguments.front()), what) +
                                 lastWords(errors.bytes));
    };
    // A child that the command left behind may still be passing its output on, or merely holding the pipe.
    constexpr Millis longestSilence = 1s;
    QDeadlineTimer silence(longestSilence);
    for (const QDeadlineTimer deadline(timeout);;) {
        const auto exit = ProcessGroup::exitOf(*child);
        const bool wrote = output.readSome();
        if (wrote || !exit) {
            silence.setRemainingTime(longestSilence);
        }
        const bool complained = errors.readSome();
        errors.keepOnlyLast(keptErrors);
        if (output.bytes.size() > largestOutput) {
            return failed(ErrorCode::TooBig,
                          QObject::tr("printed more than the limit of %1").arg(displaySize(largestOutput)));
        }
        if (exit && exit->code == 0 && (!output.isOpen() || silence.hasExpired())) {
            return std::move(output.bytes);
        }
        if (exit && exit->code != 0 && !wrote) {
            return tl::unexpected(
                CommandError(failed(ErrorCode::GeneratorFailed, describe(*exit)).value(), statusOf(*exit)));
        }
        if (stop.stop_requested()) {
            return failed(ErrorCode::Cancelled, QObject::tr("was cancelled"));
        }
        if (deadline.hasExpired()) {
            return failed(
                ErrorCode::GeneratorFailed,
                QObject::tr("was stopped at its timeout of %1").arg(displayText(durationText(timeout))));
        }
        if (!wrote && !complained) {
            awaitMore(output, errors);
        }
    }
}

} // namespace herdlock::ops
