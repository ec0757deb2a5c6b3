#include "herdlock/net/socket.h"
#include "tests/support/test_case.h"
#include "training/servers/loopback.h"

#include <sys/socket.h>

namespace herdlock::test {

class LoopbackTest : public QObject {
    Q_OBJECT

private slots:
    void aReservedPortIsSilentAndGoesToNobodyElse() {
        QSet<std::uint16_t> reserved;
        for (int count = 0; count < 50; ++count) {
            reserved += ops::reservePort();
        }
        QCOMPARE(reserved.size(), 50);
        QCOMPARE(codeOf(Socket::open({"127.0.0.1", *reserved.begin()}, Instant::clock::now() + 20s)),
                 ErrorCode::Unreachable);
        for (int count = 0; count < 5000; ++count) {
            QVERIFY(!reserved.contains(ops::bindToLoopback(Descriptor(socket(AF_INET, SOCK_STREAM, 0)))));
        }
    }
};

HERDLOCK_TEST(LoopbackTest)

} // namespace herdlock::test

#include "loopback_test.moc"
