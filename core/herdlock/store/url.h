#pragma once

#include "herdlock/store/duration.h"
#include "herdlock/store/error.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace herdlock {

struct Endpoint {
    std::string host{};     ///< Spelled as the application spells it: ketama hashes the spelling.
    std::uint16_t port = 0; ///< 0 when `host` is the path of a Unix socket.
    std::uint32_t weight = 1;

    [[nodiscard]] std::string name() const;
    bool operator==(const Endpoint&) const = default;
};

/// A node that cannot be reached by the name that the application uses, because of NAT or an SSH forward.
struct AddressMapping {
    bool operator==(const AddressMapping&) const = default;

    Endpoint node{};
    Endpoint via{};
};

/// The SSH server through which the nodes are reached. What is left out comes from the user's SSH
/// configuration.
struct Bastion {
    /// "ops@gate:2222"
    [[nodiscard]] std::string text() const;
    bool operator==(const Bastion&) const = default;

    std::string user{};
    std::string host{};
    std::optional<std::uint16_t> port{};
};

/// The files are PEM. Without `authority`, the system's are trusted.
struct TlsOptions {
    bool operator==(const TlsOptions&) const = default;

    std::string authority{};
    std::string certificate{};
    std::string key{}; ///< The certificate's own file, if empty.
    bool verifies = true;
    std::string serverName{}; ///< In the certificates of all nodes, if not each one's own.
};

/// Sentinels have users and passwords of their own.
struct SentinelOptions {
    bool operator==(const SentinelOptions&) const = default;

    std::string group{}; ///< Unless this is empty, the URL's hosts are Sentinels.
    std::string user{};
    std::string password{};
};

enum class ServerKind { Redis, Memcached };

/// The ways in which PHP's memcached extension spreads keys over a pool.
enum class Distribution { Modula, Consistent, Ketama };

/// As a URL spells it.
std::string_view nameOf(Distribution distribution);

struct Url {
    static constexpr Millis defaultTimeout = 2s;

    ServerKind kind = ServerKind::Redis;
    std::vector<Endpoint> endpoints{};
    std::string user{};
    std::string password{};
    std::uint32_t database = 0;
    std::string prefix{};
    Distribution distribution = Distribution::Modula;
    Millis timeout = defaultTimeout;
    std::optional<TlsOptions> tls{};
    std::vector<AddressMapping> addressMap{};
    SentinelOptions sentinel{};
    /// Otherwise an operator's view covers every database, and all else uses database 0.
    bool namesDatabase = false;
    bool checksPlacement = true; ///< Of a pool's keys, before an operator's write.
    std::optional<Bastion> ssh{};

    static Result<Url> parse(std::string_view text);

    /// Leaves the passwords out, so it is safe to show and to store.
    [[nodiscard]] std::string text() const;
    /// Where to dial a node. Keys are placed, and certificates checked, by its own name all the same.
    [[nodiscard]] Endpoint addressOf(const Endpoint& node) const;
    [[nodiscard]] bool coversEveryDatabase() const {
        return kind == ServerKind::Redis && !namesDatabase && database == 0;
    }
    /// The same, but naming this database.
    [[nodiscard]] Url inDatabase(std::uint32_t number) const;
    [[nodiscard]] bool hasSentinels() const { return !sentinel.group.empty(); }
    [[nodiscard]] bool hasWeights() const;
    /// What is allowed but probably not meant.
    [[nodiscard]] std::vector<std::string> warnings() const;
    bool operator==(const Url&) const = default;
};

} // namespace herdlock
