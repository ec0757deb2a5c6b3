#pragma once

#include "herdlock/store/key_stream.h"
#include "herdlock/store/node_stats.h"
#include "herdlock/store/store.h"
#include "herdlock/store/url.h"

#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

namespace herdlock {

enum class KeyType : std::uint8_t { Unknown, String, Hash, List, Set, SortedSet, Stream, Other };

/// As Redis spells it; empty for Unknown.
std::string_view nameOf(KeyType type);
KeyType keyTypeNamed(std::string_view name);

constexpr bool isCollection(KeyType type) {
    return type != KeyType::Unknown && type != KeyType::String;
}

/// A member of a hash or a sorted set is a name with its value or score.
constexpr std::size_t textsPerMember(KeyType type) {
    return type == KeyType::Hash || type == KeyType::SortedSet ? 2 : 1;
}

/// What can be learnt about a key without reading its value.
struct KeyFacts {
    KeyType type = KeyType::Unknown;
    Ttl ttl{};
    std::optional<std::uint64_t> size{}; ///< Memory on the server, its overhead included.
    std::uint16_t node = 0;              ///< Index into Inspector::nodes().
    bool hidesTtl = false;               ///< The server cannot tell, so `ttl` says nothing.
};

/// The start of a value.
struct Head {
    KeyFacts facts{};
    Value value{};            ///< For a collection, its first members, one to a line.
    std::uint64_t length = 0; ///< Of the whole value: bytes, or members of a collection.
    bool whole = true;
    bool hidesLength = false; ///< Redis refused STRLEN, so `length` is only that of `value`.
    /// Tells this write from another of the same bytes: a CAS, or an absolute expiry.
    std::optional<std::uint64_t> stamp{};
    /// Those of a collection that were read, byte for byte if it is `whole`. In a hash or a sorted set, each
    /// name is followed by its value or score.
    std::vector<std::string> members{};
    /// A Store may put it on another node than it was found on, or would refuse its name.
    bool isOutOfStoresReach = false;
    /// Of a lock, before this read: since anybody used it. It has been there for at least that long.
    std::optional<std::chrono::seconds> idle{};
};

/// The answer for one key of several: its node failed, it is absent, or here it is.
template <class T>
using Lookup = Result<std::optional<T>>;

/// Null unless the key is present.
template <class T>
T* presentIn(Lookup<T>& lookup) {
    if (!lookup) {
        return nullptr;
    }
    auto& found = *lookup;
    return found ? &*found : nullptr;
}

enum class Detail {
    Name,   ///< The facts may be empty.
    Expiry, ///< The TTL and the node are filled in.
    Full,
};

/// A pool's keys are on other nodes than they are looked for on.
struct Misplacement {
    Error cause;
    std::optional<Url> fitting{}; ///< Under which they are in place.
    bool lacksNodes = false;      ///< The pool has more than the URL names, so a listing is partial.
};

struct ScanSummary {
    std::optional<std::uint64_t> keysSwept{};
    std::size_t nodes = 0;
    std::size_t nodesListed = 0;
    std::vector<Error> gaps{};  ///< The listing is partial unless this is empty.
    std::vector<Error> notes{}; ///< Facts that are missing from it.
    std::optional<Misplacement> misplacement{};
    bool endedEarly = false; ///< The sink asked to stop.
};

/// Returns false to end the scan. It must not block: a slow reader stalls a memcached thread.
using KeySink = std::function<bool(std::string_view key, const KeyFacts& facts)>;

/// Something that the server says has happened to a key.
struct KeyChange {
    enum class Kind { Written, Removed, Expired, Evicted };

    Kind kind;
    std::string key;
};

/// Returns false to stop listening.
using ChangeSink = std::function<bool(std::span<const KeyChange> changes)>;

/// How another library's waiters learn that a lock has ended.
struct WakeUp {
    enum class Way {
        List,    ///< `name` is a key, which holds the message alone for a second.
        Channel, ///< `name` is a channel, which takes no prefix.
    };

    Way way;
    std::string name;
    std::string message;
};

/// The Redis channel on which the waiters of one of Herdlock's locks listen. `lock` is with its prefix.
inline std::string channelOfLock(std::string_view lock) {
    return std::string("herdlock:").append(lock);
}

/// A grip on a key exactly as it was when pinned. Any later write to the key breaks it. Thread-safe.
class Pin {
public:
    virtual ~Pin() = default;

