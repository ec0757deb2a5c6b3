#include "monitor/queries/key_scan.h"

#include "herdlock/store/text.h"

namespace herdlock::ops {

Result<KeyListing> listKeys(Inspector& inspector, const Clock& clock, const KeyScan& scan,
                            const std::stop_token& stop) {
    KeyTableBuilder builder;
    const Instant started = clock.now();
    Instant nextReport = started + 20ms;
    const auto collect = [&](std::string_view key, const KeyFacts& facts) {
        if (builder.size() >= scan.limit || builder.isFull()) {
            return false;
        }
        const Instant now = clock.now();
        if (const auto row = KeyRow::of(key, facts, now); !scan.admits || scan.admits(row)) {
            builder.add(row);
        }
        if (scan.progress && now >= nextReport) {
            scan.progress(builder.table());
            // Each report is sorted anew, so growing gaps keep the whole cost in proportion.
            nextReport = scan.progressEvery ? now + *scan.progressEvery : now + (now - started) / 2 + 100ms;
        }
        return true;
    };
    return inspector.scan(scan.glob, scan.detail, collect, stop).map([&](ScanSummary summary) {
        return KeyListing{builder.table(), std::move(summary)};
    });
}

std::optional<Error> gapIn(const Result<ScanSummary>& summary) {
    if (!summary) {
        return summary.error();
    }
    return summary->gaps.empty() ? std::nullopt : std::optional(summary->gaps.front());
}

std::vector<Error> notesOn(const ScanSummary& summary) {
    std::vector<Error> notes = summary.notes;
    if (summary.misplacement) {
        notes.push_back(summary.misplacement->cause);
    }
    return notes;
}

std::string typedGlob(std::string_view text) {
    std::string glob;
    while (!text.empty()) {
        std::size_t used = 1;
        if (const auto byte = leadingEscape(text)) {
            glob += globLiteral({&*byte, 1});
            used = 4;
        } else if (text.front() != '\\') {
            glob += text.front();
        } else if (globLiteral(text.substr(1, 1)).size() == 2) {
            glob += text.substr(0, 2);
            used = 2;
        } else {
            glob += globLiteral("\\");
        }
        text.remove_prefix(used);
    }
    return glob;
}

} // namespace herdlock::ops
