#pragma once

#include "catalog/keys/key_table.h"

#include <map>

namespace herdlock::ops {

/// Sorts names into families such as `product:*`, by what varies among the keys of a table: a part that looks
/// like an id, or one that takes very many values. Immutable once made.
class KeyFamilies {
public:
    using Id = std::uint32_t;

    /// Once `stop` fires the result is of no use.
    explicit KeyFamilies(const KeyTable& table, const std::stop_token& stop = {});

    /// The name with `*` for each part that looks like an id. It needs no other keys to tell.
    static std::string shapeOf(std::string_view name);

    /// For a name that is like none in the table, the family of all others.
    [[nodiscard]] Id idOf(std::string_view name) const;
    [[nodiscard]] const std::string& nameOf(Id family) const { return m_nodes.at(family).name; }

private:
    /// The names that start alike, up to a separator.
    struct Node {
        std::string name;
        std::map<std::string, Id, std::less<>> children{};
        std::size_t keys = 0;
        bool crowded = false; ///< It takes no more children with names of their own.
    };

    void learn(std::string_view name);
    /// Lets the rare children of crowded nodes fall in with the `*`. False if there were none.
    bool prune();

    std::vector<Node> m_nodes{{""}, {"*"}};
};

} // namespace herdlock::ops
