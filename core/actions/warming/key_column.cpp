#include "actions/warming/key_column.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

#include <csv.h>

#include <functional>

namespace herdlock::ops {
namespace {

/// For a table of one column. Which separator its spreadsheet would have quoted cannot be known.
constexpr char noSeparator = '\x1f';

using Row = QStringList;

/// Hands on each row that is not blank, with its number, until `take` returns false.
class RowReader {
public:
    using Take = std::function<bool(std::size_t number, const Row& row)>;

    RowReader(char separator, Take take) : m_take(std::move(take)) {
        // Not strict: a title or a product's name may well have a quote in its middle.
        csv_init(&m_parser, CSV_REPALL_NL);
        csv_set_delim(&m_parser, static_cast<unsigned char>(separator));
        // It grows a cell by this much at a time.
        csv_set_blk_size(&m_parser, std::size_t{1} << 20U);
    }

    Q_DISABLE_COPY_MOVE(RowReader)
    ~RowReader() { csv_free(&m_parser); }

    /// Fails for a quote that is never closed, which would swallow the rows after it.
    Result<void> read(std::string_view text) {
        for (constexpr std::size_t piece = 65536; m_going && !text.empty();
             text.remove_prefix(std::min(piece, text.size()))) {
            csv_parse(&m_parser, text.data(), std::min(piece, text.size()), endCell, endRow, this);
        }
        csv_set_opts(&m_parser, CSV_STRICT | CSV_STRICT_FINI);
        if (m_going && csv_fini(&m_parser, endCell, endRow, this) != 0) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("row %L1: a quote is never closed.").arg(m_number));
        }
        return {};
    }

private:
    static void endCell(void* bytes, std::size_t size, void* reader) {
        static_cast<RowReader*>(reader)->m_row +=
            QString::fromUtf8(static_cast<const char*>(bytes), static_cast<qsizetype>(size)).trimmed();
    }

    static void endRow(int /*lineBreak*/, void* reader) {
        auto& self = *static_cast<RowReader*>(reader);
        const Row row = std::exchange(self.m_row, {});
        self.m_going =
            self.m_going && (std::ranges::all_of(row, &QString::isEmpty) || self.m_take(self.m_number, row));
        ++self.m_number;
    }

    csv_parser m_parser{};
    Take m_take;
    Row m_row;
    std::size_t m_number = 1;
    bool m_going = true;
};

struct Header {
    char separator = noSeparator;
    std::size_t number = 0; ///< Of its row; 0 if there is none.
    bool mayBeKeys =
        false; ///< It and the rows above it could as well be a list, one of whose keys has `key` in it.
    Row cells{};
};

bool namesKey(const QString& cell) {
    return cell.compare("key", Qt::CaseInsensitive) == 0;
}

std::vector<std::pair<std::size_t, Row>> firstRows(std::string_view text, char separator) {
    constexpr std::size_t rowsSearched = 20;
    std::vector<std::pair<std::size_t, Row>> rows;
    std::ignore = RowReader(separator, [&](std::size_t number, const Row& row) {
                      rows.emplace_back(number, row);
                      return rows.size() < rowsSearched;
                  }).read(text.substr(0, std::size_t{1} << 20U));
    return rows;
}

/// The earliest row with a cell `key`, under the separator that gives it the most cells.
Header findHeader(std::string_view text) {
    Header best;
    for (const char separator : {noSeparator, ',', ';', '\t', '|'}) {
        const auto rows = firstRows(text, separator);
        const auto found = std::ranges::find_if(
            rows, [](const auto& row) { return std::ranges::any_of(row.second, namesKey); });
        if (found != rows.end() &&
            (best.number == 0 || found->first < best.number ||
             (found->first == best.number && found->second.size() > best.cells.size()))) {
            // A title has spaces, and a heading starts with a letter. No list has tabs.
            static const QRegularExpression title(R"(\s|\Asep=)");
            static const QRegularExpression heading(R"(\A(\p{L}[^:]*)?\z)");
            const bool titled = std::all_of(
                rows.begin(), found, [](const auto& row) { return row.second.join(",").contains(title); });
            const bool headed = found->second.filter(heading) == found->second &&
                                (found == rows.begin() || found->second.size() > 1);
            best = {separator, found->first, separator != '\t' && !(titled && headed), found->second};
        }
    }
    return best;
}

