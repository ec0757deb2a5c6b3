#include "catalog/keys/key_families.h"

#include <algorithm>

namespace herdlock::ops {
namespace {

constexpr KeyFamilies::Id rootNode = 0;
constexpr KeyFamilies::Id otherKeys = 1;
constexpr std::size_t mostNodes = 4000;
constexpr int mostParts = 8;

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool isInWord(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

constexpr bool isSeparator(char c) {
    return c == ':' || c == '/' || c == '.' || c == '|';
}

/// How much of a word is a name, or nothing if all of it is: none of "4411" or "9f86d081", "user" of "user17".
std::optional<std::size_t> beforeId(std::string_view word) {
    constexpr std::size_t longestName = 20;
    const auto letters = static_cast<std::size_t>(std::ranges::find_if(word, isDigit) - word.begin());
    if (letters == word.size() || (letters > 0 && word.size() <= 4 && letters < 3)) {
        return word.size() > longestName ? std::optional<std::size_t>(0) : std::nullopt;
    }
    const bool isNumbered = letters >= 3 && letters <= longestName &&
                            std::ranges::all_of(word.substr(letters), isDigit) &&
                            word.substr(0, letters).find_first_not_of("abcdefABCDEF") != std::string_view::npos;
    return isNumbered ? letters : 0;
}

/// Takes a name apart at its separators, and puts `*` for each id.
class Parts {
public:
    explicit Parts(std::string_view name) : m_rest(name) {}

    bool next() {
        if (m_rest.empty()) {
            return false;
        }
        const bool isLast = ++m_count == mostParts;
        const auto end =
            isLast ? m_rest.size()
                   : static_cast<std::size_t>(std::ranges::find_if(m_rest, isSeparator) - m_rest.begin());
        const std::string_view part = m_rest.substr(0, end);
        m_separator = m_rest.substr(end, 1);
        m_rest.remove_prefix(end + m_separator.size());
        m_text = isLast ? "*" : part;
        for (std::size_t at = 0; !isLast && at < part.size(); ++at) {
            const std::string_view rest = part.substr(at);
            const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isInWord));
            if (const auto kept = beforeId(word)) {
                m_text.resize(at + *kept);
                m_text += '*';
                break;
            }
            at += word.size();
        }
        m_text += m_separator;
        return true;
    }

    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] std::string anything() const { return std::string("*").append(m_separator); }

private:
    std::string_view m_rest;
    std::string_view m_separator;
    std::string m_text;
    int m_count = 0;
};

} // namespace

KeyFamilies::KeyFamilies(const KeyTable& table, const std::stop_token& stop) {
    // Keys that lose their branch have to find a new one, which may get crowded in turn.
    constexpr int mostPasses = 3;
    for (int pass = 1;; ++pass) {
        std::ranges::for_each(m_nodes, [](Node& node) { node.keys = 0; });
        for (RowId id = 0; id < table.size() && !stop.stop_requested(); ++id) {
            learn(table.name(id));
        }
        if (pass == mostPasses || !prune()) {
            break;
        }
    }
}

std::string KeyFamilies::shapeOf(std::string_view name) {
    std::string shape;
    for (Parts parts(name); parts.next();) {
        shape += parts.text();
    }
    return shape;
}

KeyFamilies::Id KeyFamilies::idOf(std::string_view name) const {
    Id at = rootNode;
    for (Parts parts(name); parts.next();) {
        const auto& children = m_nodes[at].children;
        auto child = children.find(parts.text());
        child = child == children.end() ? children.find(parts.anything()) : child;
        if (child == children.end()) {
            return otherKeys;
        }
        at = child->second;
    }
    return m_nodes[at].name == "*" ? otherKeys : at;
}

void KeyFamilies::learn(std::string_view name) {
    Id at = rootNode;
    ++m_nodes[at].keys;
    for (Parts parts(name); parts.next();) {
        Node& node = m_nodes[at];
        auto child = node.children.find(parts.text());
        if (child == node.children.end()) {
            node.crowded |=
                node.children.size() >= (at == rootNode ? 256 : 32) || m_nodes.size() >= mostNodes / 2;
            const std::string part = node.crowded ? parts.anything() : parts.text();
            child = node.children.find(part);
            if (child == node.children.end()) {
                if (m_nodes.size() >= mostNodes) {
                    return;
                }
                at = node.children[part] = static_cast<Id>(m_nodes.size());
                m_nodes.push_back({.name = node.name + part, .keys = 1});
                continue;
            }
        }
        at = child->second;
        ++m_nodes[at].keys;
    }
}

bool KeyFamilies::prune() {
    constexpr std::ptrdiff_t fewLoners = 5;
    constexpr std::size_t smallFamily = 10;
    bool pruned = false;
    for (Node& node : m_nodes) {
        const bool isRoot = &node == &m_nodes.front();
        const auto keysOf = [this](const auto& child) { return m_nodes[child.second].keys; };
        std::size_t least = node.crowded ? std::max(smallFamily, isRoot ? 0 : node.keys / 20) : 0;
        if (!node.crowded && !isRoot && std::ranges::count(node.children, 1U, keysOf) >= fewLoners) {
            node.crowded = true;
            least = 2;
        }
        pruned |= std::erase_if(node.children, [&](const auto& child) {
                      return keysOf(child) < least && !child.first.starts_with('*');
                  }) > 0;
    }
    return pruned;
}

} // namespace herdlock::ops
