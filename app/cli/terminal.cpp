#include "app/cli/terminal.h"

#include <unistd.h>

#include <iostream>

namespace herdlock::cli {
namespace {

/// The streams belong to the process, and so does this. It is set before any other thread starts.
ops::Masks& outputMasks() {
    static ops::Masks masks;
    return masks;
}

std::string masked(std::string text) {
    return outputMasks().hides(text) ? outputMasks().in(QString::fromStdString(text)).toStdString()
                                     : std::move(text);
}

} // namespace

void maskOutput(ops::Masks masks) {
    outputMasks() = std::move(masks);
}

void print(std::string_view bytes) {
    std::cout << bytes;
}

void printLine(const QString& line) {
    printUtf8Line(line.toStdString());
}

void printUtf8Line(std::string_view line) {
    (outputMasks().hides(line) ? std::cout << masked(std::string(line)) : std::cout << line) << '\n';
}

void printJson(const QJsonObject& object) {
    printUtf8Line(ops::jsonLine(object).toStdString());
}

void printTable(const std::vector<QStringList>& rows) {
    // One long key must not push every other row off the screen.
    constexpr qsizetype widest = 60;
    QList<qsizetype> widths;
    for (const QStringList& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            widths[column] = std::clamp(row[column].size(), widths[column], widest);
        }
    }
    for (QStringList row : rows) {
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            row[column] = row[column].leftJustified(widths[column]);
        }
        printLine(row.join("  "));
    }
}

void tell(const QString& message) {
    std::cerr << masked(message.toStdString()) + '\n';
}

void warn(const QString& message) {
    tell(QObject::tr("herdlockctl: warning: %1").arg(message));
}

void StatusLine::show(const QString& text) {
    const std::scoped_lock lock(m_mutex);
    draw(isatty(STDERR_FILENO) != 0 ? text : QString());
}

void StatusLine::above(const std::function<void()>& print) {
    const std::scoped_lock lock(m_mutex);
    draw({});
    print();
}

void StatusLine::draw(const QString& text) {
    if (std::exchange(m_drawn, !text.isEmpty()) || m_drawn) {
        std::cerr << "\r\x1b[K" + text.toStdString();
    }
}

bool canAsk() {
    return isatty(STDIN_FILENO) != 0;
}

QString ask(const QString& question) {
    std::cerr << masked(question.toStdString());
    std::string answer;
    std::getline(std::cin, answer);
    return QString::fromStdString(answer).trimmed();
}

std::string askSecret(const QString& question) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only the main thread talks to the terminal.
    const char* answer = getpass(qUtf8Printable(question));
    return answer == nullptr ? "" : answer;
}

} // namespace herdlock::cli
