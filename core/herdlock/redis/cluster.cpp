#include "herdlock/redis/cluster.h"

#include "herdlock/store/text.h"

#include <algorithm>
#include <array>

namespace herdlock::redis {
namespace {

/// CRC-16/XMODEM, by byte.
constexpr auto crcTable = [] {
    std::array<std::uint16_t, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        unsigned crc = byte << 8U;
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc << 1U) ^ ((crc & 0x8000U) != 0 ? 0x1021U : 0U);
        }
        table.at(byte) = static_cast<std::uint16_t>(crc);
    }
    return table;
}();

/// A server's word is never taken for the path of a socket, which is what a port of 0 would mean.
std::optional<Endpoint> endpointOf(std::string_view host, std::optional<std::uint64_t> port) {
    if (port.value_or(0) == 0 || port > UINT16_MAX || percentEncode(host) != host) {
        return std::nullopt;
    }
    return Endpoint{.host = std::string(host), .port = static_cast<std::uint16_t>(port.value_or(0))};
}

/// Redis puts no brackets round an IPv6 address.
std::optional<Endpoint> endpointOf(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    return colon == std::string_view::npos
               ? std::nullopt
               : endpointOf(text.substr(0, colon), parseNumber<std::uint64_t>(text.substr(colon + 1)));
}

Endpoint completed(const Endpoint& told, const Endpoint& teller) {
    return told.host.empty() ? Endpoint{teller.port == 0 ? "127.0.0.1" : teller.host, told.port} : told;
}

} // namespace

std::uint16_t slotOf(std::string_view name) {
    const std::size_t open = name.find('{');
    if (const std::size_t close = name.find('}', open); close != std::string_view::npos && close > open + 1) {
        name = name.substr(open + 1, close - open - 1);
    }
    unsigned crc = 0;
    for (const char byte : name) {
        crc = (crc << 8U) ^ crcTable.at(((crc >> 8U) ^ static_cast<unsigned char>(byte)) & 0xffU);
    }
    return static_cast<std::uint16_t>(crc % slotCount);
}

std::optional<Redirect> Redirect::in(const Reply& reply) {
    const std::string_view said = reply.errorText();
    if (!said.starts_with("MOVED ") && !said.starts_with("ASK ")) {
        return std::nullopt;
    }
    const auto words = split(said, ' ');
    const auto slot = parseNumber<std::uint16_t>(words[1]);
    const auto target = endpointOf(words.back());
    if (!slot || *slot >= slotCount || !target) {
        return std::nullopt;
    }
    return Redirect{words[0] == "MOVED", *slot, *target};
}

Endpoint Redirect::targetFor(const Endpoint& teller) const {
    return completed(target, teller);
}

Result<std::vector<SlotRange>> slotRangesIn(const Reply& reply, const Endpoint& teller) {
    std::vector<SlotRange> ranges;
    for (std::size_t i = 0; i < reply.size(); ++i) {
        const Reply range = reply[i];
        const std::size_t first = range[0].count().value_or(slotCount);
        const std::size_t last = range[1].count().value_or(slotCount);
        const auto primary = endpointOf(range[2][0].text(), range[2][1].count());
        if (!primary || first > last || last >= slotCount || i >= slotCount) {
            return failure(ErrorCode::ServerFault,
                           teller.name() + " gives no usable address for some slots of its cluster.");
        }
        ranges.push_back({first, last, completed(*primary, teller), std::string(range[2][2].text())});
    }
    if (ranges.empty()) {
        return failure(ErrorCode::Unreachable,
                       teller.name() + " is a cluster node, and knows of no slots yet.");
    }
    return ranges;
}

std::vector<Member> Member::allIn(const Reply& reply) {
    constexpr std::size_t wordsBeforeSlots = 8;
    const auto lines = split(reply.text(), '\n');
    // Only a node's own line tells of the slots that it is moving.
    const auto own = std::ranges::find_if(
        lines, [](std::string_view line) { return line.find("myself") != std::string_view::npos; });
    std::vector<Member> members;
    for (const std::string_view line : lines) {
        const auto words = split(trimmed(line), ' ');
        if (words.size() < wordsBeforeSlots) {
            continue;
        }
        if (const auto address = endpointOf(words[1].substr(0, words[1].find('@')))) {
            const std::string id(words[0]);
            members.push_back(
                {.id = id,
                 .address = *address,
                 .isDown = std::ranges::count(split(words[2], ','), "fail") > 0,
                 .hasSlots = words.size() > wordsBeforeSlots,
                 .isTakingKeys = own != lines.end() && own->find("->-" + id) != std::string_view::npos});
        }
    }
    return members;
}

} // namespace herdlock::redis
