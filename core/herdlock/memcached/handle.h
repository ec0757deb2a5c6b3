#pragma once

#include <libmemcached/memcached.h>

#include <memory>

namespace herdlock::memcached {

struct FreeHandle {
    void operator()(memcached_st* client) const { memcached_free(client); }
};
using Handle = std::unique_ptr<memcached_st, FreeHandle>;

inline Handle newHandle() {
    Handle client(memcached_create(nullptr));
    if (!client) {
        throw std::bad_alloc();
    }
    return client;
}

} // namespace herdlock::memcached
