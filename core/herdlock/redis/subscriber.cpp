#include "herdlock/redis/subscriber.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>

namespace herdlock::redis {
namespace {

/// Channels are dropped in batches this far apart, not by each waiter on its way back to its caller.
constexpr Millis linger = 2s;

} // namespace

class Subscriber::ChannelListener final : public Listener {
public:
    /// With the subscriber's mutex held.
    ChannelListener(std::mutex& mutex, Channel& channel)
        : m_mutex(mutex), m_channel(channel), m_firstRing(channel.ring.get_token()) {
        ++channel.listeners;
    }
    ChannelListener(const ChannelListener&) = delete;
    ChannelListener& operator=(const ChannelListener&) = delete;

    ~ChannelListener() override {
        const std::scoped_lock lock(m_mutex);
        --m_channel.listeners;
    }

    Alarm arm() override {
        const std::scoped_lock lock(m_mutex);
        // The server may have refused already, and then nothing would ring until the next try.
        const auto first = std::exchange(m_firstRing, std::nullopt);
        return {first && !m_channel.live ? *first : m_channel.ring.get_token(), m_channel.live};
    }

private:
    std::mutex& m_mutex;
    Channel& m_channel;
    std::optional<std::stop_token> m_firstRing;
};

std::unique_ptr<Listener> Subscriber::listen(const std::string& channel) {
    const std::scoped_lock lock(m_mutex);
    if (!m_wakeUp.isOpen()) {
        m_wakeUp = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    }
    if (!m_wakeUp.isOpen() || Instant::clock::now() < m_nextTry) {
        return nullptr;
    }
    if (!m_thread.joinable()) {
        m_thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }
    const auto [entry, isNew] = m_channels.try_emplace(channel);
    if (isNew) {
        m_new.push_back(channel);
        wake();
    }
    return std::make_unique<ChannelListener>(m_mutex, entry->second);
}

void Subscriber::run(const std::stop_token& stop) {
    const std::stop_callback onStop(stop, [this] { wake(); });
    while (!stop.stop_requested()) {
        std::unique_lock lock(m_mutex);
        const auto untilTry = std::chrono::ceil<Millis>(m_nextTry - Instant::clock::now());
        const Millis pause = m_channels.empty() ? 1h : untilTry;
        lock.unlock();
        if (pause > 0ms) {
            sleep(nullptr, pause);
        } else if (const auto served = serve(stop); !served) {
            startOver(served.error().code == ErrorCode::Unreachable ? 1s : 60s);
        }
    }
}

Result<void> Subscriber::serve(const std::stop_token& stop) {
    // Any node will do, and after a failure the next is tried. The layout also tells of a proxy.
    const auto opened = m_server.router.layout().and_then([this](const Router::SharedLayout& layout) {
        const auto primaries = layout->primaries();
        return primaries[m_tries++ % primaries.size()]->connect();
    });
    if (!opened) {
        return failure(opened);
    }
    Connection& connection = **opened;
    Result<void> going;
    for (Instant nextSweep = Instant::clock::now() + linger; going && !stop.stop_requested();) {
        subscribeToNew(connection);
        if (const Instant now = Instant::clock::now(); now >= nextSweep) {
            nextSweep = now + linger;
            if (!unsubscribeFromIdle(connection)) {
                break;
            }
        }
        connection.socket().setDeadline(m_server.nextDeadline());
        going = connection.send();
        if (going && sleep(&connection.socket(), linger)) {
            going = takeMessages(connection);
        }
    }
    return going;
}

void Subscriber::subscribeToNew(Connection& connection) {
    const std::scoped_lock lock(m_mutex);
    for (const std::string& channel : std::exchange(m_new, {})) {
        connection.queue({"SUBSCRIBE", channel});
    }
}

bool Subscriber::unsubscribeFromIdle(Connection& connection) {
    const std::scoped_lock lock(m_mutex);
    if (std::ranges::all_of(m_channels, [](const auto& entry) { return entry.second.listeners == 0; })) {
        m_channels.clear();
        m_new.clear();
        return false;
    }
    // One that is not confirmed yet stays, or its confirmation could be taken for a later request's.
    std::erase_if(m_channels, [&](const auto& entry) {
        const bool idle = entry.second.live && entry.second.listeners == 0;
        if (idle) {
            connection.queue({"UNSUBSCRIBE", entry.first});
        }
        return idle;
    });
    return true;
}

Result<void> Subscriber::takeMessages(Connection& connection) {
    connection.socket().setDeadline(m_server.nextDeadline());
    return connection.receivePushed().map([this](const std::vector<Reply>& messages) {
        for (const Reply& message : messages) {
            const std::string_view kind = message[0].text();
            std::unique_lock lock(m_mutex);
            const auto found = m_channels.find(std::string(message[1].text()));
            if (found != m_channels.end() && kind != "unsubscribe") {
                found->second.live |= kind == "subscribe";
                const std::stop_source ring = std::exchange(found->second.ring, {});
                lock.unlock();
                ring.request_stop();
            }
        }
    });
}

void Subscriber::startOver(Millis pause) {
    const std::scoped_lock lock(m_mutex);
    m_nextTry = Instant::clock::now() + pause;
    m_new.clear();
    std::erase_if(m_channels, [](const auto& entry) { return entry.second.listeners == 0; });
    for (auto& [name, channel] : m_channels) {
        m_new.push_back(name);
        channel.live = false;
        std::exchange(channel.ring, {}).request_stop();
    }
}

void Subscriber::wake() const {
    eventfd_write(m_wakeUp.get(), 1);
}

bool Subscriber::sleep(const Socket* socket, Millis longest) const {
    std::array watched{
        pollfd{.fd = m_wakeUp.get(), .events = POLLIN, .revents = 0},
        pollfd{.fd = socket == nullptr ? -1 : socket->descriptor(), .events = POLLIN, .revents = 0}};
    poll(watched.data(), watched.size(), static_cast<int>(longest.count()));
    if (eventfd_t count = 0; watched[0].revents != 0) {
        eventfd_read(m_wakeUp.get(), &count);
    }
    return watched[1].revents != 0;
}

} // namespace herdlock::redis
