#pragma once

#include "base/process/process_group.h"
#include "herdlock/net/socket.h"
#include "tests/support/test_case.h"

#include <QTemporaryDir>

namespace herdlock::test {

/// A session bus without service files, on which nothing starts but what a test does.
class PrivateBus {
public:
    PrivateBus() {
        writeFile(
            m_folder.filePath("bus.conf"),
            "<busconfig><listen>" + address().toUtf8() +
                "</listen><policy context='default'>"
                "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>");
        must(m_daemon->spawn({.arguments = {"dbus-daemon", "--nofork", "--config-file",
                                            m_folder.filePath("bus.conf").toStdString()}}));
        await(
            [this] {
                return Socket::open({.host = m_folder.filePath("bus").toStdString()},
                                    Instant::clock::now() + 1s)
                    .has_value();
            },
            "the bus");
    }

    [[nodiscard]] QString address() const { return "unix:path=" + m_folder.filePath("bus"); }

private:
    QTemporaryDir m_folder;
    std::unique_ptr<ops::ProcessGroup> m_daemon = must(ops::ProcessGroup::open());
};

} // namespace herdlock::test
