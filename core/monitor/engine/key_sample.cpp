#include "monitor/engine/key_sample.h"

#include "base/text/display.h"

namespace herdlock::ops {

void KeySample::offer(std::string_view key, const KeyFacts& facts, Instant now) {
    if (picks(key)) {
        m_rows.emplace(key, KeyRow::of({}, facts, now));
    }
    while (m_rows.size() > mostKeys) {
        m_weight *= 2;
        std::erase_if(m_rows, [this](const auto& entry) { return !picks(entry.first); });
    }
}

Result<KeyTable> KeySample::complete(Inspector& inspector, const Clock& clock,
                                     const std::stop_token& stop) const {
    constexpr std::size_t batchSize = 500;
    KeyTableBuilder table;
    std::vector<std::string> untold;
    for (const auto& [name, known] : m_rows) {
        if (known.type == KeyType::Unknown) {
            untold.push_back(name);
        } else {
            table.add({name, known.type, known.expiry, known.size, known.node});
        }
    }
    for (std::span<const std::string> left = untold; !left.empty();) {
        if (stop.stop_requested()) {
            return failure(ErrorCode::Cancelled, QObject::tr("The forecast was cancelled."));
        }
        const auto batch = left.first(std::min(batchSize, left.size()));
        left = left.subspan(batch.size());
        auto found = inspector.facts(batch, Detail::Expiry);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            if (!found[i]) {
                return failure(found[i]);
            }
            if (const KeyFacts* facts = presentIn(found[i])) {
                table.add(KeyRow::of(batch[i], *facts, clock.now()));
            }
        }
    }
    return table.table();
}

} // namespace herdlock::ops
