#include "actions/key_lists/table_list.h"

#include "actions/key_lists/line_list.h"
#include "actions/key_lists/row_reader.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

using Rows = std::vector<TableRow>;

/// How a table is laid out.
struct Shape {
    char separator = noSeparator;
    Rows rows{}; ///< Its first, from the header on if there is one.
    bool hasHeader = false;
    bool isDoubtful = false; ///< What is taken for the header could as well be data.
};

qsizetype filledCells(const TableRow& row) {
    return row.cells.size() - row.cells.count(QString());
}

bool isTitle(const TableRow& row) {
    return row.cells.join(',').contains(' ');
}

/// A heading starts with a letter, and is neither a key nor a URL.
bool isHeadings(const TableRow& row) {
    static const QRegularExpression heading(R"(\A(\p{L}[^:]*|#)?\z)");
    return row.cells.filter(heading) == row.cells;
}

Rows firstRows(std::string_view text, char separator) {
    constexpr std::size_t rowsSearched = 20;
    Rows rows;
    std::ignore = readRows(text.substr(0, std::size_t{1} << 20U), separator, [&](const TableRow& row) {
        rows.push_back(row);
        return rows.size() < rowsSearched;
    });
    return rows;
}

/// Of the shapes that `shapeUnder` finds, the one that starts first, and of those the one with the most cells.
std::optional<Shape> bestShape(std::string_view text,
                               const std::function<std::optional<Shape>(char, const Rows&)>& shapeUnder) {
    const auto rankOf = [](const Shape& shape) {
        return std::pair(shape.rows.front().number, -shape.rows.front().cells.size());
    };
    std::optional<Shape> best;
    for (const char separator : {noSeparator, ',', ';', '\t', '|'}) {
        if (auto shape = shapeUnder(separator, firstRows(text, separator));
            shape && (!best || rankOf(*shape) < rankOf(*best))) {
            best = std::move(shape);
        }
    }
    return best;
}

class TableReader {
public:
    TableReader(std::string_view text, Given given, KeyCollector& keys)
        : m_text(text), m_given(given), m_keys(keys) {}

    Result<bool> run() {
        const auto read = [](const Result<void>& done) { return done.map([] { return true; }); };
        if (const auto headed = bestShape(m_text, std::bind_front(&TableReader::withWantedHeading, this))) {
            return read(readHeaded(*headed));
        }
        const bool isLines = m_keys.isVerbatim() && m_keys.column().isEmpty() && m_given != Given::TableFile;
        if (const auto shape =
                isLines ? std::nullopt : bestShape(m_text, std::bind_front(&TableReader::withColumns, this))) {
            return read(readNumbered(*shape));
        }
        if (!m_keys.column().isEmpty() && m_keys.column() != "1") {
            const Rows rows = firstRows(m_text, noSeparator);
            noteColumns({.rows = rows, .hasHeader = rows.size() > 1 && isHeadings(rows.front())});
            return m_keys.noSuchColumn();
        }
        // Only in a file that is named as a table do quotes surely belong to the format.
        if (m_given != Given::TableFile) {
            return false;
        }
        const auto isTrailing = [this](char separator) {
            return std::ranges::any_of(firstRows(m_text, separator),
                                       [](const TableRow& row) { return row.cells.size() > 1; });
        };
        const auto* trailing = std::ranges::find_if(usualSeparators, isTrailing);
        return read(readOneColumn({.separator = trailing == usualSeparators.end() ? noSeparator : *trailing}));
    }

private:
    static constexpr std::array usualSeparators{',', ';'};

    [[nodiscard]] bool isWanted(const QString& heading) const {
        static const QRegularExpression ofKeys(R"((?i)\A((cache|redis|memcached?)[ _-]?)?keys?\z)");
        return m_keys.column().isEmpty()
                   ? heading.contains(ofKeys)
                   : heading.simplified().compare(m_keys.column().simplified(), Qt::CaseInsensitive) == 0;
    }

