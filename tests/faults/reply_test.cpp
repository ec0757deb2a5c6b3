#include "tests/support/proxy.h"

#include <poll.h>
#include <sys/socket.h>

#include <thread>

namespace herdlock::test {

/// Replies that no sound server gives.
class ReplyTest : public QObject {
    Q_OBJECT

    /// Answers whatever it hears with `start`, and then with `rest` for as long as anybody listens.
    class Babbler {
    public:
        Babbler(const QByteArray& start, const QByteArray& rest) {
            listen(m_listener.get(), 8);
            m_thread = std::jthread([this, start, rest](const std::stop_token& stop) {
                for (pollfd watched{.fd = m_listener.get(), .events = POLLIN, .revents = 0};
                     !stop.stop_requested();) {
                    if (poll(&watched, 1, 20) > 0) {
                        serve(Descriptor(accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)), start,
                              rest);
                    }
                }
            });
        }

        [[nodiscard]] Endpoint endpoint() const { return {"127.0.0.1", m_port}; }

    private:
        static void serve(const Descriptor& client, const QByteArray& start, const QByteArray& rest) {
            const auto say = [&](const QByteArray& bytes) {
                return send(client.get(), bytes.data(), static_cast<std::size_t>(bytes.size()), MSG_NOSIGNAL) >
                       0;
            };
            std::array<char, 4096> heard{};
            for (bool going = recv(client.get(), heard.data(), heard.size(), 0) > 0 && say(start); going;) {
                going = !rest.isEmpty() && say(rest);
            }
        }

        Descriptor m_listener{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
        std::uint16_t m_port = ops::bindToLoopback(m_listener);
        std::jthread m_thread;
    };

private slots:
    void endsInAnErrorThatNamesTheCause_data() {
        QTest::addColumn<ServerKind>("kind");
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QByteArray>("rest");
        QTest::addColumn<QString>("cause");
        const auto add = [](const char* name, ServerKind kind, const QByteArray& start, const QByteArray& rest,
                            const QString& cause) {
            QTest::newRow(name) << kind << start << rest.repeated(10'000) << cause;
        };
        using enum ServerKind;
        add("cut off", Redis, "$100\r\nshort", "", "closed the connection");
        add("a huge string", Redis, "$4000000000\r\n", "x", "far longer reply");
        add("a huge array", Redis, "*2000000000\r\n", ":1\r\n", "does not answer as Redis");
        add("a line without end", Redis, "+", "x", "far longer reply");
        add("nested without end", Redis, "", "*1\r\n", "does not answer as Redis");
        add("a web server", Redis, "HTTP/1.1 400 Bad Request\r\n\r\n", "", "does not answer as Redis");
        add("memcached: cut off", Memcached, "MN\r\nSTAT pi", "", "127.0.0.1");
        add("memcached: a line without end", Memcached, "x", "x", "does not answer as memcached");
        add("memcached: figures without end", Memcached, "MN\r\n", "STAT a 1\r\n",
            "does not answer as memcached");
        add("memcached: a web server", Memcached, "HTTP/1.1 400 Bad Request\r\n\r\n", "",
            "does not answer as memcached");
    }
    void endsInAnErrorThatNamesTheCause() {
        QFETCH(const ServerKind, kind);
        QFETCH(const QByteArray, start);
        QFETCH(const QByteArray, rest);
        QFETCH(const QString, cause);
        const Babbler server(start.isEmpty() ? rest : start, rest);
        const Url url{.kind = kind, .endpoints = {server.endpoint()}, .timeout = 60s};
        VERIFY_MENTIONS(messageOf(must(Backend::open(url)).inspector->describe()), cause);
    }

    void aValueThatCannotBeIsNotWaitedFor() {
        const Babbler server("MN\r\nVA 4000000000\r\n", QByteArray(10'000, 'x'));
        const Url url{.kind = ServerKind::Memcached, .endpoints = {server.endpoint()}, .timeout = 60s};
        VERIFY_MENTIONS(messageOf(must(Backend::open(url)).store->read("k")), "does not answer as memcached");
    }

    void aRestartInMidScanIsNoCompleteListing() {
        TestCache cache(Topology::Redis);
        cache.fill("k", 3500);
        const auto sink = [&, first = true](std::string_view, const KeyFacts&) mutable {
            if (std::exchange(first, false)) {
                cache.restart();
            }
            return true;
        };
        QCOMPARE(codeOf(cache.inspector().scan("*", Detail::Name, sink, {})), ErrorCode::Unreachable);
    }

    void aPageIsHandedOnThoughALaterOneIsLost() {
        TestCache cache(Topology::Redis);
        cache.fill("k", 5000);
        for (const char* command : {"SCAN", "PTTL"}) {
            Proxy proxy(cache);
            const auto inspector =
                must(Backend::open(must(Url::parse(proxy.address().toStdString())))).inspector;
            int listed = 0;
            const auto sink = [&](std::string_view, const KeyFacts&) {
                if (++listed == 1) {
                    proxy.plan(Proxy::Fault::LoseReply, command);
                }
                return true;
            };
            QCOMPARE(codeOf(inspector->scan("*", Detail::Expiry, sink, {})), ErrorCode::Unreachable);
            QCOMPARE_GE(listed, 1000);
            QCOMPARE_LT(listed, 3000);
        }
    }

    void aScanThatEndsEarlyLeavesNoReplyBehind() {
        TestCache cache(Topology::Redis);
        cache.fill("k", 3000);
        int listed = 0;
        const auto sink = [&](std::string_view, const KeyFacts&) { return ++listed < 3; };
        QVERIFY(must(cache.inspector().scan("*", Detail::Expiry, sink, {})).endedEarly);
        QCOMPARE(listed, 3);
        // On the same connection, where a page that was never read would pass for the first.
        const auto count = [&](std::string_view, const KeyFacts&) { return ++listed > 0; };
        QCOMPARE(must(cache.inspector().scan("*", Detail::Expiry, count, {})).keysSwept, 3000U);
        QCOMPARE(listed, 3003);
    }
};

HERDLOCK_TEST(ReplyTest)

} // namespace herdlock::test

#include "reply_test.moc"
