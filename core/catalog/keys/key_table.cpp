#include "catalog/keys/key_table.h"

#include <algorithm>
#include <array>

namespace herdlock::ops {
namespace {

constexpr std::hash<std::string_view> hashOf;

} // namespace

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
            .type = static_cast<KeyType>(packed.type),
            .expiry =
                packed.expiry == Packed::never ? std::nullopt : std::optional(Instant(Millis(packed.expiry))),
            .size = packed.size == 0 ? std::nullopt : std::optional<std::uint64_t>(packed.size),
            .node = static_cast<std::uint16_t>(packed.node)};
}

std::optional<RowId> KeyTable::find(std::string_view key) const {
    const auto mark = static_cast<char>(hashOf(key));
    for (RowId first = 0; const auto& chunk : m_chunks) {
        const std::string_view marks = chunk->marks;
        for (auto at = marks.find(mark); at != std::string_view::npos; at = marks.find(mark, at + 1)) {
            if (const auto index = static_cast<RowId>(at); chunk->name(index) == key) {
                return first + index;
            }
        }
        first += chunkRows;
    }
    return std::nullopt;
}

void KeyTableBuilder::add(const KeyRow& row) {
    if (size() >= m_slots.size() / 4 * 3) {
        grow();
    }
    const std::size_t hash = hashOf(row.name);
    if (isFull() || !claim(row.name, hash, size())) {
        return;
    }
    using Packed = KeyTable::Packed;
    const std::int64_t expiry =
        row.expiry ? std::chrono::floor<Millis>(row.expiry->time_since_epoch()).count() : Packed::never;
    m_nameBytes += row.name.size();
    m_open.names += row.name;
    m_open.marks += static_cast<char>(hash);
    m_open.rows.push_back(
        {.nameEnd = static_cast<std::uint32_t>(m_open.names.size()),
         .size = static_cast<std::uint32_t>(std::min<std::uint64_t>(row.size.value_or(0), UINT32_MAX)),
         .expiry = expiry & Packed::never,
         .node = row.node,
         .type = static_cast<std::uint64_t>(row.type) & 0xfU});
    if (m_open.rows.size() == KeyTable::chunkRows) {
        // A copy has no spare capacity, and the open chunk keeps its own for the next rows.
        m_full.m_chunks.push_back(std::make_shared<KeyTable::Chunk>(m_open));
        m_full.m_size += KeyTable::chunkRows;
        m_open.names.clear();
        m_open.rows.clear();
        m_open.marks.clear();
    }
}

KeyTable KeyTableBuilder::table() const {
    KeyTable table = m_full;
    table.m_chunks.push_back(std::make_shared<KeyTable::Chunk>(m_open));
    table.m_size = size();
    return table;
}

bool KeyTableBuilder::claim(std::string_view name, std::size_t hash, RowId id) {
    const Slot tag = static_cast<Slot>(hash >> 32U) & ~rowBits;
    for (std::size_t probe = hash;; ++probe) {
        Slot& slot = m_slots[probe & (m_slots.size() - 1)];
        if (slot == 0) {
            slot = tag | (id + 1);
            return true;
        }
        if ((slot & ~rowBits) == tag && nameOf((slot & rowBits) - 1) == name) {
            return false;
        }
    }
}

void KeyTableBuilder::grow() {
    const std::size_t larger = m_slots.size() * 2;
    m_slots = std::vector<Slot>();
    m_slots.resize(larger);
    // In batches, so that the waits for memory overlap.
    constexpr RowId batch = 64;
    std::array<std::size_t, batch> hashes{};
    for (RowId first = 0; first < size(); first += batch) {
        const RowId count = std::min(batch, size() - first);
        for (RowId i = 0; i < count; ++i) {
            hashes.at(i) = hashOf(nameOf(first + i));
            __builtin_prefetch(&m_slots[hashes.at(i) & (larger - 1)]);
        }
        for (RowId i = 0; i < count; ++i) {
            claim(nameOf(first + i), hashes.at(i), first + i);
        }
    }
}

} // namespace herdlock::ops