    [[nodiscard]] std::optional<Shape> withWantedHeading(char separator, const Rows& rows) const {
        // A column that is chosen by its number has no heading to look for.
        const auto found = std::ranges::find_if(rows, [this](const TableRow& row) {
            return m_keys.column().toUInt() == 0 &&
                   std::ranges::any_of(row.cells, std::bind_front(&TableReader::isWanted, this));
        });
        if (found == rows.end()) {
            return std::nullopt;
        }
        // No list of keys has tabs.
        const bool isPlain = std::all_of(rows.begin(), found, isTitle) && isHeadings(*found) &&
                             (found == rows.begin() || found->cells.size() > 1);
        const bool isSure =
            isPlain || separator == '\t' || m_given == Given::TableFile || !m_keys.column().isEmpty();
        return Shape{separator, {found, rows.end()}, true, !isSure};
    }

    [[nodiscard]] std::optional<Shape> withColumns(char separator, const Rows& rows) const {
        const auto first = std::ranges::find_if(rows, [](const TableRow& row) { return filledCells(row) > 1; });
        if (first == rows.end()) {
            return std::nullopt;
        }
        const bool isHeaded = isHeadings(*first) && first + 1 != rows.end();
        const auto isAlike = [&](const TableRow& row) { return row.cells.size() == first->cells.size(); };
        // But for the last row, which may be a total or a note.
        const bool isEven = rows.end() - first > 1 &&
                            std::all_of(first, std::max(first + 2, rows.end() - 1), isAlike) &&
                            (isHeaded || std::all_of(rows.begin(), first, isTitle));
        const bool isClaimed = m_given == Given::TableFile || !m_keys.column().isEmpty();
        // Bars also stand inside keys.
        if (separator == '|' ? !isEven || !(isHeaded || isClaimed) : !isEven && !isClaimed) {
            return std::nullopt;
        }
        const bool hasHeader = isHeaded && (first == rows.begin() || isEven);
        return Shape{separator,
                     {hasHeader ? first : std::ranges::find_if_not(rows.begin(), first, isTitle), rows.end()},
                     hasHeader,
                     hasHeader && isHeadings(*(first + 1))};
    }

    void noteColumns(const Shape& shape) {
        if (shape.rows.empty()) {
            return;
        }
        const QStringList& first = shape.rows.front().cells;
        const QStringList samples = shape.hasHeader && shape.rows.size() > 1 ? shape.rows[1].cells : first;
        for (qsizetype i = 0; i < first.size(); ++i) {
            if (!first[i].isEmpty()) {
                m_keys.list.columns.push_back(
                    {shape.hasHeader ? first[i] : QString::number(i + 1), samples.value(i)});
            }
        }
    }

    Result<void> readHeaded(const Shape& shape) {
        const TableRow& header = shape.rows.front();
        const auto wanted = std::bind_front(&TableReader::isWanted, this);
        const auto found = std::ranges::find_if(header.cells, wanted);
        noteColumns(shape);
        if (std::ranges::count_if(header.cells, wanted) > 1) {
            return wrongLine(header.number,
                             QObject::tr("two columns are headed like %1. Choose one by its number.")
                                 .arg(excerptOf(*found)));
        }
        if (shape.isDoubtful) {
            return wrongLine(
                header.number,
                QObject::tr(
                    "%1 may be a table's header, or part of a key. For a table, choose that column or name the file .csv. %2")
                    .arg(excerptOf(*found), adviceOnEscaping(*found)));
        }
        return header.cells.size() == 1 ? readOneColumn(shape)
                                        : readColumn(shape, found - header.cells.begin());
    }

    Result<void> readNumbered(const Shape& shape) {
        noteColumns(shape);
        const TableRow& first = shape.rows.front();
        const qsizetype number = m_keys.column().toUInt();
        if (number < 1 || number > first.cells.size()) {
            const QString verbatim = shape.hasHeader || m_given == Given::TableFile
                                         ? QString()
                                         : " " + QObject::tr("If each line is one key, give --key '{value}'.");
            return wrongLine(first.number, displayText(m_keys.noSuchColumn().value()) + verbatim);
        }
        if (shape.isDoubtful) {
            return wrongLine(
                first.number,
                QObject::tr(
                    "this may be a header or data. Choose the column by its heading, or add a header above it."));
        }
        return readColumn(shape, number - 1);
    }

