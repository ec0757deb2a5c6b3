#pragma once

#include "base/process/process_group.h"
#include "herdlock/net/descriptor.h"
#include "tests/support/test_case.h"

#include <QTemporaryDir>

#include <fcntl.h>
#include <sys/stat.h>

namespace herdlock::test {

/// A latch for commands: each one signs in, and then waits until the test lets it print its value.
class Gate {
public:
    Gate() {
        mkfifo(qPrintable(m_directory.filePath("gate")), 0600);
        m_fifo = Descriptor(::open(qPrintable(m_directory.filePath("gate")), O_RDWR | O_CLOEXEC));
    }

    [[nodiscard]] ops::Arguments command(const std::string& value) const {
        return {"sh", "-c", R"(echo $$ >> "$0/calls"; read -r _ < "$0/gate"; printf %s "$1")",
                m_directory.path().toStdString(), value};
    }

    /// The process ids of the commands that have started.
    [[nodiscard]] QList<QByteArray> callers() const {
        return readFile(m_directory.filePath("calls")).split('\n').sliced(0, calls());
    }
    [[nodiscard]] qsizetype calls() const { return readFile(m_directory.filePath("calls")).count('\n'); }

    void awaitCalls(qsizetype count) const {
        await([&] { return calls() >= count; }, "the command");
    }

    /// Lets every command through, present and future.
    void open() const { std::ignore = write(m_fifo.get(), std::string(1000, '\n').data(), 1000); }

private:
    QTemporaryDir m_directory;
    Descriptor m_fifo;
};

} // namespace herdlock::test
