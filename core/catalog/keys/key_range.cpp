#include "catalog/keys/key_range.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

const QRegularExpression& rangeForm() {
    static const QRegularExpression form(R"(\{([0-9]+)\.\.([0-9]+)\})");
    return form;
}

struct Range {
    std::string before;
    qint64 first;
    qint64 last;
    int width;
};

} // namespace

bool hasRange(const QString& text) {
    return text.contains("..") && rangeForm().match(text).hasMatch();
}

Result<void> checkIsOneKey(const QString& text) {
    static const QRegularExpression several(
        R"(\A([^\s:,;]+:).*[,;\s]\1|\A[^\s:]+:\S+[,;] |:\{\w+(, ?\w+)+\}|\A[^\s:]+:\d+(,\d+){2,}\z)");
    if (text.left(1000).contains(several)) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr(
                "'%1' seems to be several keys. Give each on its own. In one key, write \\x2c for a comma and \\x20 for a space.")
                .arg(displayText(text.left(80).toStdString())));
    }
    return {};
}

Result<std::vector<std::string>> expandRanges(const QString& text, std::size_t room) {
    constexpr qsizetype mostDigits = 18;
    constexpr qsizetype longestLine = 1000;
    const auto wrong = [&](const QString& cause) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("'%1' %2.").arg(displayText(text.left(80).toStdString()), cause));
    };
    static const QRegularExpression mistyped(R"(\{[^{}]*\.\.[^{}]*\}|:\{\d+-\d+\})");
    if (QString(text).remove(rangeForm()).contains(mistyped)) {
        return wrong(
            QObject::tr("is not a range of numbers, such as {1..5000}. In a key, write \\x7b for the brace"));
    }
    if (const auto one = checkIsOneKey(text); !one) {
        return failure(one);
    }
    std::vector<Range> ranges;
    double count = 1;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : rangeForm().globalMatch(text)) {
        const QString first = match.captured(1);
        const Range range{parseKey(text.mid(copied, match.capturedStart() - copied)), first.toLongLong(),
                          match.captured(2).toLongLong(),
                          first.startsWith('0') ? static_cast<int>(first.size()) : 0};
        if (std::max(first.size(), match.capturedLength(2)) > mostDigits || text.size() > longestLine) {
            return wrong(QObject::tr("is too long for a range: the limits are %1 digits and %L2 characters")
                             .arg(mostDigits)
                             .arg(longestLine));
        }
        if (range.first > range.last) {
            return wrong(QObject::tr("counts down. Put the smaller number first"));
        }
        count *= static_cast<double>(range.last - range.first + 1);
        copied = match.capturedEnd();
        ranges.push_back(range);
    }
    if (count > static_cast<double>(room)) {
        return wrong(QObject::tr("makes too many keys: there is room for %L1").arg(room));
    }
    std::vector<std::string> keys(1);
    for (const Range& range : ranges) {
        for (const std::string& start : std::exchange(keys, {})) {
            for (qint64 number = range.first; number <= range.last; ++number) {
                keys.push_back(start + range.before +
                               QByteArray::number(number).rightJustified(range.width, '0').toStdString());
            }
        }
    }
    const std::string end = parseKey(text.mid(copied));
    for (std::string& key : keys) {
        key += end;
    }
    return keys;
}

} // namespace herdlock::ops
