#include "app/cli/verb.h"
#include "ops/keys/key_scan.h"

namespace herdlock::cli {
namespace {

struct KeysVerb {
    ExitCode run(const ops::Session& session) const {
        const ops::KeyScan scan{.glob = ops::typedGlob(match),
                                .detail = longForm ? Detail::Full : Detail::Expiry,
                                .limit = limit.value_or(ops::mostKeys)};
        // Collected before it is printed, so that a pager cannot stall the server's listing.
        const auto listing = listKeys(session.inspector(), *session.clock(), scan, {});
        if (!listing) {
            return report(listing.error());
        }
        const auto nodes = session.inspector().nodes();
        const Instant now = session.clock()->now();
        for (ops::RowId id = 0; id < listing->table.size(); ++id) {
            const ops::KeyRow row = listing->table.row(id);
            printRow(row, row.ttlAt(now), QString::fromStdString(nodes.at(row.node)));
        }
        for (const Error& note : ops::notesOn(listing->summary)) {
            warn(ops::shown(note));
        }
        auto gaps = listing->summary.gaps;
        if (listing->summary.endedEarly && listing->table.size() == ops::mostKeys) {
            gaps.push_back({ErrorCode::TooBig,
                            "It stops at " + std::to_string(ops::mostKeys) + " keys. Narrow it with --match."});
        }
        return reportGaps(gaps);
    }

    void printRow(const ops::KeyRow& row, Ttl ttl, const QString& node) const {
        const QString key = ops::shown(row.name);
        const QString type = ops::shown(nameOf(row.type));
        if (context.json) {
            QJsonObject object{{"key", key}, {"ttl_ms", jsonOf(ttl)}};
            if (longForm) {
                object.insert("type", type);
                object.insert("size", jsonOf(row.size));
                object.insert("node", node);
            }
            printJson(object);
        } else if (longForm) {
            const QString size = row.size ? ops::shownSize(*row.size) : "?";
            printLine(QStringList{type.leftJustified(6), size.rightJustified(10),
                                  ops::shownTtl(ttl).rightJustified(11), node, key}
                          .join("  "));
        } else {
            printLine(key);
        }
    }

    const Context& context;
    std::string match = "*";
    std::optional<std::uint32_t> limit{};
    bool longForm = false;
};

} // namespace

Run defineKeys(CLI::App& verb, Context& context) {
    auto self = std::make_shared<KeysVerb>(context);
    verb.add_option("--match", self->match, "Only keys that match")->type_name("GLOB");
    addNumber(verb, "--limit", self->limit, "Stop after this many");
    verb.add_flag("--long,-l", self->longForm, "Add type, size in memory, TTL and node");
    return onSession(self);
}

} // namespace herdlock::cli
