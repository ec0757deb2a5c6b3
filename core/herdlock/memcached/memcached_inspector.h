#pragma once

#include "herdlock/memcached/lookups.h"
#include "herdlock/memcached/placement.h"

namespace herdlock::memcached {

class MemcachedInspector final : public Inspector {
public:
    explicit MemcachedInspector(std::shared_ptr<NodePool> pool) : m_pool(std::move(pool)) {}

    [[nodiscard]] std::vector<std::string> nodes() const override;
    [[nodiscard]] Load load() const override;

    [[nodiscard]] bool listsOneAtATime() const override { return true; }
    Result<ServerInfo> describe() override;
    Result<void> checkWritesLand() override;
    Result<void> checkRemovalsLand() override;
    Result<ScanSummary> scan(std::string_view glob, Detail detail, const KeySink& sink,
                             const std::stop_token& stop) override;
    std::vector<Lookup<KeyFacts>> facts(std::span<const std::string> keys, Detail detail) override;
    std::vector<Lookup<Head>> heads(std::span<const std::string> keys, std::size_t limit) override;
    std::vector<Lookup<Head>> headsOfLocks(std::span<const std::string> locks, std::size_t limit) override;
    Result<std::vector<std::string>> members(std::string_view key, KeyType type, std::size_t limit,
                                             const std::stop_token& stop) override;
    Result<std::shared_ptr<Pin>> pin(std::string_view key) override;
    Result<std::unique_ptr<WriteWatch>> watch(std::span<const std::string> keys) override;
    Result<bool> addCollection(std::string_view key, KeyType type, std::span<const std::string> members,
                               Ttl ttl) override;
    Result<void> listen(std::span<const std::string> globs, const ChangeSink& sink,
                        const std::stop_token& stop) override;
    Result<void> follow(const KeyEventSink& sink, const std::stop_token& stop) override;
    Result<std::vector<std::size_t>> subscribers(std::span<const std::string> channels) override;
    Result<void> wake(const WakeUp& wakeUp) override;

private:
    /// Each asks the servers, unless it has done so lately.
    std::optional<Misplacement> unnamedNodes();
    std::optional<Misplacement> misplacement();
    Search search(Search usual);
    /// Remembers the outcome, which spares the next writes a listing. A bad one stands until it is disproved.
    std::optional<Misplacement> judge(const PlacementSample& sample, bool isWhole);
    [[nodiscard]] bool checksPlacement() const { return m_pool->size() > 1 && m_pool->url.checksPlacement; }

    std::shared_ptr<NodePool> m_pool;
    std::mutex m_mutex;
    std::optional<Misplacement> m_misplacement;
    Instant m_judgedUntil;
    std::optional<Misplacement> m_unnamedNodes;
    Instant m_discoveredUntil;
};

} // namespace herdlock::memcached
