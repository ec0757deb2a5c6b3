#pragma once

#include "herdlock/net/own_traffic.h"
#include "herdlock/net/socket.h"
#include "herdlock/store/inspector.h"

#include <map>

namespace herdlock::memcached {

bool isErrorLine(std::string_view line);
/// False if it has a space or a control character, as only the binary protocol and the meta commands allow.
bool fitsTextProtocol(std::string_view key);
/// As a meta command takes it: if need be in base64, with the flag that says so.
std::string metaKey(std::string_view key);

/// The figures of one `stats` command.
class Stats {
public:
    void add(std::string_view name, std::string_view value) { m_values.emplace(name, value); }
    [[nodiscard]] bool isEmpty() const { return m_values.empty(); }
    /// Empty if the server did not give it.
    [[nodiscard]] std::string_view text(std::string_view name) const;
    [[nodiscard]] std::optional<std::int64_t> number(std::string_view name) const;

private:
    std::map<std::string, std::string, std::less<>> m_values;
};

/// A text connection for what libmemcached lacks: TTLs and listing. Keys must have been checked.
class MetaConnection {
public:
    MetaConnection(Socket socket, OwnTraffic& ownTraffic)
        : m_socket(std::move(socket)), m_ownTraffic(ownTraffic) {}

    Socket& socket() { return m_socket; }
    OwnTraffic& ownTraffic() { return m_ownTraffic; }

    /// Each command ends in CRLF.
    Result<void> send(std::string_view commands);
    /// Waits for more to arrive.
    Result<void> fill();
    /// Valid until the next call.
    Result<std::string_view> nextLine();
    /// Reads the reply to an `mg`. If the value is longer than `limit`, the rest is skipped: if that is much,
    /// by closing the connection.
    Lookup<Head> nextItem(std::size_t limit);
    /// The same by `gets`, which tells no TTL.
    Lookup<Head> getClassic(const std::string& key, std::size_t limit);
    /// Empty for a group that the server does not have.
    Result<Stats> stats(std::string_view group = {});

    [[nodiscard]] bool hasSpoken() const { return !m_input.empty(); }
    /// Whether nextLine() would return without waiting.
    [[nodiscard]] bool hasLine() const { return m_input.find('\n', m_position) != std::string::npos; }

    /// Closes the connection over a line that was not expected.
    tl::unexpected<Error> reject(std::string_view line);

private:
    Lookup<Head> withValue(Head head, std::size_t limit);

    Socket m_socket;
    OwnTraffic& m_ownTraffic;
    std::string m_input;
    std::size_t m_position = 0;
};

} // namespace herdlock::memcached
