#include "herdlock/guard/lease.h"

#include "herdlock/guard/holder.h"

namespace herdlock {

Lease::Lease(std::unique_ptr<Holder> holder) : m_holder(std::move(holder)) {}
Lease::Lease(Lease&& other) noexcept = default;
Lease& Lease::operator=(Lease&& other) noexcept = default;
Lease::~Lease() = default;

std::stop_token Lease::stopToken() const {
    return m_holder->stopToken();
}

Result<Published> Lease::publish(const Value& value) {
    return m_holder->publish(value);
}

void Lease::fail() {
    m_holder->fail(nullptr);
}

} // namespace herdlock