    /// The rows below the title and the header. Exports that are joined repeat the header.
    Result<void> readData(const Shape& shape, const std::function<Result<void>(const TableRow&)>& take) {
        const TableRow start = shape.rows.empty() ? TableRow{0, {}} : shape.rows.front();
        Result<void> taken;
        const auto each = [&](const TableRow& row) {
            if (row.number >= start.number && !(shape.hasHeader && row.cells == start.cells)) {
                taken = take(row);
            }
            return taken.has_value();
        };
        return readRows(m_text, shape.separator, each).and_then([&] { return taken; });
    }

    static Result<void> checkRow(const TableRow& row, qsizetype width, const QString& value) {
        if (!row.cells.mid(width).join("").isEmpty()) {
            return wrongLine(
                row.number,
                QObject::tr(
                    "it has more cells than the first row. Put quotes around a cell that holds the separator."));
        }
        if (value.contains('\n')) {
            return wrongLine(row.number, QObject::tr("its key runs over several lines. Is a quote missing?"));
        }
        return {};
    }

    Result<void> readOneColumn(const Shape& shape) {
        LineReader lines(Given::TableFile, m_keys);
        return readData(
                   shape,
                   [&](const TableRow& row) {
                       const QString value = row.cells.join("");
                       return checkRow(row, filledCells(row) == 1 ? row.cells.size() : 1, value).and_then([&] {
                           return lines.take(row.number, value);
                       });
                   })
            .and_then([&] { return lines.finish(shape.hasHeader); });
    }

    Result<void> readColumn(const Shape& shape, qsizetype column) {
        const TableRow& first = shape.rows.front();
        TableRow last{0, {}};
        bool areAllNumbers = true;
        const auto take = [&](const TableRow& row) -> Result<void> {
            const QString value = row.cells.value(column);
            last = row;
            if (auto sound = checkRow(row, first.cells.size(), value); !sound || value.isEmpty()) {
                ++m_keys.list.rowsWithoutKey;
                return sound;
            }
            if (value.front().isUpper() && namesATotal(value)) {
                return wrongTotal(row.number, value);
            }
            if (value.contains(' ') && filledCells(row) == 1 && filledCells(first) > 1 &&
                !value.contains(QRegularExpression(R"(\A\S+:\S)"))) {
                return wrongLine(row.number,
                                 QObject::tr("%1 stands alone in its row, so it seems to be a note. Remove it.")
                                     .arg(excerptOf(value)));
            }
            areAllNumbers = areAllNumbers && std::ranges::all_of(value, [](QChar c) { return c.isDigit(); });
            const auto added = m_keys.add(value);
            return added ? added : wrongLine(row.number, displayText(added.error()));
        };
        return readData(shape, take).and_then([&]() -> Result<void> {
            const auto total = std::ranges::find_if(last.cells, namesATotal);
            if (total != last.cells.end() && !last.cells.value(column).isEmpty()) {
                return wrongTotal(last.number, *total);
            }
            if (areAllNumbers && !m_keys.list.keys.empty() && !m_keys.hasTemplate() &&
                !m_keys.column().isEmpty()) {
                return failure(
                    ErrorCode::InvalidArgument,
                    QObject::tr(
                        "that column seems to hold ids. Make keys of them, as with --key 'product:{value}'. If they are whole keys, give --key '{value}'."));
            }
            return {};
        });
    }

    std::string_view m_text;
    Given m_given;
    KeyCollector& m_keys;
};

} // namespace

Result<bool> readTable(std::string_view text, Given given, KeyCollector& keys) {
    return TableReader(text, given, keys).run();
}

} // namespace herdlock::ops
