#include "monitor/locks/lock_sweep.h"

#include "catalog/conventions/lock_clues.h"

namespace herdlock::ops {
namespace {

/// Missing types or nodes are only a note to a listing of keys, but they can hide a lock.
void addGapsTo(ScanSummary& summary, bool lacksNeededTypes) {
    // Without types, a deep sweep is an ordinary one.
    if (lacksNeededTypes && !summary.notes.empty()) {
        summary.gaps.push_back(summary.notes.front());
    }
    if (summary.misplacement && summary.misplacement->lacksNodes) {
        summary.gaps.push_back(summary.misplacement->cause);
    }
}

} // namespace

LockSweep::LockSweep(const LockReader& reader, const Clock& clock)
    : m_reader(reader),
      m_clock(clock),
      m_round(static_cast<std::uint32_t>(clock.wallNow().time_since_epoch().count())) {}

LockSweep::Found LockSweep::run(Depth depth, const std::stop_token& stop, const OtherKeySink& otherKeys) {
    constexpr LockSampler::Budget namedBudget{.reads = 5000, .largestWhole = 1000, .sampleSize = 200};
    constexpr LockSampler::Budget freeBudget{.reads = 20'000, .largestWhole = 10'000, .sampleSize = 1000};
    const std::scoped_lock lock(m_mutex);
    if (m_clock.now() >= m_dismissedUntil) {
        m_dismissed = {};
        m_dismissedUntil = m_clock.now() + 10min;
    }
    const LockNames names = m_reader.names();
    Candidates candidates;
    Found found = list(names, depth, candidates, stop, otherKeys);

    LockSampler::Findings findings;
    const auto sample = [&](const KeyTableBuilder& keys, const LockSampler::Budget& budget) {
        const KeyTable table = keys.table();
        return LockSampler(m_reader, table, budget, m_round, stop).run(m_clock.now(), findings);
    };
    found.coverage.unreadNamed += sample(candidates.named, namedBudget);
    found.coverage.unreadFree += sample(candidates.free, freeBudget);
    ++m_round;
    dismiss(names, findings.data);

    std::vector<LockReport*> possible;
    std::ranges::transform(findings.possible, std::back_inserter(possible),
                           [](LockReport& each) { return &each; });
    findings.families.thinOut(possible);
    found.names = std::move(findings.locks);
    std::ranges::transform(possible, std::inserter(found.names, found.names.end()), &LockReport::name);
    found.families = std::move(findings.families);
    if (found.summary) {
        found.summary->endedEarly |= findings.isCut;
    }
    return found;
}

// Names are matched here, not by the server: no one glob covers prefixes and suffixes alike.
LockSweep::Found LockSweep::list(const LockNames& names, Depth depth, Candidates& candidates,
                                 const std::stop_token& stop, const OtherKeySink& otherKeys) const {
    constexpr RowId mostCandidates = 2'000'000;
    SweepCoverage coverage{.isDeep = depth == Depth::AlsoByValue};
    const Masks& masks = names.conventions().masks;
    bool isTyped = true;
    const auto collect = [&](std::string_view key, const KeyFacts& facts) {
        isTyped &= facts.type != KeyType::Unknown;
        const LockNames::Role role = names.roleOf(key);
        const bool isData = role == LockNames::Role::DeclaredData;
        if (role == LockNames::Role::MayBeLock) {
            candidates.named.add(KeyRow::of(key, facts, m_clock.now()));
            return candidates.named.size() < mostCandidates;
        }
        const bool hasWord = hasLockWord(key);
        // Lock-outs that expire together are no cached values, and must not be warmed.
        if (otherKeys && !hasWord && !isData) {
            otherKeys(key, facts);
        }
        if ((hasWord || (coverage.isDeep && mayBeFreeNamedLock(key, facts))) && !isData && !masks.hides(key) &&
            !std::ranges::binary_search(m_dismissed, std::hash<std::string_view>()(key))) {
            // They leave half the room to the names that conventions know.
            if (KeyTableBuilder& table = hasWord ? candidates.named : candidates.free;
                table.size() < mostCandidates / 2) {
                table.add(KeyRow::of(key, facts, m_clock.now()));
            } else {
                ++(hasWord ? coverage.unreadNamed : coverage.unreadFree);
            }
        }
        return true;
    };
    auto summary = m_reader.inspector().scan("*", coverage.isDeep ? Detail::Full : Detail::Name, collect, stop);
    if (summary) {
        addGapsTo(*summary, coverage.isDeep && !isTyped);
    }
    return {.summary = std::move(summary), .coverage = coverage};
}

// A name that a convention knows may hold data now and a lock in a moment.
void LockSweep::dismiss(const LockNames& names, const std::vector<std::string>& data) {
    for (const std::string& name : data) {
        if (!names.mayBeLock(name)) {
            m_dismissed.push_back(std::hash<std::string>()(name));
        }
    }
    std::ranges::sort(m_dismissed);
}

} // namespace herdlock::ops
