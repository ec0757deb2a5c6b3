#include "catalog/sources/sql_connection.h"

#include "catalog/sources/address.h"
#include "herdlock/net/descriptor.h"

#include <QSqlDriver>
#include <QSqlError>
#include <QSqlQuery>
#include <QUrlQuery>
#include <QUuid>

#include <fcntl.h>
#include <libpq-fe.h>
#include <sqlite3.h>
#include <sys/socket.h>

#include <future>

namespace herdlock::ops {
namespace {

void describePostgres(QSqlDatabase& database, const QUrl& url, Millis timeout) {
    database.setHostName(url.host());
    database.setPort(url.port());
    database.setUserName(url.userName());
    database.setPassword(url.password());
    database.setDatabaseName(url.path().mid(1));
    // Nothing can interrupt connecting, so it gets little time.
    QStringList options{"application_name=herdlock",
                        QString("connect_timeout=%1").arg(std::min<Millis>(timeout + 1s, 5s) / 1s)};
    for (auto [name, value] : QUrlQuery(url).queryItems(QUrl::FullyDecoded)) {
        options += name + "='" + value.replace('\\', "\\\\").replace('\'', "\\'") + "'";
    }
    database.setConnectOptions(options.join(';'));
}

/// False if the server does not take the request in time.
bool cancelQuery(const std::shared_ptr<PGcancel>& cancel) {
    // On a thread of its own, because it waits for a server that may be the very reason for the interruption.
    std::packaged_task<void()> ask([cancel] {
        std::array<char, 256> errorText{};
        PQcancel(cancel.get(), errorText.data(), errorText.size());
    });
    const auto asked = ask.get_future();
    std::thread(std::move(ask)).detach();
    return asked.wait_for(500ms) == std::future_status::ready;
}

template <class Handle>
Handle* handleOf(const QSqlDatabase& database) {
    return *static_cast<Handle* const*>(database.driver()->handle().constData());
}

} // namespace

Result<void> SqlConnection::check(std::string_view database) {
    const auto address = Address::of(database);
    if (address.scheme == "postgresql" || address.scheme == "postgres") {
        if (!std::ranges::all_of(placeholdersIn(database), isSecret)) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("The database must be written out, so that no key can choose it."));
        }
        return address.check({});
    }
    if (address.scheme != "sqlite" || !address.host.empty() || !address.rest.starts_with('/')) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("A database is sqlite:/full/path or postgresql://user:{env:PASSWORD}@host/name."));
    }
    return {};
}

Result<std::unique_ptr<SqlConnection>> SqlConnection::open(std::string_view database,
                                                           const Placeholders& secrets, Millis timeout) {
    const auto address = Address::of(database);
    const QString driver = address.scheme == "sqlite" ? "QSQLITE" : "QPSQL";
    if (!QSqlDatabase::isDriverAvailable(driver)) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("Qt's %1 driver is not installed. On Debian: sudo apt install libqt6sql6-%2")
                           .arg(driver, driver == "QPSQL" ? "psql" : "sqlite"));
    }
    auto connection = std::make_unique<SqlConnection>(driver);
    QSqlDatabase& opened = connection->m_database;
    if (connection->isSqlite()) {
        opened.setDatabaseName(QString::fromStdString(address.rest));
        opened.setConnectOptions(QString("QSQLITE_OPEN_READONLY;QSQLITE_BUSY_TIMEOUT=%1")
                                     .arg(std::min<Millis>(timeout, 2s).count()));
    } else if (const auto url = address.filled(secrets)) {
        describePostgres(opened, *url, timeout);
    } else {
        return failure(url);
    }

    if (!opened.open()) {
        return sqlFailure(QObject::tr("The database cannot be opened."), opened.lastError());
    }
    return connection;
}

SqlConnection::SqlConnection(const QString& driver)
    : m_database(QSqlDatabase::addDatabase(driver, QUuid::createUuid().toString())) {}

SqlConnection::~SqlConnection() {
    const QString name = std::exchange(m_database, {}).connectionName();
    QSqlDatabase::removeDatabase(name);
}

Result<void> SqlConnection::begin(Millis timeout) {
    // The server's own timeout ends the query even if this process has died. It comes second to ours.
    const QString statements = QString("BEGIN READ ONLY; SET LOCAL statement_timeout = %1")
                                   .arg(std::min<qint64>(Millis(timeout + 1s).count(), INT_MAX));
    if (QSqlQuery query(m_database); !query.exec(isSqlite() ? "BEGIN" : statements)) {
        return sqlFailure(QObject::tr("The database does not answer."), query.lastError());
    }
    return {};
}

bool SqlConnection::rollBack() {
    return m_database.isOpen() && m_database.rollback();
}

std::function<void()> SqlConnection::interrupter() const {
    if (isSqlite()) {
        return [handle = handleOf<sqlite3>(m_database)] { sqlite3_interrupt(handle); };
    }
    auto* handle = handleOf<PGconn>(m_database);
    return [cancel = std::shared_ptr<PGcancel>(PQgetCancel(handle), PQfreeCancel),
            socket = std::make_shared<Descriptor>(fcntl(PQsocket(handle), F_DUPFD_CLOEXEC, 0)),
            tries = 20]() mutable {
        // A cancel between two statements is ignored. So nothing more may be sent, and the caller stays to hear
        // that what was sent has ended.
        const bool keepListening = cancelQuery(cancel) && --tries > 0;
        shutdown(socket->get(), keepListening ? SHUT_WR : SHUT_RDWR);
    };
}

tl::unexpected<Error> sqlFailure(const QString& cause, const QSqlError& error) {
    const QString words = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
    return failure(ErrorCode::GeneratorFailed,
                   cause + "\n" + displayText(words.section('\n', 0, 0).simplified().toStdString()));
}

} // namespace herdlock::ops
