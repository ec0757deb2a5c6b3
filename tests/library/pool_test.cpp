#include "herdlock/net/pool.h"
#include "tests/support/test_case.h"

#include <latch>
#include <thread>

namespace herdlock::test {

class PoolTest : public QObject {
    Q_OBJECT

    /// A link to nowhere, which the pool never keeps.
    struct Link {
        Link& socket() { return *this; }
        [[nodiscard]] bool isOpen() const { return false; }
        [[nodiscard]] bool isQuiet() const { return false; }
        [[nodiscard]] Instant deadline() const { return Instant::max(); }
        void setDeadline(Instant /*deadline*/) {}
    };

    static bool isAsleep(pid_t thread) {
        return readFile(QString("/proc/self/task/%1/status").arg(thread)).contains("(sleeping)");
    }

private slots:
    void aThreadThatComesBackQueuesBehindOneThatWaits() {
        Pool<Link> pool([](Instant) { return std::make_unique<Link>(); }, 1h);
        const auto borrow = [&](const std::function<void()>& use) {
            must(pool.with([&](Link&) {
                use();
                return Result<void>();
            }));
        };
        std::latch busy(Pool<Link>::capacity);
        std::latch over(1);
        std::vector<std::jthread> threads;
        while (threads.size() < Pool<Link>::capacity - 1) {
            threads.emplace_back([&] {
                borrow([&] {
                    busy.count_down();
                    over.wait();
                });
            });
        }
        std::string order;
        std::atomic<pid_t> waiter = 0;
        borrow([&] {
            busy.arrive_and_wait();
            threads.emplace_back([&] {
                waiter = gettid();
                borrow([&] { order += "waiter "; });
            });
            await([&] { return isAsleep(waiter); }, "the waiter to queue");
        });
        borrow([&] { order += "returner"; });
        over.count_down();
        threads.clear();
        QCOMPARE(order, "waiter returner");
    }
};

HERDLOCK_TEST(PoolTest)

} // namespace herdlock::test

#include "pool_test.moc"
