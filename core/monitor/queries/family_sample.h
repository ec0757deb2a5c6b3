#pragma once

#include "catalog/conventions/lock_names.h"
#include "catalog/keys/usual_ttl.h"
#include "catalog/keys/value_sample.h"

#include <unordered_set>

namespace herdlock::ops {

/// What the cached keys that are named like some key show of how the application stores it.
struct FamilySample {
    std::optional<ValueSample> value{}; ///< One in the format that most of them have.
    UsualTtl ttl{};
    std::optional<Error> problem{}; ///< Why they could not all be looked for.
};

/// Samples the families of many keys with one listing at most. A key's family is the cached keys of its recipe
/// whose names differ from its own only in ids; failing those, all of its recipe; failing those, distant ones
/// that start with the same word and have as many parts.
class FamilySampler {
public:
    /// Of each level.
    static constexpr std::size_t mostFamilies = 5000;

    /// `kept` are the keys that are kept warm.
    FamilySampler(LockNames names, std::span<const std::string> kept = {});

    /// A key that `isCached` is a sample of its own family. Others are listed only if some key `needsListing`.
    void want(const std::string& key, bool isCached, bool needsListing);
    /// After the last want(): a cached key that may be of use, which helps where keys cannot be listed.
    void offer(std::string_view key) { take(key); }
    /// A listing that fails is a problem of the samples that it leaves empty.
    void read(Inspector& inspector, const std::stop_token& stop);
    /// After read(), for a key that was wanted. Null if there were too many families.
    [[nodiscard]] std::shared_ptr<const FamilySample> of(std::string_view key) const;

private:
    /// A name without ids is a family of its own, by which its format is known after it has expired.
    enum Level : std::size_t { SameShape, SameRecipe, SameKey, Distant };
    /// By level. Empty where a key can have no such family.
    using GroupNames = std::array<std::string, 4>;

    struct Group {
        [[nodiscard]] bool isFull() const;
        [[nodiscard]] bool lacksKeys() const;

        Level level;
        std::string example; ///< A key that was wanted.
        std::vector<std::string> keys{};
        std::size_t wantedKeys = 0; ///< These come first.
        bool needsListing = false;  ///< It is the closest family of a key that needs one.
        std::shared_ptr<FamilySample> sample{};
    };

    [[nodiscard]] GroupNames groupsOf(std::string_view key) const;
    void narrowStart(std::string_view key, const GroupNames& groups);
    /// False once there is no need of more keys.
    bool take(std::string_view key);
    [[nodiscard]] bool lacksKeys() const;
    void tryNeighbours(Inspector& inspector, const std::stop_token& stop);
    static void readValues(Inspector& inspector, Group& group);
    void readTtls(Inspector& inspector, Group& group) const;

    LockNames m_names;
    std::unordered_set<std::string> m_kept;
    std::map<std::string, Group, std::less<>> m_groups;
    std::array<std::size_t, 4> m_groupsOnLevel{};
    std::optional<std::string> m_start; ///< Of every key in any group.
    std::shared_ptr<const FamilySample> m_none;
};

} // namespace herdlock::ops
