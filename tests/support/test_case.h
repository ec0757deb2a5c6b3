#pragma once

#include "actions/audit/outcome.h"
#include "herdlock/store/duration.h"

#include <QTest>

#include <source_location>

namespace herdlock::test {

using Factory = std::unique_ptr<QObject> (*)();

/// Files a test class under the name of its source file.
bool enrol(Factory factory, std::source_location where = std::source_location::current()) noexcept;
/// Runs the class that the first argument names, and hands the other arguments to Qt Test.
int runEnrolled(QStringList arguments);

template <class Case>
std::unique_ptr<QObject> make() {
    return std::make_unique<Case>();
}

inline QString textOf(const Error& error) {
    return ops::displayText(error);
}

inline QString textOf(const ops::Outcome& outcome) {
    return outcome.message;
}

/// The value of a step that has to work. A failure ends the test run with its message.
template <class T, class E>
T must(tl::expected<T, E> result, std::source_location where = std::source_location::current()) {
    if (!result) {
        qFatal("%s:%u: %s", where.file_name(), where.line(), qPrintable(textOf(result.error())));
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

template <class T>
T must(std::optional<T> value, std::source_location where = std::source_location::current()) {
    if (!value) {
        qFatal("%s:%u: nothing where something was expected", where.file_name(), where.line());
    }
    return std::move(*value);
}

/// Nothing for a success.
template <class T, class E>
std::optional<ErrorCode> codeOf(const tl::expected<T, E>& result) {
    return result ? std::nullopt : std::optional(result.error().code);
}

template <class T, class E>
QString messageOf(const tl::expected<T, E>& result) {
    return result ? "(it worked)" : textOf(result.error());
}

/// A copy, for text that is part of a temporary.
inline QString keptText(QString text) {
    return text;
}

/// Ends the test run if it does not come true. Unlike QTRY_VERIFY, it works outside a test function.
void await(const std::function<bool()>& condition, const char* what);

inline QString supportFile(const QString& name) {
    return SOURCE_DIR "/tests/support/" + name;
}

void writeFile(const QString& path, const QByteArray& content);
QByteArray readFile(const QString& path);
QList<qint64> childrenOf(qint64 parent);
/// False for a zombie too.
bool isRunning(qint64 pid);

} // namespace herdlock::test

/// So that a failed comparison shows both strings.
template <>
inline char* QTest::toString(const std::string& t) {
    return toString(herdlock::ops::displayText(t.substr(0, 200)));
}

#define HERDLOCK_TEST(Case) [[maybe_unused]] const bool enrolled##Case = enrol(make<Case>);

#define VERIFY_MENTIONS(text, part)                                                                            \
    do {                                                                                                       \
        const QString whole = keptText(text);                                                                  \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                     \
    } while (false)
