#include "actions/key_lists/row_reader.h"

#include <QRegularExpression>

#include <csv.h>

namespace herdlock::ops {
namespace {

bool isDecoration(const QStringList& row) {
    static const QRegularExpression decoration(R"(\A([-+=|: ]{3,}|\(\d+ rows?\)|sep=.?)\z)");
    return std::ranges::all_of(row, [](const QString& cell) {
        return cell.isEmpty() || (QStringView(u"-+=|:(s").contains(cell.front()) && cell.contains(decoration));
    });
}

class RowReader {
public:
    using Take = std::function<bool(const TableRow&)>;

    RowReader(char separator, Take take) : m_take(std::move(take)) {
        // Not strict: a title or a product's name may well have a quote in its middle.
        csv_init(&m_parser, CSV_REPALL_NL);
        csv_set_delim(&m_parser, static_cast<unsigned char>(separator));
        // It grows a cell by this much at a time.
        csv_set_blk_size(&m_parser, std::size_t{1} << 20U);
    }

    Q_DISABLE_COPY_MOVE(RowReader)
    ~RowReader() { csv_free(&m_parser); }

    Result<void> read(std::string_view text) {
        for (constexpr std::size_t piece = 65536; m_going && !text.empty();
             text.remove_prefix(std::min(piece, text.size()))) {
            csv_parse(&m_parser, text.data(), std::min(piece, text.size()), endCell, endRow, this);
        }
        csv_set_opts(&m_parser, CSV_STRICT | CSV_STRICT_FINI);
        if (m_going && csv_fini(&m_parser, endCell, endRow, this) != 0) {
            return failure(ErrorCode::InvalidArgument,
                           QObject::tr("line %L1: a quote is never closed.").arg(m_number));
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
        const QStringList row = std::exchange(self.m_row, {});
        self.m_going = self.m_going && (isDecoration(row) || self.m_take({self.m_number, row}));
        ++self.m_number;
    }

    csv_parser m_parser{};
    Take m_take;
    QStringList m_row;
    std::size_t m_number = 1;
    bool m_going = true;
};

} // namespace

Result<void> readRows(std::string_view text, char separator, const std::function<bool(const TableRow&)>& take) {
    return RowReader(separator, take).read(text);
}

} // namespace herdlock::ops
