#pragma once

#include "herdlock/guard/updater.h"
#include "training/lab/arrivals.h"
#include "training/lab/host.h"
#include "training/lab/latencies.h"
#include "training/lab/origin_model.h"
#include "training/lab/recording.h"

#include <deque>

namespace herdlock::ops::lab {

/// One strategy's clients, keys and origin. Each client is a host of its own, with a guard of its own; they
/// share only the connections. Thread-safe.
class Lane {
public:
    /// Nothing is measured once `over` has fired.
    Lane(const Setup& setup, const LaneSpec& spec, std::shared_ptr<Store> cache, Clock& clock,
         std::stop_token over);

    /// Caches the keys, as if they had been filled together some time ago.
    Result<void> fill();
    /// Before any client is played.
    void begin(Instant start);
    /// Is one client, until the run is over.
    void play(std::size_t client);
    /// A kill or a stall waits for the next rebuild, if none is running.
    void make(Trouble trouble, Millis lasts);
    /// Adds a sample, and what each client is doing, to this lane's part of the frame.
    void sample(Frame& frame, LaneFrame& own);

private:
    struct ClientState {
        Arrivals arrivals;
        ClientActivity last = ClientActivity::Served;
        /// Requests that were due before this queued behind one that was no plain hit.
        Instant heldUntil{};
        bool heldByWaiting = false;
        Latency longestWait{}; ///< For a rebuild, its own or another's.
        bool gotNothing = false;
        bool hasFailed = false;

        [[nodiscard]] ClientActivity worst() const;
    };
    using Reader = std::function<Result<Fetched>(const std::string& key)>;

    [[nodiscard]] Policy policy() const;
    Reader readerOn(const std::shared_ptr<Host>& host);
    Observer observer();
    Result<Value> rebuild(Host& host, const std::stop_token& stop);
    /// With the next kill or stall, if one is waiting.
    void strike(Host& host);
    void record(std::size_t client, const Result<Fetched>& fetched, bool rebuilt);
    [[nodiscard]] ClientActivity activityOf(std::size_t client, Instant now) const;
    void noteClassicWrite(const std::string& key, const Value& value);

    const Setup& m_setup;
    const LaneSpec m_spec;
    const std::shared_ptr<Store> m_cache;
    Clock& m_clock;
    const std::stop_token m_over;
    OriginModel m_origin{m_setup, m_clock};
    Recording m_recording{m_clock, m_setup.clients, m_setup.keys};
    std::vector<std::shared_ptr<Host>> m_hosts; ///< The last is the updater's.
    Instant m_start;

    std::mutex m_mutex;
    std::vector<ClientState> m_clients;
    std::deque<Trouble> m_forNextHolders;
    std::vector<Mark> m_marks;
    Figures m_figures;
    Latencies m_latencies;
    Latency m_slowest{};
    std::map<std::string, int> m_newest;
    int m_plainHits = 0;
    int m_lateHits = 0;

    std::optional<Updater> m_updater;
};

} // namespace herdlock::ops::lab
