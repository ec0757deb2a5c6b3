#include "ui/health/server_facts.h"

#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding.h"

namespace herdlock::ui {
namespace {

template <class Number>
QString countText(std::optional<Number> number) {
    return number ? QLocale().toString(static_cast<qulonglong>(*number)) : QString();
}

QString sizeText(std::optional<std::uint64_t> bytes) {
    return bytes ? ops::displaySize(*bytes) : QString();
}

/// "12 of 100 (12%)"
QString shareText(const QString& part, const QString& whole, std::optional<std::uint64_t> used,
                  std::optional<std::uint64_t> limit) {
    return used && limit > 0U ? QObject::tr("%1 of %2 (%3%)")
                                    .arg(part, whole, QString::number(*used * 100 / limit.value_or(1)))
                              : part;
}

std::vector<Fact> processFacts(const ops::NodeHealth& node) {
    const NodeStats& stats = *node.stats;
    const ops::Figure& roundTrip = figure(ops::FigureId::RoundTrip);
    std::vector<Fact> facts{{QObject::tr("Product"), QString::fromStdString(stats.product)},
                            {QObject::tr("Up for"), stats.uptime ? ops::displayText(*stats.uptime) : QString()},
                            {QObject::tr("Round trip"), roundTrip.text(roundTrip.of(sampleOf(node)))},
                            {QObject::tr("Flushes"), countText(stats.lifetime.flushes)},
                            {QObject::tr("Not told"), QString::fromStdString(stats.whyNoTotals)}};
    QStringList databases;
    for (const auto& [database, keys] : stats.keysByDatabase) {
        databases += QObject::tr("%L1 in database %2").arg(keys).arg(database);
    }
    const bool isPlain = databases.size() <= 1 && (databases.isEmpty() || stats.keysByDatabase.contains(0));
    facts.push_back({QObject::tr("Keys"), isPlain ? countText(stats.keys) : databases.join(", ")});
    return facts;
}

std::vector<Fact> clientFacts(const ops::NodeHealth& node) {
    const NodeStats& stats = *node.stats;
    if (!stats.clients) {
        return {};
    }
    return {{QObject::tr("Connected"), shareText(countText(stats.clients), countText(stats.clientLimit),
                                                 stats.clients, stats.clientLimit)},
            {QObject::tr("Blocked"), countText(stats.blockedClients)},
            {QObject::tr("Refused"), QObject::tr("%L1 since its start").arg(stats.lifetime.refusedClients),
             node.events.refusedClients ? Tone::Bad : Tone::Plain}};
}

std::vector<Fact> memoryFacts(const ops::NodeHealth& node) {
    const NodeStats& stats = *node.stats;
    if (!stats.memory) {
        return {};
    }
    const auto left =
        stats.cannotEvict() && stats.memoryLimit ? node.events.timeUntil(*stats.memoryLimit) : std::nullopt;
    return {
        {QObject::tr("Used"), shareText(sizeText(stats.memoryTaken()), sizeText(stats.memoryLimit),
                                        stats.memoryTaken(), stats.memoryLimit)},
        {QObject::tr("Limit"), stats.memoryLimit ? QString() : QObject::tr("none")},
        {QObject::tr("Full in"), left ? QObject::tr("%1, at this rate").arg(ops::displayTtl(left)) : QString()},
        {QObject::tr("Peak"), sizeText(stats.peakMemory)},
        {QObject::tr("Resident"), sizeText(stats.residentMemory)},
        {QObject::tr("Policy"), QString::fromStdString(stats.evictionPolicy)},
        {QObject::tr("Evicted"),
         stats.totals ? QObject::tr("%L1 since its start").arg(stats.totals->evictions) : QString()}};
}

std::vector<Fact> persistenceFacts(const ops::NodeHealth& node) {
    const auto& saved = node.stats->persistence;
    if (!saved) {
        return {};
    }
    const WallTime now = node.events.last ? node.events.last->at : saved->lastSave;
    // Redis gives its start as the time of the last save.
    const bool hasSaved = now - saved->lastSave + 2s < node.stats->uptime.value_or(0s);
    const QString lastSave =
        hasSaved ? ops::displayTime(saved->lastSave, now) : QObject::tr("none since its start");
    const QString appending = saved->appendsToFile ? QObject::tr("on") : QObject::tr("off");
    return {{QObject::tr("Last snapshot"), saved->lastSaveFailed ? QObject::tr("failed") : lastSave,
             saved->lastSaveFailed ? Tone::Bad : Tone::Plain},
            {QObject::tr("Changes since"), countText(std::optional(saved->unsavedChanges))},
            {QObject::tr("Append-only file"),
             saved->lastAppendFailed ? QObject::tr("its last write failed") : appending,
             saved->lastAppendFailed ? Tone::Bad : Tone::Plain}};
}

std::vector<Fact> replicationFacts(const ops::NodeHealth& node) {
    const NodeStats& stats = *node.stats;
    if (!stats.persistence && !stats.isReplica) {
        return {};
    }
    std::vector<Fact> facts{
        {QObject::tr("Role"), stats.isReplica ? QObject::tr("replica") : QObject::tr("primary")}};
    if (const auto& link = stats.primaryLink) {
        const QString silence = ops::displayText(link->silence.value_or(0s));
        facts.push_back({QObject::tr("Primary"), QString::fromStdString(link->primary)});
        facts.push_back(
            link->isUp ? Fact{QObject::tr("Link"), QObject::tr("up, last heard %1 ago").arg(silence)}
                       : Fact{QObject::tr("Link"),
                              link->silence ? QObject::tr("down for %1").arg(silence) : QObject::tr("down"),
                              Tone::Bad});
    }
    for (const Replica& replica : stats.replicas) {
        const QString state = replica.isOnline ? QObject::tr("%1 behind, confirmed %2 ago")
                                                     .arg(ops::displaySize(replica.bytesBehind),
                                                          ops::displayText(replica.silence))
                                               : QObject::tr("being sent all the data");
        facts.push_back({QObject::tr("Replica"), QString::fromStdString(replica.name) + ": " + state});
    }
    for (const auto& [name, missed] : node.events.lostReplicas) {
        facts.push_back({QObject::tr("Replica"),
                         QObject::tr("%1: not linked").arg(QString::fromStdString(name)), Tone::Bad});
    }
    if (facts.size() == 1) {
        facts.push_back({QObject::tr("Replicas"), QObject::tr("none")});
    }
    return facts;
}

} // namespace

std::vector<ServerTopic> serverTopics() {
    return {{QObject::tr("Server"), processFacts},
            {QObject::tr("Memory"), memoryFacts},
            {QObject::tr("Clients"), clientFacts},
            {QObject::tr("Persistence"), persistenceFacts},
            {QObject::tr("Replication"), replicationFacts}};
}

CellsTable::Rows rowsOf(const std::vector<SlowCommand>& commands) {
    CellsTable::Rows rows;
    for (const SlowCommand& command : commands) {
        rows.push_back({std::to_string(rows.size()),
                        {{ops::displayText(command.name), Tone::Plain, Cell::Form::Name},
                         {ops::displayText(command.family), Tone::Plain, Cell::Form::Name},
                         {ops::displayText(command.took),
                          command.took >= ops::Finding::SlowLog::shortest ? Tone::Warning : Tone::Plain},
                         {QObject::tr("%1 ago").arg(ops::displayText(command.age)), Tone::Muted}}});
    }
    return rows;
}

CellsTable::Rows rowsOf(const std::vector<SlabClass>& slabs) {
    CellsTable::Rows rows;
    for (const SlabClass& slab : slabs) {
        const double used =
            static_cast<double>(slab.usedChunks) / static_cast<double>(std::max<std::uint64_t>(slab.chunks, 1));
        rows.push_back({std::to_string(slab.chunkSize),
                        {{ops::displaySize(slab.chunkSize)},
                         {.text = QObject::tr("%L1 of %L2").arg(slab.usedChunks).arg(slab.chunks),
                          .tone = Tone::Accent,
                          .bar = used},
                         {countText(std::optional(slab.pages))},
                         {countText(std::optional(slab.evictions))},
                         {ops::displayText(slab.oldest)}}});
    }
    return rows;
}

} // namespace herdlock::ui
