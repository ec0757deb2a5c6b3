#include "app/cli/verb.h"
#include "herdlock/store/text.h"
#include "monitor/queries/key_scan.h"

#include <future>

namespace herdlock::cli {
namespace {

struct KeysVerb {
    ExitCode run(const ops::Session& session) const {
        // Printed on a thread of its own, so that a pager cannot stall the server's listing.
        std::future<void> printing;
        ops::RowId printed = 0;
        const auto startPrinting = [&](ops::KeyTable table) {
            const ops::RowId first = std::exchange(printed, table.size());
            printing = std::async(std::launch::async, &KeysVerb::printRows, this, std::cref(session),
                                  std::move(table), first);
        };
        const ops::KeyScan scan{.glob = ops::typedGlob(match),
                                .detail = longForm ? Detail::Full : Detail::Expiry,
                                .limit = limit.value_or(ops::mostKeys),
                                .progress =
                                    [&](ops::KeyTable table) {
                                        if (!printing.valid() ||
                                            printing.wait_for(0s) == std::future_status::ready) {
                                            startPrinting(std::move(table));
                                        }
                                    },
                                .progressEvery = 20ms};
        const auto listing = listKeys(session.inspector(), *session.clock(), scan, {});
        if (printing.valid()) {
            printing.get();
        }
        if (!listing) {
            return report(listing.error());
        }
        printRows(session, listing->table, printed);
        for (const Error& note : ops::notesOn(listing->summary)) {
            warn(ops::displayText(note));
        }
        auto gaps = listing->summary.gaps;
        if (listing->summary.endedEarly && listing->table.size() != limit) {
            gaps.push_back({ErrorCode::TooBig, "It stops at " + std::to_string(listing->table.size()) +
                                                   " keys. Narrow it with --match."});
        }
        return reportGaps(gaps);
    }

    void printRows(const ops::Session& session, const ops::KeyTable& table, ops::RowId first) const {
        const auto nodes = session.inspector().nodes();
        const Instant now = session.clock()->now();
        // Many lines at a time, because each piece of output is searched for session ids.
        constexpr std::size_t piece = std::size_t{64} * 1024;
        std::string lines;
        for (ops::RowId id = first; id < table.size(); ++id) {
            const ops::KeyRow row = table.row(id);
            if (context.json) {
                appendJson(lines, row, now, nodes.at(row.node));
            } else {
                appendText(lines, row, now, nodes.at(row.node));
            }
            if (lines.size() < piece && id + 1 < table.size()) {
                lines += '\n';
            } else {
                printUtf8Line(lines);
                lines.clear();
            }
        }
    }

    // QJsonDocument would take longer over a million rows than the server takes to list them.
    void appendJson(std::string& line, const ops::KeyRow& row, Instant now, const std::string& node) const {
        const Ttl ttl = row.ttlAt(now);
        appendJsonString(line.append(R"({"key":)"), row.name);
        if (longForm) {
            appendJsonString(line.append(R"(,"node":)"), node);
            line.append(R"(,"size":)").append(row.size ? std::to_string(*row.size) : "null");
        }
        line.append(R"(,"ttl_ms":)").append(ttl ? std::to_string(ttl->count()) : "null");
        if (longForm) {
            appendJsonString(line.append(R"(,"type":)"), nameOf(row.type));
        }
        line += '}';
    }

    /// escapeKey() leaves valid UTF-8 without a control character.
    static void appendJsonString(std::string& line, std::string_view bytes) {
        const auto* plainEnd = std::ranges::find_if(
            bytes, [](char byte) { return byte < ' ' || byte > '~' || byte == '"' || byte == '\\'; });
        line += '"';
        line.append(bytes.begin(), plainEnd);
        for (const char each : escapeKey({plainEnd, bytes.end()})) {
            if (each == '"' || each == '\\') {
                line += '\\';
            }
            line += each;
        }
        line += '"';
    }

    void appendText(std::string& line, const ops::KeyRow& row, Instant now, const std::string& node) const {
        if (longForm) {
            const QString size = row.size ? ops::displaySize(*row.size) : "?";
            line += QStringList{ops::displayText(nameOf(row.type)).leftJustified(6), size.rightJustified(10),
                                ops::displayTtl(row.ttlAt(now)).rightJustified(11), ops::displayText(node), ""}
                        .join("  ")
                        .toStdString();
        }
        line += escapeKey(row.name);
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
