#pragma once

#include "catalog/keys/key_table.h"

namespace herdlock::ops {

inline constexpr RowId mostKeys = KeyTableBuilder::mostKeys;

struct KeyScan {
    std::string glob = "*";
    Detail detail = Detail::Full;
    RowId limit = mostKeys;
    std::function<bool(const KeyRow&)> admits{}; ///< If given, other keys are left out.
    /// Given the keys so far: soon after the start, then at growing intervals. Must not block.
    std::function<void(KeyTable)> progress{};
    std::optional<Millis> progressEvery{}; ///< In place of growing intervals.
};

struct KeyListing {
    KeyTable table;
    ScanSummary summary;
};

Result<KeyListing> listKeys(Inspector& inspector, const Clock& clock, const KeyScan& scan,
                            const std::stop_token& stop);

/// Why the server, or one of its nodes, could not be listed.
std::optional<Error> gapIn(const Result<ScanSummary>& summary);

/// What is worth saying of a listing of keys, though it leaves none out.
std::vector<Error> notesOn(const ScanSummary& summary);

/// A glob as people type it, where `\xNN` is that byte and a backslash escapes only `*?[]\`, in the form
/// that servers read.
std::string typedGlob(std::string_view text);

} // namespace herdlock::ops
