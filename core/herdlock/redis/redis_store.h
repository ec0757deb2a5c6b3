#pragma once

#include "herdlock/redis/subscriber.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

class RedisStore final : public Store {
public:
    explicit RedisStore(std::shared_ptr<Server> server) : m_server(std::move(server)) {}

    [[nodiscard]] Capabilities capabilities() const override {
        return {.shortestLease = 1ms, .peekIsCheaper = true};
    }
    [[nodiscard]] Result<void> checkKey(std::string_view /*key*/) const override { return {}; }

    Result<std::optional<Entry>> read(std::string_view key) override;
    Result<std::optional<Value>> peek(std::string_view key) override;
    Result<void> set(std::string_view key, const Write& write) override;
    Result<bool> add(std::string_view key, const Write& write) override;
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override;
    Result<bool> removeIf(std::string_view key, const Revision& expected) override;
    Result<bool> remove(std::string_view key) override;
    Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                            const Write& write) override;
    void announce(std::string_view lock) override;
    std::unique_ptr<Listener> listen(std::string_view lock) override {
        return m_subscriber.listen(channelOf(lock));
    }

private:
    [[nodiscard]] std::string channelOf(std::string_view lock) const {
        return channelOfLock(m_server->fullName(lock));
    }
    /// Whether the script did its work. Nothing where it is forbidden, or its keys are apart.
    std::optional<Result<bool>> runScript(std::string_view name, Command eval);
    template <class Use>
    auto writeTo(std::string_view name, Use use, Call call = Call::Optional);
    Result<bool> swapIf(std::string_view key, const Revision& expected, const std::optional<Write>& write);

    std::shared_ptr<Server> m_server;
    std::atomic<bool> m_scriptsForbidden = false;
    Subscriber m_subscriber{*m_server};
};

} // namespace herdlock::redis
