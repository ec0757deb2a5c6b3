#include "base/values/preview.h"

#include "base/text/display.h"
#include "base/values/document_rows.h"
#include "base/values/unwrap.h"
#include "base/values/value_format.h"
#include "herdlock/store/text.h"

#include <QLocale>

namespace herdlock::ops {
namespace {

QString linesOf(std::string_view bytes) {
    QStringList lines;
    for (std::string_view line : split(bytes, '\n')) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        lines += displayText(line).replace("\\x09", "\t");
    }
    return lines.join('\n');
}

/// QJsonDocument would sort the fields and round the numbers, and cannot read a value that is cut short.
std::string indented(std::string_view json) {
    constexpr std::size_t deepestIndent = 16;
    std::string text;
    std::size_t depth = 0;
    const auto newLine = [&] { text.append("\n").append(2 * std::min(depth, deepestIndent), ' '); };
    bool inString = false;
    bool escaped = false;
    bool justOpened = false;
    for (const char c : json) {
        if (inString) {
            text += c;
            inString = escaped || c != '"';
            escaped = !escaped && c == '\\';
        } else if (!trimmed({&c, 1}).empty()) {
            const bool closes = c == '}' || c == ']';
            depth -= closes && depth > 0 ? 1 : 0;
            if (closes != justOpened) {
                newLine();
            }
            text.append(1, c).append(c == ':' ? " " : "");
            justOpened = c == '{' || c == '[';
            depth += justOpened ? 1 : 0;
            inString = c == '"';
            if (c == ',') {
                newLine();
            }
        }
    }
    return text;
}

QString hexDump(std::string_view bytes) {
    constexpr std::size_t width = 8;
    QStringList lines;
    for (std::size_t offset = 0; offset < bytes.size(); offset += width) {
        QByteArray row = QByteArrayView(bytes.substr(offset, width)).toByteArray();
        const QString digits = row.toHex(' ').leftJustified(3 * width);
        std::ranges::replace_if(row, [](unsigned char c) { return c < ' ' || c > '~'; }, '.');
        lines += QString::number(offset, 16).rightJustified(4, '0') + "  " + digits + " " + row;
    }
    return lines.join('\n');
}

bool looksBinary(std::string_view bytes) {
    return linesOf(bytes).count("\\x") > std::ssize(bytes) / 10;
}

bool looksLikeJson(const Unwrapped& inner) {
    const std::string_view bytes = trimmed(inner.bytes);
    if (inner.end != Decoded::End::Whole) {
        return bytes.starts_with("{\"") || bytes.starts_with("[{") || bytes.starts_with("[\"");
    }
    return (bytes.starts_with('{') || bytes.starts_with('[')) && checkJson(bytes);
}

QString lengthOf(const Head& head) {
    if (isCollection(head.facts.type)) {
        const QString members =
            head.length == 1 ? QObject::tr("1 member") : QObject::tr("%L1 members").arg(head.length);
        return head.whole ? members : QObject::tr("%1, not all shown").arg(members);
    }
    if (head.hidesLength) {
        return QObject::tr("first %1 shown; the length needs +strlen").arg(displaySize(head.length));
    }
    return head.whole ? displaySize(head.length)
                      : QObject::tr("%1, first %2 shown")
                            .arg(displaySize(head.length), displaySize(head.value.bytes.size()));
}

QStringList headingsOf(KeyType type) {
    switch (type) {
    case KeyType::Hash:
        return {QObject::tr("Field"), QObject::tr("Value")};
    case KeyType::List:
        return {QObject::tr("Index"), QObject::tr("Element")};
    case KeyType::SortedSet:
        return {QObject::tr("Member"), QObject::tr("Score")};
    default:
        return {QObject::tr("Member")};
    }
}

ValueRows rowsOfCollection(const Head& head) {
    ValueRows rows;
    const std::size_t width = textsPerMember(head.facts.type);
    for (std::size_t i = 0; i + width <= head.members.size(); i += width) {
        const QString first = displayText(head.members[i]);
        if (head.facts.type == KeyType::List) {
            rows.push_back({0, QString::number(i), first});
        } else {
            rows.push_back({0, first, width == 2 ? displayText(head.members[i + 1]) : QString()});
        }
    }
    return rows;
}

/// The row of the outermost array or object would only indent all others. A class's name is worth that.
ValueRows withoutRoot(ValueRows rows) {
    if (rows.empty() || (rows.size() > 1 && rows.front().value.front().isLetter())) {
        return rows;
    }
    rows.erase(rows.begin());
    std::ranges::for_each(rows, [](ValueRow& row) { --row.depth; });
    return rows;
}

} // namespace

Preview Preview::of(const Head& head) {
    const std::string& bytes = head.value.bytes;
    Preview preview{
        .format = QObject::tr("text"), .length = lengthOf(head), .text = linesOf(bytes), .hex = hexDump(bytes)};
    if (isCollection(head.facts.type)) {
        // Its members are escaped already.
        preview.text = QString::fromStdString(bytes);
        preview.format = displayText(nameOf(head.facts.type));
        preview.rows = rowsOfCollection(head);
        preview.headings = headingsOf(head.facts.type);
        preview.isTable = true;
        return preview;
    }
    const auto inner = Unwrapped::of(head.value, head.whole);
    preview.decoding = inner.account();
    preview.headings = {QObject::tr("Name"), QObject::tr("Value")};
    if (inner.isLaidOut) {
        preview.rows = withoutRoot(inner.rows);
        preview.decoded = QString::fromStdString(inner.bytes);
    } else if (looksLikeJson(inner)) {
        preview.format = "JSON";
        preview.rows = withoutRoot(describeDocument(Syntax::Json, inner.bytes).rows);
        preview.decoded = linesOf(indented(inner.bytes));
    } else if (!inner.opened.isEmpty()) {
        preview.decoded = looksBinary(inner.bytes) ? hexDump(inner.bytes) : linesOf(inner.bytes);
    }
    if (!preview.decoded.isEmpty()) {
        preview.best = Form::Decoded;
    } else if (looksBinary(bytes)) {
        preview.best = Form::Hex;
        preview.format = QObject::tr("binary");
    }
    preview.format = inner.opened.value(0, preview.format);
    preview.format = wrappedFormat(head.value).value_or(bytes.empty() ? QObject::tr("empty") : preview.format);
    return preview;
}

const QString& Preview::as(Form form) const {
    if (form == Form::Decoded) {
        return decoded;
    }
    return form == Form::Hex ? hex : text;
}

} // namespace herdlock::ops
