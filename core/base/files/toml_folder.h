#pragma once

#include "base/files/toml_file.h"

#include <functional>

namespace herdlock::ops {

/// A folder with one TOML file for each named thing. Changes to it take turns, between programs too.
class TomlFolder {
public:
    struct Entry {
        QString name;
        TomlFields fields;
    };
    /// What a file says, spelt as an Entry would have it.
    using Reading = std::function<Result<TomlFields>(TomlReader&)>;

    explicit TomlFolder(QString directory) : m_directory(std::move(directory)) {}

    [[nodiscard]] const QString& directory() const { return m_directory; }
    /// A file that was surely meant as one, such as prices.TOML or prices.toml.txt, is listed by its whole
    /// name.
    [[nodiscard]] QStringList names() const;
    /// Fails for such a file, and says how to rename it.
    [[nodiscard]] Result<TomlReader> open(const QString& name) const;
    /// Fails for a name that cannot be a file's.
    [[nodiscard]] Result<QString> pathOf(const QString& name) const;
    /// Also fails if the name is taken.
    [[nodiscard]] Result<QString> freePathOf(const QString& name) const;

    [[nodiscard]] Result<void> add(const Entry& entry) const;
    /// Changes only the fields that differ, and the name. Fails if the file no longer says what `before` does.
    [[nodiscard]] Result<void> replace(const Entry& before, const Entry& after, const Reading& read) const;
    [[nodiscard]] Result<void> remove(const QString& name) const;

private:
    QString m_directory;
};

} // namespace herdlock::ops
