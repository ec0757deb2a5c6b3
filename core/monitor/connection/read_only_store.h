#pragma once

#include "base/text/display.h"

#include <memory>

namespace herdlock::ops {

/// The store of a read-only profile: whatever code asks, no write reaches the server.
class ReadOnlyStore final : public Store {
public:
    explicit ReadOnlyStore(std::shared_ptr<Store> store) : m_store(std::move(store)) {}

    static tl::unexpected<Error> refusal() {
        return failure(ErrorCode::ReadOnly,
                       QObject::tr("This connection is read-only, so nothing was changed."));
    }

    [[nodiscard]] Capabilities capabilities() const override { return m_store->capabilities(); }
    [[nodiscard]] Result<void> checkKey(std::string_view key) const override { return m_store->checkKey(key); }
    Result<std::optional<Entry>> read(std::string_view key) override { return m_store->read(key); }

    Result<void> set(std::string_view, const Write&) override { return refusal(); }
    Result<bool> add(std::string_view, const Write&) override { return refusal(); }
    Result<bool> replaceIf(std::string_view, const Revision&, const Write&) override { return refusal(); }
    Result<bool> removeIf(std::string_view, const Revision&) override { return refusal(); }
    Result<bool> remove(std::string_view) override { return refusal(); }
    Result<OneStep> publish(std::string_view, std::string_view, std::string_view, const Write&) override {
        return refusal();
    }

private:
    std::shared_ptr<Store> m_store;
};

} // namespace herdlock::ops
