#include "catalog/conventions/lock_clues.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

constexpr bool isLowerCase(char c) {
    return c >= 'a' && c <= 'z';
}

constexpr bool isUpperCase(char c) {
    return c >= 'A' && c <= 'Z';
}

bool isLockWord(std::string_view word) {
    constexpr auto words =
        std::to_array<std::string_view>({"lock", "locks", "locked", "locking", "mutex", "mutexes", "redlock",
                                         "redlocks", "semaphore", "semaphores"});
    const auto sameLetter = [](char any, char lower) {
        return (isUpperCase(any) ? any - 'A' + 'a' : any) == lower;
    };
    return std::ranges::any_of(
        words, [&](std::string_view each) { return std::ranges::equal(word, each, sameLetter); });
}

QRegularExpressionMatch matchIn(std::string_view bytes, const QRegularExpression& expression) {
    return expression.match(QString::fromLatin1(QByteArrayView(bytes)));
}

std::optional<WallTime> ifPlausible(WallTime time, WallTime now) {
    // The holder's clock may be a little ahead of ours.
    return time > now - std::chrono::days(400) && time < now + 1min ? std::optional(std::min(time, now))
                                                                    : std::nullopt;
}

std::optional<ValueClues> cluesInUuid(std::string_view value, WallTime now) {
    static const QRegularExpression version1(
        R"(\A([0-9a-f]{8})-?([0-9a-f]{4})-?1([0-9a-f]{3})-?[89ab][0-9a-f]{3}-?([0-9a-f]{12})\z)");
    const auto match = matchIn(value, version1);
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    // It counts tenths of a microsecond since 15 October 1582.
    constexpr std::chrono::sys_days start = std::chrono::year(1582) / 10 / 15;
    const qint64 ticks = (match.captured(3) + match.captured(2) + match.captured(1)).toLongLong(nullptr, 16);
    ValueClues clues{.takenAt = ifPlausible(start + Millis(ticks / 10'000), now)};
    // With its lowest bit set, the address is a random one.
    if (const QByteArray address = QByteArray::fromHex(match.captured(4).toLatin1());
        clues.takenAt && (static_cast<unsigned char>(address.front()) & 1U) == 0) {
        clues.holder = "MAC " + address.toHex(':');
    }
    return clues;
}

} // namespace

bool hasLockWord(std::string_view name) {
    for (std::size_t start = 0, end = 0; start < name.size(); start = std::max(end, start + 1)) {
        for (end = start; end < name.size() && isUpperCase(name[end]);) {
            ++end;
        }
        while (end < name.size() && isLowerCase(name[end])) {
            ++end;
        }
        if (end - start >= 4 && isLockWord(name.substr(start, end - start))) {
            return true;
        }
    }
    return false;
}

ValueClues ValueClues::of(std::string_view value, WallTime now) {
    // A host's name has a digit, a dot or a dash, which keeps `user:42` from passing for a process.
    static const QRegularExpression process(
        R"(\A(?<host>(?=\w*[\d.-])[A-Za-z][\w.-]*|\d+(\.\d+){3})[:|](?<pid>\d{1,7})([:|](?<at>[\d.]{10,}))?\z)");
    static const QRegularExpression time(R"(\A(?<at>\d{10}[\d.]*|\d{4}-\d\d-\d\dT\S+)\z)");
    static const QRegularExpression rails(R"(\A\x04\x08[\s\S]*@created_atf[\s\S](?<at>\d{10}))");
    if (const auto clues = cluesInUuid(value, now)) {
        return *clues;
    }
    for (const QRegularExpression* shape : {&process, &time, &rails}) {
        if (const auto match = matchIn(value, *shape); match.hasMatch()) {
            return {.holder = match.hasCaptured("host")
                                  ? std::optional(match.captured("host") + " pid " + match.captured("pid"))
                                  : std::nullopt,
                    .takenAt = timeOfTaking(match.captured("at").toStdString(), now)};
        }
    }
    return {};
}

std::optional<WallTime> timeOfTaking(std::string_view text, WallTime now) {
    constexpr std::size_t hexDigits = 8;
    constexpr std::size_t secondsDigits = 10;
    const std::string_view whole = text.substr(0, text.find('.'));
    if (const auto seconds = parseNumber<std::uint32_t>(text, 16); seconds && text.size() == hexDigits) {
        return ifPlausible(WallTime(std::chrono::seconds(*seconds)), now);
    }
    if (const auto number = parseNumber<std::int64_t>(whole)) {
        return ifPlausible(WallTime(Millis(whole.size() <= secondsDigits ? *number * 1000 : *number)), now);
    }
    // Without its zone, a time could be hours off.
    const QDateTime time = QDateTime::fromString(displayText(text), Qt::ISODateWithMs);
    return time.isValid() && time.timeSpec() != Qt::LocalTime
               ? ifPlausible(WallTime(Millis(time.toMSecsSinceEpoch())), now)
               : std::nullopt;
}

bool looksLikeToken(std::string_view value) {
    static const QRegularExpression token(R"(\A[0-9a-fA-F-]{32,64}\z)");
    return matchIn(value, token).hasMatch();
}

bool looksLikeData(std::string_view value) {
    static const QRegularExpression data(
        R"(\A\s*([{[]|[aO]:\d+:|(-?\d{1,9}[.,]\d+|0|false|on|off|enabled|disabled)\z))",
        QRegularExpression::CaseInsensitiveOption);
    return matchIn(value, data).hasMatch();
}

} // namespace herdlock::ops
