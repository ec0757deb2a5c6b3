#pragma once

#include "base/text/display.h"

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <functional>

namespace herdlock::ops {

/// A versioned SQLite file. It is opened for each piece of work, because a connection belongs to the
/// thread that made it. A file from a newer release is refused and left as it is.
class Database {
public:
    class Transaction {
    public:
        explicit Transaction(const QSqlDatabase& connection) : m_connection(connection) {}
        Result<QSqlQuery> run(const QString& statement, const QVariantList& values = {}) const;
        /// For work of many statements. A failure throws, and read() or write() gives it back as its result.
        void each(const QString& statement, const QVariantList& values = {},
                  const std::function<void(const QSqlQuery& row)>& take = {}) const;
        /// The same, for a statement that gives one value.
        [[nodiscard]] QVariant value(const QString& statement) const;
        /// Semicolons separate the statements.
        [[nodiscard]] Result<void> runAll(const QString& statements) const;

    private:
        const QSqlDatabase& m_connection;
    };
    using Work = std::function<Result<void>(const Transaction&)>;

    /// Makes one version of the format.
    struct Step {
        Step(const char* statements)
            : work([statements](const Transaction& transaction) { return transaction.runAll(statements); }) {}
        Step(Work migration) : work(std::move(migration)) {}

        Work work;
    };

    /// The first of `steps` makes `firstVersion` from nothing, and each other the next version. A file is
    /// brought up to date when it is opened.
    Database(QString path, std::vector<Step> steps, int firstVersion = 1)
        : m_path(std::move(path)), m_steps(std::move(steps)), m_firstVersion(firstVersion) {}

    [[nodiscard]] bool exists() const;
    /// Does nothing if there is no file yet.
    [[nodiscard]] Result<void> read(const Work& work) const;
    /// All or nothing, and on disk when it returns.
    [[nodiscard]] Result<void> write(const Work& work) const;

private:
    enum class Access { Read, Write };
    using VersionedWork = std::function<Result<void>(const Transaction&, int version)>;
    [[nodiscard]] Result<void> transact(Access access, const VersionedWork& work) const;
    [[nodiscard]] Result<int> versionOf(const Transaction& transaction) const;
    [[nodiscard]] int latestVersion() const { return m_firstVersion + static_cast<int>(m_steps.size()) - 1; }

    QString m_path;
    std::vector<Step> m_steps;
    int m_firstVersion;
};

} // namespace herdlock::ops
