#include "catalog/sources/sql_origin.h"

#include "base/values/json.h"
#include "catalog/sources/sql_cell.h"
#include "catalog/sources/sql_connection.h"
#include "catalog/sources/sqlite_binding.h"
#include "herdlock/store/clock.h"
#include "herdlock/store/either_stop.h"

#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

#include <thread>

namespace herdlock::ops {
namespace {

tl::unexpected<OriginError> unusable(const QString& cause,
                                     OriginError::Sign sign = OriginError::Sign::Failing) {
    return tl::unexpected(OriginError(failure(ErrorCode::GeneratorFailed, cause).value(), sign));
}

Answer objectOf(const QSqlQuery& query, const QSqlRecord& columns) {
    std::string object;
    for (int i = 0; i < columns.count(); ++i) {
        const auto cell = SqlCell::of(query, i);
        const auto json = cell ? cell->json() : "null";
        if (!json) {
            return unusable(QObject::tr("The column %1 holds bytes that JSON cannot.")
                                .arg(displayText(columns.fieldName(i).toStdString())));
        }
        object +=
            (i == 0 ? "" : ",") + jsonString(columns.fieldName(i).toStdString()).value_or("\"\"") + ":" + *json;
    }
    return "{" + object + "}";
}

Answer allRows(QSqlQuery& query) {
    const QSqlRecord columns = query.record();
    std::string rows;
    while (query.next()) {
        auto object = objectOf(query, columns);
        if (!object) {
            return object;
        }
        rows.append(rows.empty() ? "" : ",").append(*object);
        if (rows.size() > largestOutput) {
            return unusable(
                QObject::tr("The query gave more than the limit of %1.").arg(displaySize(largestOutput)));
        }
    }
    return "[" + rows + "]";
}

Answer onlyRow(QSqlQuery& query, SqlSource::Shape shape) {
    const QSqlRecord columns = query.record();
    if (shape == SqlSource::Shape::Value && columns.count() > 1) {
        return unusable(QObject::tr("The query gave %1 columns. Select one, or set the result to row or rows.")
                            .arg(columns.count()));
    }
    if (!query.next()) {
        return unusable(QObject::tr("The query found no row."), OriginError::Sign::NoSuchItem);
    }
    const auto first = SqlCell::of(query, 0);
    if (shape == SqlSource::Shape::Value && !first) {
        return unusable(QObject::tr("The query gave NULL."), OriginError::Sign::NoSuchItem);
    }
    Answer answer = shape == SqlSource::Shape::Value && first ? first->bytes : objectOf(query, columns);
    return query.next()
               ? unusable(QObject::tr("The query gave several rows. Narrow it, or set the result to rows."))
               : answer;
}

class SqlOrigin final : public Origin {
public:
    SqlOrigin(SqlSource source, Placeholders secrets)
        : m_source(std::move(source)), m_secrets(std::move(secrets)) {}

    Answer ask(const Question& question) override {
        const Instant deadline = Instant::clock::now() + question.timeout;
        if (!m_connection) {
            auto opened = SqlConnection::open(m_source.database, m_secrets, question.timeout);
            if (!opened) {
                return failure(opened);
            }
            m_connection = std::move(*opened);
        }
        std::atomic<bool> interrupted = false;
        std::jthread watchdog([&, interrupt = m_connection->interrupter()](const std::stop_token& answered) {
            systemClock()->sleepUntil(deadline, EitherStop(answered, question.stop).token());
            // Again and again, because a database forgets an interruption that comes between two statements.
            for (; !answered.stop_requested(); systemClock()->sleepFor(50ms, answered)) {
                interrupted = true;
                interrupt();
            }
        });
        const auto begun = m_connection->begin(question.timeout);
        // It outlives the transaction, because PostgreSQL would not deallocate it in one that has failed.
        std::optional<QSqlQuery> query(std::in_place, m_connection->database());
        Answer answer = begun ? run(*query, question.captures) : failure(begun);
        query->finish();
        const bool reusable = m_connection->rollBack();
        query.reset();
        watchdog = {};
        if (!reusable || interrupted) {
            m_connection.reset();
        }
        if (answer || !interrupted) {
            return answer;
        }
        return question.stop.stop_requested()
                   ? failure(ErrorCode::Cancelled, QObject::tr("The query was cancelled."))
                   : failure(ErrorCode::GeneratorFailed,
                             QObject::tr("The query was stopped at its timeout of %1.")
                                 .arg(displayText(durationText(question.timeout))));
    }

private:
    Answer run(QSqlQuery& query, const Placeholders& captures) {
        if (!m_statement) {
            auto parsed = SqlStatement::parse(m_source.query, captures);
            if (!parsed) {
                return failure(parsed);
            }
            m_statement = std::move(*parsed);
        }
        QStringList texts;
        for (const std::string& name : m_statement->parameters) {
            const std::string& bytes = captures.at(name);
            if (!QByteArrayView(bytes).isValidUtf8() || bytes.find('\0') != std::string::npos) {
                return unusable(QObject::tr("{%1} is not text, so it cannot be bound.").arg(displayText(name)));
            }
            texts += QString::fromStdString(bytes);
        }
        const auto [statement, values] = m_connection->isSqlite()
                                             ? bindForSqlite(*m_statement, texts)
                                             : BoundStatement{m_statement->text, {texts.begin(), texts.end()}};
        query.setForwardOnly(true);
        const auto failed = [&] { return sqlFailure(QObject::tr("The query failed."), query.lastError()); };
        if (!query.prepare(statement)) {
            return failed();
        }
        for (const QVariant& value : values) {
            query.addBindValue(value);
        }
        if (!query.exec()) {
            return failed();
        }
        Answer answer =
            m_source.shape == SqlSource::Shape::Rows ? allRows(query) : onlyRow(query, m_source.shape);
        // Rows come as they are found, so an error can follow good ones.
        return query.lastError().isValid() ? failed() : std::move(answer);
    }

    SqlSource m_source;
    Placeholders m_secrets;
    std::optional<SqlStatement> m_statement;
    std::unique_ptr<SqlConnection> m_connection;
};

} // namespace

std::unique_ptr<Origin> originOf(const SqlSource& source, const Placeholders& secrets) {
    return std::make_unique<SqlOrigin>(source, secrets);
}

} // namespace herdlock::ops
