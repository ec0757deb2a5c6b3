#include "actions/key_lists/line_list.h"

#include "catalog/keys/key_range.h"

#include <QRegularExpression>
#include <QStringTokenizer>

#include <span>

namespace herdlock::ops {
namespace {

/// Each is a form, and what a line of that form seems to be.
using LineKinds = std::vector<std::pair<QRegularExpression, QString>>;

std::optional<QString> kindAmong(const LineKinds& kinds, const QString& line) {
    const auto found = std::ranges::find_if(kinds, [&](const auto& each) { return line.contains(each.first); });
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// What the line seems to be, if it is a known thing other than a key.
std::optional<QString> otherKindOf(const QString& line) {
    using Form = QRegularExpression;
    static const LineKinds kinds{
        {Form(R"(\A<[!?/A-Za-z].*>\z)"), QObject::tr("this seems to be XML or HTML.")},
        {Form(R"(\A([-*•]|\d+\.) )"),
         QObject::tr("this seems to be an item of a list, with its bullet or number. Remove that.")},
        {Form(R"(\A["'“‘].*["'”’],?\z)"),
         QObject::tr("it stands in quotes. Remove them, or name the file .csv.")},
        {Form(R"(\A(# |// |-- |```))"),
         QObject::tr("this may be a comment or a key. Remove it, if it is a comment.")},
        {Form(R"(\t)"),
         QObject::tr("it has a tab, but no column is headed 'key'. A tab in a key is written \\x09.")}};
    const auto kind = kindAmong(kinds, line);
    return kind && !line.contains('\t') ? *kind + " " + adviceOnEscaping(line) : kind;
}

QString adviceOnSpaces(const QString& line) {
    return QObject::
        tr("%1 has spaces, so it may be a title, a note or several columns. Remove it, or in a key write \\x20 for a space.")
            .arg(excerptOf(line));
}

} // namespace

std::optional<QString> kindOfOutput(const QString& line) {
    using Form = QRegularExpression;
    static const LineKinds kinds{
        {Form(R"(\b(GET|POST|HEAD|PUT) /\S* HTTP/)"),
         QObject::tr(
             "this seems to be a line of an access log. Cut the paths out of it first, as awk '{print $7}' does.")},
        {Form(R"(\A\[?(\d{4}[-/]\d\d[-/]\d\d[T ]|\w{3} +\d+ )\d\d:\d\d\S*\s|\A\d{10}\.\d+ \[)"),
         QObject::tr("this seems to be a line of a log.")},
        {Form(R"(\A\d+\) )"),
         QObject::tr(
             "this seems to be the numbered output of redis-cli. With --scan it prints one key a line.")},
        {Form(R"(\A(key=\S+ exp=|ITEM \S+ \[))"),
         QObject::tr(
             "this seems to be a listing of memcached's. herdlockctl keys --json prints one that can be warmed.")},
        {Form(R"(\A(\((error|empty|nil)\b|(ERR|ERROR|NOAUTH|NOPERM|Error|error|Warning|curl):? ))"),
         QObject::tr("this seems to be a program's message.")}};
    return kindAmong(kinds, line);
}

bool namesATotal(const QString& cell) {
    static const QRegularExpression total(
        R"((?i)\A((grand |sub)?totals?|sum|summe|gesamt)(\s*:?\s+\d.*|\s*:)?\z)");
    return cell.size() < 60 && cell.contains(total);
}

tl::unexpected<Error> wrongTotal(std::size_t number, const QString& cell) {
    return wrongLine(number, QObject::tr("%1 seems to be a row of totals. Remove it. %2")
                                 .arg(excerptOf(cell), adviceOnEscaping(cell)));
}

Result<void> LineReader::take(std::size_t number, const QString& line) {
    constexpr std::size_t linesCompared = 20;
    m_last = {number, line};
    if (m_first.size() < linesCompared) {
        m_first.push_back(m_last);
    }
    const auto added = add(line);
    return added ? added : wrongLine(number, displayText(added.error()));
}

Result<void> LineReader::add(const QString& line) {
    const auto wrong = [](const QString& cause) { return failure(ErrorCode::InvalidArgument, cause); };
    // Nearly all of a million lines have none of these.
    const bool isOdd =
        std::ranges::any_of(line, [](QChar c) { return QStringView(u" \t\"'“‘<,;`").contains(c); });
    if (const auto kind = isOdd ? kindOfOutput(line) : std::nullopt) {
        return wrong(*kind);
    }
    if (const auto kind = isOdd ? otherKindOf(line) : std::nullopt) {
        return wrong(*kind);
    }
    if (const auto one = isOdd && !m_keys.isVerbatim() ? checkIsOneKey(line) : Result<void>(); !one) {
        return one;
    }
    // A key such as `search:red shoes` starts as keys do.
    static const QRegularExpression spacedKey(R"(\A[A-Za-z_{][\w{}.-]*:[^\s/](?!.*\s(#|//)))");
    if (line.contains(' ') && !m_keys.hasTemplate() && !line.contains(spacedKey)) {
        return wrong(adviceOnSpaces(line));
    }
    static const QRegularExpression severalCells(R"(\A(\d+[\s|,;]|(https?://|/)\S*\s|[\w-]+: )\s*\S)");
    if (m_keys.hasTemplate() && m_keys.column().isEmpty() && (isOdd || line.contains('|')) &&
        line.contains(severalCells)) {
        return wrong(
            QObject::tr("%1 seems to be more than one value. Leave only the one that the key is made of. %2")
                .arg(excerptOf(line), adviceOnEscaping(line)));
    }
    if (line.endsWith(':') && line.count(':') == 1 && !m_keys.isVerbatim()) {
        return wrong(QObject::tr("%1 seems to be a title. Remove it, or write its colon as \\x3a.")
                         .arg(excerptOf(line)));
    }
    if (m_given == Given::Typed ? !line.contains("..") : !hasRange(line)) {
        return m_keys.add(line);
    }
    // A file may be a listing, in which no key is a pattern.
    if (m_given != Given::Typed) {
        return wrong(QObject::tr(
            "this may be a range or a key. Give a range on its own, with --range or typed in the window; in a key, write \\x7b for the brace."));
    }
    return expandRanges(line, mostWarmKeys - m_keys.list.keys.size())
        .and_then([this](const std::vector<std::string>& expanded) {
            Result<void> added;
            for (auto each = expanded.begin(); added && each != expanded.end(); ++each) {
                added = m_keys.addExact(displayText(*each));
            }
            return added;
        });
}

bool LineReader::startsWithHeading() const {
    static const QRegularExpression words(R"(\A\p{L}[\p{L} _-]*\z)");
    static const QRegularExpression heading(
        R"((?i)\A(\p{L}+[ _-])*(ids?|urls?|uris?|skus?|slugs?|keys?|loc)\z|(?-i)\p{Ll}I[dD]\z)");
    static const QRegularExpression likely(
        R"((?i)\A(path|link|name|address|page|value|product|item|term)s?\z|(?-i)\A\p{Lu})");
    static const QRegularExpression data(R"(\A(\d+\z|https?://|/))");
    const QString& first = m_first.front().text;
    const auto rest = std::span(m_first).subspan(1);
    const auto isIn = [](const auto& form) {
        return [&form](const Line& line) { return line.text.contains(form); };
    };
    if (rest.empty()) {
        return false;
    }
    const auto hasSpace = [](const Line& line) { return line.text.contains(' '); };
    if (m_keys.hasTemplate() && !m_keys.isVerbatim() && hasSpace(m_first.front()) &&
        std::ranges::none_of(rest, hasSpace)) {
        return true;
    }
    // Any text makes a key then, so a heading shows only by being unlike the values.
    if (m_keys.hasTemplate() && !m_keys.isVerbatim() && m_keys.column().isEmpty()) {
        static const QRegularExpression withoutDigits(R"(\A\p{L}[^\d/]*\z|\A\w+\(.*\)\z)");
        static const QRegularExpression digit(R"(\d)");
        static const QRegularExpression capital(R"(\p{Lu})");
        if (first.contains(withoutDigits) &&
            (m_given == Given::TableFile || std::ranges::all_of(rest, isIn(digit)) ||
             (first.contains(capital) && std::ranges::none_of(rest, isIn(capital))))) {
            return true;
        }
    }
    const bool standsOut = first.contains(words) && std::ranges::none_of(rest, isIn(words));
    return first.contains(heading) || (standsOut && (m_given == Given::TableFile || first.contains(likely) ||
                                                     std::ranges::all_of(rest, isIn(data))));
}

Result<void> LineReader::finish(bool hadHeading) {
    if (m_first.empty()) {
        return {};
    }
    const auto& [number, first] = m_first.front();
    if (!hadHeading && startsWithHeading()) {
        m_keys.list.columns = {{first, m_first.at(1).text}};
        return wrongLine(
            number,
            QObject::tr(
                "%1 seems to be a heading. Choose it as the column (--column in herdlockctl), or remove it. %2")
                .arg(excerptOf(first), adviceOnEscaping(first)));
    }
    if (m_first.size() > 1 && namesATotal(m_last.text)) {
        return wrongTotal(m_last.number, m_last.text);
    }
    if (m_keys.hasTemplate()) {
        return {};
    }
    if (m_first.size() > 1 &&
        std::ranges::all_of(m_first, [](const Line& line) { return line.text.contains(' '); })) {
        return wrongLine(number, adviceOnSpaces(first));
    }
    const auto isNumber = [](const Line& line) {
        return std::ranges::all_of(line.text, [](QChar c) { return c.isDigit(); });
    };
    if (std::ranges::all_of(m_first, isNumber) && m_given != Given::Typed) {
        return wrongLine(
            number,
            QObject::tr(
                "these seem to be ids. Make keys of them, as with --key 'product:{value}'. If they are whole keys, give --key '{value}'."));
    }
    return {};
}

Result<void> readLines(const QString& text, Given given, KeyCollector& keys) {
    // What is left of a table's empty columns, or of a list in a program.
    static const QRegularExpression separators(R"((?<![,;])[,;]++\z)");
    LineReader reader(given, keys);
    for (std::size_t number = 0; const QStringView raw : QStringTokenizer(text, u'\n')) {
        ++number;
        QString line = raw.trimmed().toString();
        if (!keys.isVerbatim() && (line.endsWith(',') || line.endsWith(';'))) {
            line = line.remove(separators).trimmed();
        }
        if (auto taken = line.isEmpty() ? Result<void>() : reader.take(number, line); !taken) {
            return taken;
        }
    }
    return reader.finish(false);
}

} // namespace herdlock::ops
