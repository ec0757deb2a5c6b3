#pragma once

#include "base/text/display.h"

#include <memory>
#include <stop_token>
#include <vector>

namespace herdlock::ops {

inline constexpr std::size_t mostWarmKeys = 1'000'000;
/// After unpacking, and for a sitemap index with all its sitemaps.
inline constexpr qint64 largestKeyFile = qint64{256} << 20U;

/// How the operator wants a list to be read.
struct ListChoice {
    QString column{}; ///< Its heading, or its number from 1. In JSON, a field.
    QString key{};    ///< A template such as `product:{value}`.
};

struct ListColumn {
    bool operator==(const ListColumn&) const = default;

    QString name{};
    QString sample{}; ///< Its first cell.
};

/// Why a list cannot be read, with the columns that could be chosen to mend that.
struct ListError : Error {
    ListError(Error error, std::vector<ListColumn> found = {})
        : Error(std::move(error)), columns(std::move(found)) {}

    std::vector<ListColumn> columns;
};

class Downloads;
struct KeyList;
using ListResult = tl::expected<KeyList, ListError>;

/// Keys to warm, in the order given. They may repeat.
struct KeyList {
    /// Lines, a table, JSON or a sitemap, perhaps gzipped. `place` is a path, a URL, or "-" for standard input.
    static ListResult readFrom(const QString& place, const ListChoice& choice = {},
                               const std::stop_token& stop = {}, Downloads* kept = nullptr);
    /// The content of a file of this name.
    static ListResult ofBytes(const QByteArray& content, const QString& name, const ListChoice& choice = {});
    /// The same forms, typed or pasted. Here a line may be a range.
    static ListResult ofText(const QString& text, const ListChoice& choice = {});

    std::vector<std::string> keys{};
    QString from{};                 ///< Such as "sale.csv", for the operator and the audit log.
    std::size_t rowsWithoutKey = 0; ///< Of a table. Blank rows do not count.
    std::vector<ListColumn> columns{};
};

/// Fails over mostWarmKeys.
Result<void> checkKeyCount(std::size_t count);

} // namespace herdlock::ops
