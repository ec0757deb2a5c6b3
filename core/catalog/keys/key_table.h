#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/inspector.h"

namespace herdlock::ops {

using RowId = std::uint32_t;

/// One key, unpacked. The name lives as long as the table.
struct KeyRow {
    static KeyRow of(std::string_view name, const KeyFacts& facts, Instant seen);

    [[nodiscard]] Ttl ttlAt(Instant now) const;

    std::string_view name{};
    KeyType type = KeyType::Unknown;
    std::optional<Instant> expiry{};
    std::optional<std::uint64_t> size{};
    std::uint16_t node = 0;
    bool hidesTtl = false; ///< Never in a table: a server that lists its keys tells their TTLs.
};

/// Millions of keys in packed chunks: 17 bytes each beyond the name. Immutable, so copies share the chunks
/// and any thread may read them.
class KeyTable {
public:
    [[nodiscard]] RowId size() const { return m_size; }
    [[nodiscard]] std::string_view name(RowId id) const {
        return m_chunks[id / chunkRows]->name(id % chunkRows);
    }
    [[nodiscard]] KeyRow row(RowId id) const;
    [[nodiscard]] std::optional<RowId> find(std::string_view key) const;

private:
    friend class KeyTableBuilder;
    static constexpr RowId chunkRows = 4096;

    struct Packed {
        static constexpr std::int64_t never = (std::int64_t{1} << 43U) - 1;

        std::uint32_t nameEnd;
        std::uint32_t size;       ///< 0 if unknown: every key takes some memory.
        std::int64_t expiry : 44; ///< In milliseconds, which gives 278 years.
        std::uint64_t node : 16;
        std::uint64_t type : 4;
    };

    struct Chunk {
        [[nodiscard]] std::string_view name(RowId index) const;

        std::string names;
        std::vector<Packed> rows;
        std::string marks; ///< A byte of each name's hash, so that a search reads few names.
    };

    std::vector<std::shared_ptr<const Chunk>> m_chunks;
    RowId m_size = 0;
};

/// Collects the keys of a scan, which may repeat some.
class KeyTableBuilder {
public:
    /// No table holds more. With names of ordinary length that is about 500 MB.
    static constexpr RowId mostKeys = 12'000'000;
    static constexpr std::size_t mostNameBytes = std::size_t{3} << 30U;

    [[nodiscard]] bool isFull() const { return size() >= mostKeys || m_nameBytes >= mostNameBytes; }
    /// Unless it is full.
    void add(const KeyRow& row);
    [[nodiscard]] RowId size() const { return m_full.size() + static_cast<RowId>(m_open.rows.size()); }
    /// The keys so far. Copies one chunk at most.
    [[nodiscard]] KeyTable table() const;

private:
    /// An open-addressed set of rows: a byte of the name's hash, and the row plus one. A node-based set would
    /// take more memory than the table itself.
    using Slot = std::uint32_t;
    static constexpr Slot rowBits = 0xffffff;
    static_assert(mostKeys < rowBits);

    [[nodiscard]] std::string_view nameOf(RowId id) const {
        return id < m_full.size() ? m_full.name(id) : m_open.name(id - m_full.size());
    }
    /// False if the name is there already.
    bool claim(std::string_view name, std::size_t hash, RowId id);
    void grow();

    KeyTable m_full;
    KeyTable::Chunk m_open;
    std::size_t m_nameBytes = 0;
    std::vector<Slot> m_slots = std::vector<Slot>(1024);
};

} // namespace herdlock::ops