    virtual Result<bool> intact() = 0;
    /// Replaces the key, or removes it if there is no `write`, provided that the pin is intact. Uses it up.
    virtual Result<bool> swap(const std::optional<Write>& write) = 0;
};

/// Notices a write to any of several keys, but not to which. Use it from one thread at a time.
class WriteWatch {
public:
    virtual ~WriteWatch() = default;

    /// True if none has been written. Fails if that can no longer be told. Call it once.
    virtual Result<bool> end() = 0;
};

/// An operator's view of a cache. Thread-safe; keys are without the connection's prefix.
class Inspector {
public:
    virtual ~Inspector() = default;

    /// All that were ever met. One keeps its index, but a cluster may add more.
    [[nodiscard]] virtual std::vector<std::string> nodes() const = 0;
    /// Of its store too.
    [[nodiscard]] virtual Load load() const = 0;
    /// A node lists its keys to one scan at a time, and the others wait.
    [[nodiscard]] virtual bool listsOneAtATime() const { return false; }

    /// Gives the server back the connections that are not in use.
    virtual void closeIdleConnections() {}

    /// Fails only if no node answers.
    virtual Result<ServerInfo> describe() = 0;
    /// Fails if there is a sign that the application would not see what is written over this connection.
    virtual Result<void> checkWritesLand() = 0;
    /// The same for removing a key through a Pin, which finds it on whichever node it is.
    virtual Result<void> checkRemovalsLand() = 0;
    /// May repeat a key. Fails only if no node can be listed.
    virtual Result<ScanSummary> scan(std::string_view glob, Detail detail, const KeySink& sink,
                                     const std::stop_token& stop) = 0;
    /// Leaves the keys' place in the eviction order alone.
    virtual std::vector<Lookup<KeyFacts>> facts(std::span<const std::string> keys, Detail detail) = 0;
    /// Reads at most `limit` bytes of each value.
    virtual std::vector<Lookup<Head>> heads(std::span<const std::string> keys, std::size_t limit) = 0;
    /// The same, but in a pool also from the nodes where a client that hashes otherwise may have put a lock.
    /// It gives their idle times, and leaves those alone where the server can.
    virtual std::vector<Lookup<Head>> headsOfLocks(std::span<const std::string> locks, std::size_t limit) = 0;
    /// All members of a collection, as in a Head. They are read in pages, so a change meanwhile may show in
    /// part. Fails with TooBig once they take more than `limit` bytes.
    virtual Result<std::vector<std::string>> members(std::string_view key, KeyType type, std::size_t limit,
                                                     const std::stop_token& stop) = 0;
    virtual Result<std::shared_ptr<Pin>> pin(std::string_view key) = 0;
    /// For keys of one node that have no stamp. It keeps one connection, however many they are.
    virtual Result<std::unique_ptr<WriteWatch>> watch(std::span<const std::string> keys) = 0;
    /// Writes a hash or a sorted set, only if the key is absent. `members` are as in a Head.
    virtual Result<bool> addCollection(std::string_view key, KeyType type, std::span<const std::string> members,
                                       Ttl ttl) = 0;
    /// Blocks, and passes on the changes to keys that match, if the server is set to tell of them. Once they
    /// are known to come, `sink` is also called several times a second with none.
    virtual Result<void> listen(std::span<const std::string> globs, const ChangeSink& sink,
                                const std::stop_token& stop) = 0;
    /// Blocks, and passes on the live traffic of every node. Fails with Forbidden or Unsupported where the
    /// server tells of none.
    virtual Result<void> follow(const KeyEventSink& sink, const std::stop_token& stop) = 0;
    /// How many connections listen to each channel, on all nodes together.
    virtual Result<std::vector<std::size_t>> subscribers(std::span<const std::string> channels) = 0;
    virtual Result<void> wake(const WakeUp& wakeUp) = 0;

    Lookup<Head> head(const std::string& key, std::size_t limit) { return heads({&key, 1}, limit).front(); }
};

} // namespace herdlock
