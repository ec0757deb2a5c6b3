#pragma once

#include "base/process/process_group.h"
#include "tests/support/test_case.h"

#include <QProcess>
#include <QTemporaryDir>

namespace herdlock::test {

/// A private authority, `ca.pem`, and what it has signed: `NAME.pem` with `NAME.key`.
class Certificates {
public:
    static constexpr const char* serverName = "cache.herdlock.test";

    Certificates() {
        make("ca", {});
        issue("server", QString("DNS:") + serverName);
        issue("client", "DNS:operator.herdlock.test");
    }

    void issue(const QString& name, const QString& alternativeName) const {
        make(name, {"-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE", "-addext",
                    "subjectAltName=" + alternativeName});
    }

    [[nodiscard]] std::string path(const QString& file) const { return m_folder.filePath(file).toStdString(); }

    /// For a redis-server that also speaks TLS on this port, and wants a client certificate there.
    [[nodiscard]] ops::Arguments redisOptions(std::uint16_t port, const QString& name = "server") const {
        return {"--tls-port",     std::to_string(port), "--tls-cert-file",    path(name + ".pem"),
                "--tls-key-file", path(name + ".key"),  "--tls-ca-cert-file", path("ca.pem")};
    }

private:
    void make(const QString& name, const QStringList& more) const {
        QProcess openssl;
        openssl.setWorkingDirectory(m_folder.path());
        openssl.start("openssl", QStringList{"req", "-x509", "-newkey", "ec", "-pkeyopt",
                                             "ec_paramgen_curve:prime256v1", "-noenc", "-subj", "/O=" + name,
                                             "-out", name + ".pem", "-keyout", name + ".key"} +
                                     more);
        if (!openssl.waitForFinished(120'000) || openssl.exitCode() != 0) {
            qFatal("openssl failed: %s", openssl.readAllStandardError().constData());
        }
    }

    QTemporaryDir m_folder;
};

} // namespace herdlock::test
