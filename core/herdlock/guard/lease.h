#pragma once

#include "herdlock/store/error.h"
#include "herdlock/store/value.h"

#include <memory>
#include <stop_token>

namespace herdlock {

class Holder;

enum class Published {
    Stored,
    Fenced, ///< The lease had been lost or the key invalidated, so the value is not in the cache.
};

/// The right to generate one key. It is renewed in the background until it ends: by publish(), by fail(),
/// or by its destruction, which lets the next caller take over. Use it from one thread at a time.
class Lease {
public:
    Lease(Lease&& other) noexcept;
    Lease& operator=(Lease&& other) noexcept;
    ~Lease();

    /// Fires when the lease is lost, or the longest generation time is over.
    [[nodiscard]] std::stop_token stopToken() const;

    /// Stores the value unless the lease was lost.
    [[nodiscard]] Result<Published> publish(const Value& value);
    /// Stores nothing, and keeps the lock for the policy's back-off.
    void fail();

private:
    friend class Holder;
    explicit Lease(std::unique_ptr<Holder> holder);

    std::unique_ptr<Holder> m_holder;
};

} // namespace herdlock
