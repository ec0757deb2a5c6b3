#pragma once

#include "ops/conventions/lock_names.h"
#include "ops/keys/value_sample.h"

#include <unordered_set>

namespace herdlock::ops {

/// What the cached keys that are named like some key show of how the application stores it.
struct FamilySample {
    std::optional<ValueSample> value{}; ///< One in the format that most of them have.
    std::optional<Millis> usualTtl{};
    bool neverExpires = false;
    std::optional<Error> problem{}; ///< Why they could not all be looked for.
};

/// Samples the families of many keys with one listing. A key's family is the cached keys of its recipe whose
/// names differ from its own only in ids; failing those, all of its recipe; failing those, distant ones that
/// start with the same word and have as many parts.
class FamilySampler {
public:
    /// `kept` keys get their TTL from Herdlock again and again, so a short one says nothing of the application.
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
    enum Level : std::size_t { SameShape, SameRecipe, Distant };
    /// By level. Empty where a key can have no such family.
    using GroupNames = std::array<std::string, 3>;

    struct Group {
        [[nodiscard]] bool isFull() const;

        Level level;
        std::vector<std::string> keys{};
        std::size_t wantedKeys = 0; ///< These come first.
        bool needsListing = false;
        std::shared_ptr<FamilySample> sample{};
    };

    [[nodiscard]] GroupNames groupsOf(std::string_view key) const;
    void narrowStart(std::string_view key, const GroupNames& groups);
    /// False once there is no need of more keys.
    bool take(std::string_view key);
    [[nodiscard]] bool lacksKeys() const;
    static void readValues(Inspector& inspector, Group& group);
    void readTtls(Inspector& inspector, Group& group) const;

    LockNames m_names;
    std::unordered_set<std::string> m_kept;
    std::map<std::string, Group, std::less<>> m_groups;
    std::array<std::size_t, 3> m_groupsOnLevel{};
    std::optional<std::string> m_start; ///< Of every key in any group.
    std::shared_ptr<const FamilySample> m_none;
};

} // namespace herdlock::ops