/// The first row of a table that has several columns and no header for its keys.
std::optional<Row> otherHeader(std::string_view text, bool namedAsTable) {
    static const QRegularExpression word(R"(\A[\p{L} _-]+\z)");
    static const QRegularExpression keyHeading(R"(\A(?i)(\p{L}+[ _])*keys?\z)");
    if (const auto rows = firstRows(text, noSeparator);
        namedAsTable && !rows.empty() && rows.front().second.value(0).contains(keyHeading)) {
        return rows.front().second;
    }
    for (const char separator : {',', ';', '\t', '|'}) {
        const auto rows = firstRows(text, separator);
        const auto first = std::ranges::find_if(rows, [](const auto& row) { return row.second.size() > 1; });
        if (first == rows.end() || (first != rows.begin() && !namedAsTable)) {
            continue;
        }
        const bool even = std::all_of(
            first, rows.end(), [&](const auto& row) { return row.second.size() == first->second.size(); });
        const bool inWords = rows.end() - first > 1 && first->second.filter(word) == first->second;
        if (even && (inWords || (namedAsTable && first == rows.begin()))) {
            return first->second;
        }
    }
    return std::nullopt;
}

tl::unexpected<Error> wrongRow(std::size_t number, const QString& cause) {
    return failure(ErrorCode::InvalidArgument, QObject::tr("row %L1: %2").arg(number).arg(cause));
}

Result<KeyList> readBelow(const Header& header, std::string_view text) {
    const auto column = std::ranges::find_if(header.cells, namesKey) - header.cells.begin();
    KeyList list;
    Result<void> sound;
    const auto take = [&](std::size_t number, const Row& row) {
        const QString key = row.value(header.number == 0 ? 0 : column);
        if (number <= header.number || row == header.cells) {
            return true;
        }
        if (header.number != 0 && !row.mid(header.cells.size()).join("").isEmpty()) {
            sound = wrongRow(
                number,
                QObject::tr(
                    "it has more cells than the header. Put quotes around a cell that holds the separator."));
        } else if (key.contains('\n')) {
            sound = wrongRow(number, QObject::tr("its key runs over several lines. Is a quote missing?"));
        } else if (key.isEmpty()) {
            ++list.rowsWithoutKey;
        } else {
            list.keys.push_back(parseKey(key));
            sound = checkKeyCount(list.keys.size());
        }
        return sound.has_value();
    };
    return RowReader(header.separator, take).read(text).and_then([&] { return sound; }).map([&] {
        return std::move(list);
    });
}

} // namespace

Result<std::optional<KeyList>> readKeyColumn(std::string_view text, bool namedAsTable) {
    const Header header = findHeader(text);
    if (const auto other = header.number == 0 ? otherHeader(text, namedAsTable) : std::nullopt) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("this is a table, but no column is headed 'key'. It starts with: %1.")
                           .arg(displayText(other->join(", ").left(200).toStdString())));
    }
    if (header.number == 0 && !namedAsTable) {
        return std::nullopt;
    }
    if (std::ranges::count_if(header.cells, namesKey) > 1) {
        return wrongRow(header.number, QObject::tr("two columns are headed 'key'."));
    }
    if (header.mayBeKeys && !namedAsTable) {
        return wrongRow(
            header.number,
            QObject::tr(
                "'key' may be a table's header, or part of a key. For a table, name the file .csv or remove the lines above; in a key, write \\x6bey."));
    }
    return readBelow(header, text).map([](KeyList list) { return std::optional(std::move(list)); });
}

} // namespace herdlock::ops
