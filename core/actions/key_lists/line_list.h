#pragma once

#include "actions/key_lists/key_collector.h"

namespace herdlock::ops {

/// Takes a list of one column line by line, and refuses what is not clearly a key.
class LineReader {
public:
    LineReader(Given given, KeyCollector& keys) : m_given(given), m_keys(keys) {}

    /// `line` is trimmed, and not empty.
    Result<void> take(std::size_t number, const QString& line);
    /// For what shows only in the lines together. Unless they `hadHeading`, the first may be one.
    Result<void> finish(bool hadHeading);

private:
    struct Line {
        std::size_t number;
        QString text;
    };

    Result<void> add(const QString& line);
    [[nodiscard]] bool startsWithHeading() const;

    Given m_given;
    KeyCollector& m_keys;
    std::vector<Line> m_first;
    Line m_last{};
};

/// One key a line.
Result<void> readLines(const QString& text, Given given, KeyCollector& keys);

/// What a line seems to be, if it is of a log or of a tool that lists keys in its own way.
std::optional<QString> kindOfOutput(const QString& line);
/// Whether a cell says "Total" or the like.
bool namesATotal(const QString& cell);
tl::unexpected<Error> wrongTotal(std::size_t number, const QString& cell);

} // namespace herdlock::ops
