#pragma once

#include "herdlock/memcached/node_pool.h"

namespace herdlock::memcached {

class MemcachedInspector final : public Inspector {
public:
    explicit MemcachedInspector(std::shared_ptr<NodePool> pool) : m_pool(std::move(pool)) {}

    [[nodiscard]] std::vector<std::string> nodes() const override;
    [[nodiscard]] std::uint64_t commandsSent() const override;

    Result<ServerInfo> describe() override;
    Result<ScanSummary> scan(std::string_view glob, Detail detail, const KeySink& sink,
                             const std::stop_token& stop) override;
    std::vector<Lookup<KeyFacts>> facts(std::span<const std::string> keys, Detail detail) override;
    std::vector<Lookup<Head>> heads(std::span<const std::string> keys, std::size_t limit) override;
    Result<std::shared_ptr<Pin>> pin(std::string_view key) override;
    Result<void> listen(std::span<const std::string> globs, const ChangeSink& sink,
                        const std::stop_token& stop) override;
    Result<void> wake(const WakeUp& wakeUp) override;

private:
    /// Pipelines `verb key options` to each key's node, and has `read` take each reply.
    template <class T, class Read>
    std::vector<Lookup<T>> forEach(std::span<const std::string> keys, const std::string& verb,
                                   const std::string& options, Read read);

    std::shared_ptr<NodePool> m_pool;
};

} // namespace herdlock::memcached
