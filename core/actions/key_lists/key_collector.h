#pragma once

#include "actions/key_lists/key_list.h"

namespace herdlock::ops {

/// How a text has reached Herdlock, which tells something of what it may be.
enum class Given { Typed, File, TableFile };

/// Makes a key of each value that a reader finds in a list.
class KeyCollector {
public:
    /// Fails for a wrong template.
    static Result<KeyCollector> of(const ListChoice& choice);

    /// For what a person or a spreadsheet wrote. It refuses what they are known to damage.
    Result<void> add(const QString& value);
    /// For what a program wrote.
    Result<void> addExact(const QString& value);

    [[nodiscard]] const QString& column() const { return m_choice.column; }
    /// The values are parts of keys, such as ids, so they need not look like keys.
    [[nodiscard]] bool hasTemplate() const { return !m_choice.key.isEmpty(); }
    /// The operator has said that each line is a whole key.
    [[nodiscard]] bool isVerbatim() const { return m_choice.key == "{value}"; }
    /// The error for a list in which the wanted column is not found. `list.columns` has those that there are.
    [[nodiscard]] tl::unexpected<Error> noSuchColumn() const;

    KeyList list;

private:
    ListChoice m_choice;
    QStringList m_parts; ///< Of the template: literal text and the names of placeholders, in turn.
};

/// "line 3: CAUSE"
tl::unexpected<Error> wrongLine(std::size_t number, const QString& cause);
/// Short and in quotes, for a message.
QString excerptOf(const QString& text);
/// How to have a text that was refused taken as a key.
QString adviceOnEscaping(const QString& text);

} // namespace herdlock::ops
