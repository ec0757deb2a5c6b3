#include "herdlock/memcached/metadump.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {
namespace {

class Metadump {
public:
    Metadump(MetaConnection& connection, DumpTimeouts timeouts, std::stop_token stop)
        : m_connection(connection), m_timeouts(timeouts), m_stop(std::move(stop)) {}

    Result<bool> run(const KeySink& sink) {
        auto first = start();
        if (!first) {
            return failure(first);
        }
        auto finished = list(*first, sink);
        m_connection.ownTraffic().noteExchange(m_clock->now() - m_started, m_lines);
        return finished;
    }

private:
    Result<bool> list(Result<std::string_view> line, const KeySink& sink) {
        for (; !line || *line != "END"; line = nextLine()) {
            if (!line) {
                return failure(line);
            }
            const auto key = field(*line, "key");
            if (!key) {
                return m_connection.reject(*line);
            }
            // Each field is looked for after the key, which is the longest.
            const std::string_view facts(key->end(), line->end());
            if (!sink(percentDecode(*key), factsOf(facts))) {
                m_connection.socket().close();
                return false;
            }
        }
        return true;
    }

    /// Waits for its turn, and gives the first line. A second dump beside a stalled one can freeze a server
    /// thread, so the crawler is asked whether it is free before it is asked to list.
    Result<std::string_view> start() {
        const std::string& node = m_connection.socket().peer();
        for (const Instant queued = m_clock->now(); m_clock->since(queued) < m_timeouts.queue;) {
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
                // From 1.6.43 an OK comes first, even if the answer is no.
                if (line == "OK") {
                    line = nextLine();
                }
                const bool busy = line && (line->starts_with("BUSY") || line->starts_with("ERROR locked"));
                if (line && !busy && (isErrorLine(*line) || line->starts_with("BADCLASS"))) {
                    return failure(
                        ErrorCode::Forbidden,
                        node + " does not allow listing its keys: " + quote(*line) +
                            ". That needs a memcached from 2021 or later, without -X or no_lru_crawler.");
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
        ++m_lines;
        if (!m_connection.hasLine()) {
            extendDeadline();
            m_elapsed = std::chrono::floor<std::chrono::seconds>(m_clock->since(m_started));
        }
        return m_connection.nextLine();
    }

    /// `exp` is a timestamp on the server's clock.
    [[nodiscard]] KeyFacts factsOf(std::string_view line) const {
        const std::int64_t expiry = numberField<std::int64_t>(line, "exp").value_or(-1);
        const Millis left = std::chrono::seconds(expiry - m_serverTime) - m_elapsed;
        return {.type = KeyType::String,
                .ttl = expiry < 0 ? Ttl() : std::max(left, 0ms),
                .size = numberField<std::uint64_t>(line, "size")};
    }

    void extendDeadline() { m_connection.socket().setDeadline(m_clock->now() + m_timeouts.silence); }

    tl::unexpected<Error> cancelled() {
        m_connection.socket().close();
        return failure(ErrorCode::Cancelled, "The scan was cancelled.");
    }

    MetaConnection& m_connection;
    DumpTimeouts m_timeouts;
    std::stop_token m_stop;
    std::shared_ptr<Clock> m_clock = systemClock();
    std::int64_t m_serverTime = 0;
    Instant m_started;
    Millis m_elapsed{};
    std::size_t m_lines = 0;
};

} // namespace

Result<bool> metadump(Link& link, DumpTimeouts timeouts, const KeySink& sink, const std::stop_token& stop) {
    const std::string& node = link.socket().peer();
    if (link.dialect() == Dialect::Binary) {
        return failure(ErrorCode::Forbidden,
                       node + " cannot list its keys: with SASL it speaks only the binary protocol.");
    }
    if (link.dialect() == Dialect::Proxy) {
        return failure(ErrorCode::Forbidden,
                       node +
                           " is a proxy, which cannot list keys. Connect to the servers behind it for that.");
    }
    return Metadump(link.meta(), timeouts, stop).run(sink);
}

} // namespace herdlock::memcached
