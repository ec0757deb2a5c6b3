#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

class RedisInspector final : public Inspector {
public:
    explicit RedisInspector(std::shared_ptr<Server> server) : m_server(std::move(server)) {}

    [[nodiscard]] std::vector<std::string> nodes() const override;
    [[nodiscard]] Load load() const override;
    void closeIdleConnections() override;

    Result<ServerInfo> describe() override;
    Result<void> checkWritesLand() override;
    Result<void> checkRemovalsLand() override { return checkWritesLand(); }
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
    /// What is asked around the read of a value.
    struct Care {
        bool asksIdleTime = false;
        bool sparesIdleTime = false;
    };

    std::vector<Lookup<Head>> readHeads(std::span<const std::string> keys, std::size_t limit, Care care);

    /// Pipelines the commands that `ask` queues for each key, and hands `read` each key's replies and node.
    template <class T, class Ask, class Read>
    std::vector<Lookup<T>> forEach(std::span<const std::string> keys, Ask ask, Read read);

    std::shared_ptr<Server> m_server;
    // What has been refused is not asked again, which would fill the ACL log and the statistics of errors.
    std::atomic<bool> m_refusesIdleTime = false;
    std::atomic<bool> m_refusesNoTouch = false;
    std::atomic<bool> m_refusesSubscribers = false;
};

} // namespace herdlock::redis
