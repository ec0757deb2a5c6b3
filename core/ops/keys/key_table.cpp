#include "ops/keys/key_table.h"

#include <algorithm>

namespace herdlock::ops {

KeyRow KeyRow::of(std::string_view name, const KeyFacts& facts, Instant seen) {
    return {name,       facts.type, facts.ttl ? std::optional(seen + *facts.ttl) : std::nullopt,
            facts.size, facts.node, facts.hidesTtl};
}

Ttl KeyRow::ttlAt(Instant now) const {
    return expiry ? Ttl(std::max(std::chrono::ceil<Millis>(*expiry - now), 0ms)) : std::nullopt;
}

std::string_view KeyTable::Chunk::name(RowId index) const {
    const std::size_t start = index == 0 ? 0 : rows[index - 1].nameEnd;
    return std::string_view(names).substr(start, rows[index].nameEnd - start);
}

KeyRow KeyTable::row(RowId id) const {
    const Packed& packed = m_chunks[id / chunkRows]->rows[id % chunkRows];
    return {.name = name(id),
            .type = packed.type,
            .expiry = packed.expiry == Instant::max() ? std::nullopt : std::optional(packed.expiry),
            .size = packed.size == 0 ? std::nullopt : std::optional<std::uint64_t>(packed.size),
            .node = packed.node};
}

std::optional<RowId> KeyTable::find(std::string_view key) const {
    for (RowId id = 0; id < m_size; ++id) {
        if (name(id) == key) {
            return id;
        }
    }
    return std::nullopt;
}

void KeyTableBuilder::add(const KeyRow& row) {
    if (!claim(row.name)) {
        return;
    }
    m_open.names += row.name;
    m_open.rows.push_back(
        {.nameEnd = m_open.names.size(),
         .expiry = row.expiry.value_or(Instant::max()),
         .size = static_cast<std::uint32_t>(std::min<std::uint64_t>(row.size.value_or(0), UINT32_MAX)),
         .node = row.node,
         .type = row.type});
    if (m_open.rows.size() == KeyTable::chunkRows) {
        // A copy has no spare capacity, and the open chunk keeps its own for the next rows.
        m_full.m_chunks.push_back(std::make_shared<KeyTable::Chunk>(m_open));
        m_full.m_size += KeyTable::chunkRows;
        m_open.names.clear();
        m_open.rows.clear();
    }
}

KeyTable KeyTableBuilder::table() const {
    KeyTable table = m_full;
    table.m_chunks.push_back(std::make_shared<KeyTable::Chunk>(m_open));
    table.m_size = size();
    return table;
}

bool KeyTableBuilder::claim(std::string_view name) {
    if (size() >= m_slots.size() / 4 * 3) {
        grow();
    }
    const auto nameOf = [this](RowId id) {
        return id < m_full.size() ? m_full.name(id) : m_open.name(id - m_full.size());
    };
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
    for (std::size_t probe = hash;; ++probe) {
        Slot& slot = m_slots[probe & (m_slots.size() - 1)];
        if (slot.idPlusOne == 0) {
            slot = {hash, size() + 1};
            return true;
        }
        if (slot.hash == hash && nameOf(slot.idPlusOne - 1) == name) {
            return false;
        }
    }
}

void KeyTableBuilder::grow() {
    std::vector<Slot> larger(m_slots.size() * 2);
    const std::size_t mask = larger.size() - 1;
    for (const Slot& slot : m_slots) {
        if (slot.idPlusOne != 0) {
            std::size_t probe = slot.hash & mask;
            while (larger[probe].idPlusOne != 0) {
                probe = (probe + 1) & mask;
            }
            larger[probe] = slot;
        }
    }
    m_slots = std::move(larger);
}

} // namespace herdlock::ops
