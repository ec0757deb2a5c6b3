#include "herdlock/memcached/meta_connection.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::memcached {
namespace {

constexpr std::uint32_t largestItem = 1U << 30U;
/// memcached cannot send part of a value. Beyond this, a new connection costs it less than the rest would.
constexpr std::size_t longestSkipped = std::size_t{256} * 1024;
constexpr std::size_t mostStats = 10'000;

/// The number after a one-letter flag, as in "VA 5 t20 c7".
template <class Number>
std::optional<Number> metaFlag(std::span<const std::string_view> words, char letter) {
    const auto word =
        std::ranges::find_if(words, [&](std::string_view each) { return each.starts_with(letter); });
    return word == words.end() ? std::nullopt : parseNumber<Number>(word->substr(1));
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view three = bytes.substr(start, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            bits = (bits << 8U) | (i < three.size() ? static_cast<unsigned char>(three[i]) : 0U);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            text += i <= three.size() ? digits[(bits >> (18 - (6 * i))) & 63U] : '=';
        }
    }
    return text;
}

} // namespace

bool isErrorLine(std::string_view line) {
    return line.starts_with("ERROR") || line.starts_with("SERVER_ERROR") || line.starts_with("CLIENT_ERROR");
}

bool fitsTextProtocol(std::string_view key) {
    return std::ranges::none_of(key, [](unsigned char byte) { return byte <= ' ' || byte == 0x7f; });
}

std::string metaKey(std::string_view key) {
    return fitsTextProtocol(key) ? std::string(key) : base64(key) + " b";
}

std::string_view Stats::text(std::string_view name) const {
    const auto found = m_values.find(name);
    return found == m_values.end() ? std::string_view() : found->second;
}

std::optional<std::int64_t> Stats::number(std::string_view name) const {
    return parseNumber<std::int64_t>(text(name));
}

Result<void> MetaConnection::send(std::string_view commands) {
    m_ownTraffic.commands += std::ranges::count(commands, '\n');
    return m_socket.send(commands);
}

Result<void> MetaConnection::fill() {
    m_input.erase(0, std::exchange(m_position, 0));
    return m_socket.receive().map([this](std::string_view bytes) { m_input += bytes; });
}

Result<std::string_view> MetaConnection::nextLine() {
    constexpr std::size_t longestLine = 8192;
    for (;;) {
        const std::string_view unread = std::string_view(m_input).substr(m_position);
        if (const std::size_t end = unread.find('\n'); end != std::string_view::npos) {
            m_position += end + 1;
            return trimmed(unread.substr(0, end));
        }
        if (unread.size() > longestLine) {
            return reject(unread);
        }
        if (const auto filled = fill(); !filled) {
            return failure(filled);
        }
    }
}

Lookup<Head> MetaConnection::nextItem(std::size_t limit) {
    const auto line = nextLine();
    if (!line) {
        return failure(line);
    }
    m_ownTraffic.noteLookup(*line != "EN");
    if (*line == "EN") {
        return std::nullopt;
    }
    const auto words = split(*line, ' ');
    const bool hasValue = words[0] == "VA" && words.size() > 1;
    const auto length = hasValue ? parseNumber<std::uint32_t>(words[1]) : std::nullopt;
    // Early releases of 1.6 say OK where later ones say HD.
    if ((!length && words[0] != "HD" && words[0] != "OK") || length > largestItem) {
        return reject(*line);
    }
    const std::int32_t seconds = metaFlag<std::int32_t>(words, 't').value_or(-1);
    Head head{.facts = {.type = KeyType::String,
                        .ttl = seconds < 0 ? Ttl() : std::chrono::seconds(seconds),
                        .size = metaFlag<std::uint64_t>(words, 's')},
              .value = {"", metaFlag<std::uint32_t>(words, 'f').value_or(0)},
              .length = length.value_or(0),
              .whole = length.value_or(0) <= limit,
              .stamp = metaFlag<std::uint64_t>(words, 'c')};
    if (const auto idle = metaFlag<std::uint32_t>(words, 'l')) {
        head.idle = std::chrono::seconds(*idle);
    }
    return hasValue ? withValue(std::move(head), limit) : head;
}

Lookup<Head> MetaConnection::getClassic(const std::string& key, std::size_t limit) {
    const auto line = send("gets " + key + "\r\n").and_then([this] { return nextLine(); });
    if (!line) {
        return failure(line);
    }
    m_ownTraffic.noteLookup(*line != "END");
    if (*line == "END") {
        return std::nullopt;
    }
    const auto words = split(*line, ' ');
    const auto length =
        words.size() == 5 && words[0] == "VALUE" ? parseNumber<std::uint32_t>(words[3]) : std::nullopt;
    if (!length || length > largestItem) {
        return reject(*line);
    }
    auto item = withValue({.facts = {.type = KeyType::String, .size = length, .hidesTtl = true},
                           .value = {"", parseNumber<std::uint32_t>(words[2]).value_or(0)},
                           .length = *length,
                           .whole = *length <= limit,
                           .stamp = parseNumber<std::uint64_t>(words[4])},
                          limit);
    if (const auto end = item && m_socket.isOpen() ? nextLine() : "END"; end != "END") {
        return end ? reject(*end) : failure(end);
    }
    return item;
}

Lookup<Head> MetaConnection::withValue(Head head, std::size_t limit) {
    const std::size_t wanted = std::min<std::size_t>(head.length, limit);
    const bool cutsOff = head.length - wanted > longestSkipped;
    const std::size_t toRead = cutsOff ? wanted : head.length + 2;
    for (std::size_t left = toRead; left > 0;) {
        if (const auto filled = m_position < m_input.size() ? Result<void>() : fill(); !filled) {
            return failure(filled);
        }
        const std::size_t step = std::min(left, m_input.size() - m_position);
        head.value.bytes.append(m_input, m_position, std::min(step, wanted - head.value.bytes.size()));
        m_position += step;
        left -= step;
    }
    if (cutsOff) {
        m_socket.close();
    }
    return head;
}

Result<Stats> MetaConnection::stats(std::string_view group) {
    if (const auto sent = send(std::string("stats ").append(group).append("\r\n")); !sent) {
        return failure(sent);
    }
    Stats stats;
    std::size_t lines = 0;
    for (auto line = nextLine(); !line || *line != "END"; line = nextLine()) {
        if (!line) {
            return failure(line);
        }
        if (!group.empty() && isErrorLine(*line)) {
            return Stats();
        }
        const auto words = split(*line, ' ');
        if (words.size() < 2 || words[0] != "STAT" || ++lines > mostStats) {
            return reject(*line);
        }
        stats.add(words[1], words.size() > 2 ? words[2] : "");
    }
    return stats;
}

tl::unexpected<Error> MetaConnection::reject(std::string_view line) {
    if (line.starts_with("ERROR Too many open connections")) {
        m_socket.close();
        return failure(ErrorCode::Unreachable,
                       std::string(wordsOf(Refusal::TooManyClients)).append(": ") + quote(line) + ".");
    }
    if (isErrorLine(line)) {
        return m_socket.abandon("refused the request: " + quote(line));
    }
    return m_socket.abandon("does not answer as memcached does. Check the port");
}

} // namespace herdlock::memcached
