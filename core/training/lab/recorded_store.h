#pragma once

#include "training/lab/recording.h"
#include "training/lab/relay_store.h"

namespace herdlock::ops::lab {

/// The name of a lane's key of this number.
std::string keyNumbered(int number);

/// Notes in a recording what one client asks of the cache, and how the cache answers.
class RecordedStore final : public RelayStore {
public:
    RecordedStore(std::shared_ptr<Store> cache, Recording& recording, std::size_t client)
        : RelayStore(std::move(cache)), m_recording(recording), m_client(client) {}

    Result<std::optional<Entry>> read(std::string_view key) override;
    Result<void> set(std::string_view key, const Write& write) override;
    Result<bool> add(std::string_view key, const Write& write) override;
    Result<bool> replaceIf(std::string_view key, const Revision& expected, const Write& write) override;
    Result<bool> removeIf(std::string_view key, const Revision& expected) override;
    Result<bool> remove(std::string_view key) override;
    Result<OneStep> publish(std::string_view lock, std::string_view token, std::string_view key,
                            const Write& write) override;
    std::unique_ptr<Listener> listen(std::string_view lock) override;

private:
    void note(std::string_view name, Step::Kind kind, Ttl lasts = {});

    Recording& m_recording;
    std::size_t m_client;
};

} // namespace herdlock::ops::lab
