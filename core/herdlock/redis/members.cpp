#include "herdlock/redis/members.h"

#include "herdlock/store/text.h"

#include <array>
#include <unordered_set>

namespace herdlock::redis {
namespace {

constexpr std::size_t membersOnAPage = 100;

struct MemberPage {
    Reply members;
    std::string next; ///< The cursor or index of the next page, and "0" after the last.
};

Result<MemberPage> readPage(Server& server, const std::string& name, KeyType type, const std::string& from) {
    if (type == KeyType::Hash || type == KeyType::Set) {
        return server
            .call(name, {type == KeyType::Hash ? "HSCAN" : "SSCAN", name, from, "COUNT",
                         std::to_string(membersOnAPage)})
            .map([](const Reply& page) { return MemberPage{page[1], std::string(page[0].text())}; });
    }
    const std::size_t end = parseNumber<std::size_t>(from).value_or(0) + membersOnAPage;
    const std::string last = std::to_string(end - 1);
    return (type == KeyType::List ? server.call(name, {"LRANGE", name, from, last})
                                  : server.call(name, {"ZRANGE", name, from, last, "WITHSCORES"}))
        .map([&](const Reply& page) {
            const bool isFull = page.size() == membersOnAPage * textsPerMember(type);
            return MemberPage{page, isFull ? std::to_string(end) : "0"};
        });
}

} // namespace

Result<void> readFirstMembers(Server& server, std::string_view key, Head& head, std::size_t limit) {
    const std::string name = server.fullName(key);
    const KeyType type = head.facts.type;
    head.whole = false;
    if (type == KeyType::Other) {
        return {};
    }
    constexpr std::array<std::string_view, 5> counters{"HLEN", "LLEN", "SCARD", "ZCARD", "XLEN"};
    const auto length = server.call(
        name, {counters.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(KeyType::Hash)), name});
    if (!length) {
        return failure(length);
    }
    head.length = length->count().value_or(0);

    // A member cannot be read in part, so big ones are left unread.
    constexpr std::uint64_t largestMember = 16384;
    if (type == KeyType::Stream || head.facts.size.value_or(0) > head.length * largestMember) {
        return {};
    }
    return readPage(server, name, type, "0").map([&](const MemberPage& page) {
        const std::size_t width = textsPerMember(type);
        std::string& text = head.value.bytes;
        for (std::size_t i = 0; i < page.members.size() && text.size() <= limit; ++i) {
            head.members.emplace_back(page.members[i].text().substr(0, limit));
            text += escapeKey(page.members[i].text()) + ((i + 1) % width == 0 ? "\n" : " = ");
        }
        head.whole = text.size() <= limit && head.members.size() >= head.length * width;
        text.resize(std::min(text.size(), limit));
    });
}

Result<std::vector<std::string>> readAllMembers(Server& server, std::string_view key, KeyType type,
                                                std::size_t limit, const std::stop_token& stop) {
    if (type == KeyType::Stream || type == KeyType::Other) {
        return failure(ErrorCode::Unsupported, "Only hashes, lists, sets and sorted sets can be read whole.");
    }
    const std::string name = server.fullName(key);
    const std::size_t width = textsPerMember(type);
    std::vector<std::string> all;
    // A scan may repeat a member.
    std::unordered_set<std::string> seen;
    std::size_t size = 0;
    for (std::string from = "0"; !stop.stop_requested();) {
        const auto page = readPage(server, name, type, from);
        if (!page) {
            return failure(page);
        }
        const auto texts = page->members.texts();
        for (std::size_t i = 0; i + width <= texts.size(); i += width) {
            const bool isNew = type == KeyType::List || seen.emplace(texts[i]).second;
            for (const std::string_view text : std::span(texts).subspan(i, width)) {
                size += text.size() + sizeof(std::string);
                if (isNew) {
                    all.emplace_back(text);
                }
            }
        }
        if (size > limit) {
            return failure(ErrorCode::TooBig, "The value is too big.");
        }
        from = page->next;
        if (from == "0" || from.empty()) {
            return all;
        }
    }
    return failure(ErrorCode::Cancelled, "The reading was cancelled.");
}

} // namespace herdlock::redis
