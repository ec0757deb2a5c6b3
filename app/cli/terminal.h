#pragma once

#include "base/text/json_values.h"
#include "base/text/masks.h"

#include <QJsonObject>
#include <QStringList>

#include <functional>
#include <mutex>

/// Data goes to standard output; messages and questions go to standard error.
namespace herdlock::cli {

using ops::jsonOf;

/// From now on, all that is written has its session ids masked, but for the bytes of print().
void maskOutput(ops::Masks masks);

void print(std::string_view bytes);
void printLine(const QString& line);
void printUtf8Line(std::string_view line);
void printJson(const QJsonObject& object);
/// In aligned columns.
void printTable(const std::vector<QStringList>& rows);

void tell(const QString& message);
void warn(const QString& message);

/// A line on standard error that is drawn again and again, if that is a terminal. Thread-safe.
class StatusLine {
public:
    StatusLine() = default;
    Q_DISABLE_COPY_MOVE(StatusLine)
    ~StatusLine() { show({}); }

    void show(const QString& text);
    /// Takes the line away for `print`, until it is next shown.
    void above(const std::function<void()>& print);

private:
    void draw(const QString& text);

    std::mutex m_mutex;
    bool m_drawn = false;
};

bool canAsk();
QString ask(const QString& question);
std::string askSecret(const QString& question);

} // namespace herdlock::cli
