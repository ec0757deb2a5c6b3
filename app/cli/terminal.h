#pragma once

#include "herdlock/store/store.h"

#include <QJsonObject>
#include <QStringList>

/// Data goes to standard output; messages and questions go to standard error.
namespace herdlock::cli {

void print(std::string_view bytes);
void printLine(const QString& line);
void printJson(const QJsonObject& object);
/// In aligned columns.
void printTable(const std::vector<QStringList>& rows);

void tell(const QString& message);
void warn(const QString& message);

bool canAsk();
QString ask(const QString& question);
std::string askSecret(const QString& question);

/// Milliseconds, or null.
QJsonValue jsonOf(Ttl ttl);
QJsonValue jsonOf(const std::optional<QString>& text);
QJsonValue jsonOf(std::optional<std::uint64_t> number);

} // namespace herdlock::cli
