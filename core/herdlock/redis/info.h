#pragma once

#include "herdlock/redis/reply.h"
#include "herdlock/store/node_stats.h"

namespace herdlock::redis {

/// A reply to INFO. A field that the server does not give reads as empty.
class Info {
public:
    explicit Info(Reply reply);

    [[nodiscard]] std::string_view text(std::string_view name) const;
    [[nodiscard]] std::optional<std::uint64_t> number(std::string_view name) const;
    /// 0 if it is not given.
    [[nodiscard]] std::int64_t counter(std::string_view name) const;

    [[nodiscard]] bool hasSection(std::string_view title) const {
        return m_reply.text().find(std::string("# ").append(title)) != std::string_view::npos;
    }

    [[nodiscard]] std::string product() const;
    [[nodiscard]] bool isReplica() const { return text("role") == "slave" || text("role") == "replica"; }
    [[nodiscard]] Evicts evicts() const;
    /// The `keys` or `expires` of each database that is not empty.
    [[nodiscard]] std::map<std::uint32_t, std::uint64_t> byDatabase(std::string_view name) const;
    /// Of `INFO commandstats`.
    [[nodiscard]] std::int64_t callsOf(std::initializer_list<std::string_view> commands) const;
    [[nodiscard]] std::optional<Persistence> persistence() const;
    [[nodiscard]] std::optional<PrimaryLink> primaryLink() const;
    [[nodiscard]] std::vector<Replica> replicas() const;

private:
    Reply m_reply;
    std::map<std::string_view, std::string_view> m_fields;
};

} // namespace herdlock::redis
