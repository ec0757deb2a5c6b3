#include "herdlock/memcached/metadump.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {
namespace {

constexpr Millis longestQueue = 20s;

class Metadump {
public:
    Metadump(MetaConnection& connection, Millis patience, std::stop_token stop)
        : m_connection(connection), m_patience(patience), m_stop(std::move(stop)) {}

    Result<bool> run(const KeySink& sink) {
        for (auto line = start(); !line || *line != "END"; line = nextLine()) {
            if (!line) {
                return failure(line);
            }
            const auto key = field(*line, "key");
            // From 1.6.43 the listing starts with OK.
            if (!key && *line != "OK") {
                return m_connection.reject(*line);
            }
            if (key && !sink(percentDecode(*key), factsOf(*line))) {
                m_connection.socket().close();
                return false;
            }
        }
        return true;
    }

private:
    /// Waits for its turn, and gives the first line. A second dump beside a stalled one can freeze a server
    /// thread, so the crawler is asked whether it is free before it is asked to list.
    Result<std::string_view> start() {
        const std::string& node = m_connection.socket().peer();
        for (const Instant queued = m_clock->now(); m_clock->since(queued) < longestQueue;) {
            extendDeadline();
            const auto stats = m_connection.stats();
            if (!stats) {
                return failure(stats);
            }
            m_serverTime = stats->number("time").value_or(0);
            m_started = m_clock->now();
            if (stats->number("lru_crawler_running") != 1) {
                // "hash" is exact under traffic; "all" misses and repeats keys.
                auto line =
                    m_connection.send("lru_crawler metadump hash\r\n").and_then([this] { return nextLine(); });
                const bool busy = line && (line->starts_with("BUSY") || line->starts_with("ERROR locked"));
                if (line && !busy && line->find("ERROR") < std::string_view("CLIENT_ERROR").size()) {
                    return failure(ErrorCode::Forbidden,
                                   node + " does not allow listing its keys: " + quote(*line) + ".");
                }
                if (!busy) {
                    return line;
                }
            }
            if (!m_clock->sleepFor(20ms, m_stop)) {
                return cancelled();
            }
        }
        return failure(ErrorCode::ServerFault, node + " is busy listing its keys for another client.");
    }

    Result<std::string_view> nextLine() {
        if (m_stop.stop_requested()) {
            return cancelled();
        }
        extendDeadline();
        return m_connection.nextLine();
    }

    /// `exp` is a timestamp on the server's clock.
    [[nodiscard]] KeyFacts factsOf(std::string_view line) const {
        const std::int64_t expiry = numberField<std::int64_t>(line, "exp").value_or(-1);
        const Millis left = std::chrono::seconds(expiry - m_serverTime) -
                            std::chrono::floor<std::chrono::seconds>(m_clock->since(m_started));
        return {.type = KeyType::String,
                .ttl = expiry < 0 ? Ttl() : std::max(left, 0ms),
                .size = numberField<std::uint64_t>(line, "size")};
    }

    void extendDeadline() { m_connection.socket().setDeadline(m_clock->now() + m_patience); }

    tl::unexpected<Error> cancelled() {
        m_connection.socket().close();
        return failure(ErrorCode::Cancelled, "The scan was cancelled.");
    }

    MetaConnection& m_connection;
    Millis m_patience;
    std::stop_token m_stop;
    std::shared_ptr<Clock> m_clock = systemClock();
    std::int64_t m_serverTime = 0;
    Instant m_started;
};

} // namespace

Result<bool> metadump(MetaConnection& connection, Millis patience, const KeySink& sink,
                      const std::stop_token& stop) {
    return Metadump(connection, patience, stop).run(sink);
}

} // namespace herdlock::memcached
