#pragma once

#include "tests/support/test_cache.h"

#include <QProcess>

namespace herdlock::test {

/// Processes that know nothing of Herdlock. Each has missed one key, and waits for its origin.
class Herd {
public:
    static constexpr std::size_t size = 12;
    enum class Language { Php, Python };

    Herd(const TestCache& cache, const std::string& key, Language language = Language::Php) {
        const Endpoint node = cache.nodes().front();
        const bool isPhp = language == Language::Php;
        for (QProcess& client : m_clients) {
            client.setProcessChannelMode(QProcess::ForwardedErrorChannel);
            client.start(isPhp ? "php" : "/usr/bin/python3",
                         {supportFile(isPhp ? "herd.php" : "herd.py"), cache.isRedis() ? "redis" : "memcached",
                          QString::fromStdString(node.host), QString::number(node.port),
                          QString::fromStdString(key)});
        }
        for (QProcess& client : m_clients) {
            expect(client, "missed\n");
        }
    }
    Q_DISABLE_COPY_MOVE(Herd)
    ~Herd() {
        for (QProcess& client : m_clients) {
            client.closeWriteChannel();
            client.waitForFinished();
        }
    }

    /// One after the other, so that Redis tells of each write.
    void rebuild() {
        for (QProcess& client : m_clients) {
            client.write("\n");
            expect(client, "stored\n");
        }
    }

private:
    static void expect(QProcess& client, const QByteArray& line) {
        while (!client.canReadLine() && client.waitForReadyRead(60'000)) {
        }
        if (const QByteArray said = client.readLine(); said != line) {
            qFatal("A client said \"%s\", not %s", said.constData(), line.constData());
        }
    }

    std::array<QProcess, size> m_clients;
};

} // namespace herdlock::test
