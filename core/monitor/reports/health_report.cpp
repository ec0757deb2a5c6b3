#include "monitor/reports/health_report.h"

#include "base/text/json_values.h"
#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding_text.h"

#include <QJsonArray>

namespace herdlock::ops {
namespace {

QJsonObject jsonOfFigures(const HealthSample& sample) {
    QJsonObject object;
    for (const Figure& figure : allFigures()) {
        const auto value = figure.of(sample);
        object.insert(figure.name, value ? QJsonValue(*value) : QJsonValue());
    }
    return object;
}

QJsonObject jsonOfNode(const NodeHealth& node) {
    const NodeStats stats = node.stats.value_or(NodeStats());
    QJsonObject object = jsonOfFigures(sampleOf(node));
    object.insert("node", node.name);
    object.insert("up", node.stats.has_value());
    object.insert("product", node.stats ? QJsonValue(QString::fromStdString(stats.product)) : QJsonValue());
    object.insert("uptime_ms", jsonOf(Ttl(stats.uptime)));
    object.insert("keys", jsonOf(stats.keys));
    object.insert("clients", jsonOf(stats.clients));
    object.insert("client_limit", jsonOf(stats.clientLimit));
    return object;
}

QJsonObject jsonOfFinding(const Finding& finding) {
    const auto [sentence, advice] = textOf(finding);
    const bool isUnseen = finding.kind == Finding::Kind::Unseen;
    return {{"id", finding.id},
            {"severity", nameOf(finding.severity)},
            {"kind", nameOf(finding.kind)},
            {"reason_code", nameOf(finding.code)},
            {"database", jsonOf(std::optional<std::uint64_t>(finding.database))},
            {"message", sentence},
            {"advice", advice},
            {"subjects", QJsonArray::fromStringList(isUnseen ? QStringList() : finding.subjects)}};
}

} // namespace

HealthReport::HealthReport(std::shared_ptr<const CacheSnapshot> snapshot, Instant now)
    : m_snapshot(std::move(snapshot)) {
    if (const auto sweep = m_snapshot->sweep(); sweep && sweep->summary) {
        m_omissions = m_snapshot->omissions();
    }
    std::map<Millis, std::size_t> sums;
    for (const auto& [number, database] : m_snapshot->databases) {
        if (const auto& forecast = database.forecast; forecast && *forecast) {
            m_isEstimate |= (*forecast)->isEstimate();
            for (const Millis within : std::initializer_list<Millis>{1min, 10min, 1h, 24h}) {
                sums[within] += (*forecast)->between(now, now + within).keys;
            }
        }
    }
    m_expiring.assign(sums.begin(), sums.end());
}

QString HealthReport::headline() const {
    return isWell() ? QObject::tr("The cache is healthy.") : textOf(m_snapshot->findings.front()).sentence;
}

QString HealthReport::status() const {
    const auto severity = m_snapshot->severity();
    return severity ? nameOf(*severity) : "ok";
}

int HealthReport::pluginCode() const {
    return pluginCodeOf(m_snapshot->severity());
}

int pluginCodeOf(std::optional<Finding::Severity> severity) {
    switch (severity.value_or(Finding::Severity::Notice)) {
    case Finding::Severity::Critical:
        return 2;
    case Finding::Severity::Warning:
        return 1;
    case Finding::Severity::Unknown:
        return 3;
    case Finding::Severity::Notice:
        break;
    }
    return 0;
}

QString HealthReport::omissionsText() const {
    return m_omissions.isEmpty() ? QString() : notLookedAt(m_omissions);
}

QJsonObject HealthReport::json() const {
    const HealthSample now = m_snapshot->history->current();
    QJsonObject object = jsonOfFigures(now);
    QJsonObject counts;
    for (std::size_t verdict = 0; now.locks && verdict < now.locks->size(); ++verdict) {
        counts.insert(nameOf(static_cast<Verdict>(verdict)), static_cast<qint64>(now.locks->at(verdict)));
    }
    QJsonArray nodes;
    std::ranges::transform(m_snapshot->history->nodes(), std::back_inserter(nodes), jsonOfNode);
    QJsonArray found;
    std::ranges::transform(m_snapshot->findings, std::back_inserter(found), jsonOfFinding);
    QJsonArray forecast;
    for (const auto& [within, keys] : m_expiring) {
        forecast += QJsonObject{{"within_ms", jsonOf(Ttl(within))}, {"keys", static_cast<qint64>(keys)}};
    }
    QJsonObject databases;
    const auto keys = m_snapshot->url.kind == ServerKind::Redis ? m_snapshot->history->server().keysByDatabase()
                                                                : std::nullopt;
    for (const auto& [number, count] : keys.value_or(std::map<std::uint32_t, std::uint64_t>())) {
        databases.insert(QString::number(number), jsonOf(std::optional(count)));
    }
    object.insert("keys_by_database", keys ? QJsonValue(databases) : QJsonValue());
    object.insert("status", status());
    object.insert("locks", now.locks ? QJsonValue(counts) : QJsonValue());
    object.insert("not_looked_at", QJsonArray::fromStringList(m_omissions));
    object.insert("nodes", nodes);
    object.insert("findings", found);
    object.insert("expiring", !m_expiring.empty() ? QJsonValue(forecast) : QJsonValue());
    return object;
}

} // namespace herdlock::ops
