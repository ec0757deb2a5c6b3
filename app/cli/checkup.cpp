#include "app/cli/checkup.h"

#include "herdlock/store/text.h"
#include "ops/health/figures.h"

#include <QJsonArray>

namespace herdlock::cli {
namespace {

QJsonObject jsonOfFigures(const ops::HealthSample& sample) {
    QJsonObject object;
    for (const ops::Figure& figure : ops::allFigures()) {
        const auto value = figure.of(sample);
        object.insert(figure.name, value ? QJsonValue(*value) : QJsonValue());
    }
    return object;
}

QJsonObject jsonOfNode(const ops::NodeHealth& node) {
    const NodeVitals vitals = node.vitals.value_or(NodeVitals());
    QJsonObject object = jsonOfFigures(sampleOf(node));
    object.insert("node", node.name);
    object.insert("up", node.vitals.has_value());
    object.insert("product", node.vitals ? QJsonValue(QString::fromStdString(vitals.product)) : QJsonValue());
    object.insert("uptime_ms", jsonOf(Ttl(vitals.uptime)));
    object.insert("keys", jsonOf(vitals.keys));
    object.insert("clients", jsonOf(vitals.clients));
    return object;
}

/// How long it takes to settle the locks that up to 30 s more of watching would. Nothing if there are none.
std::optional<Millis> timeToSettleAll(const ops::LockSnapshot& snapshot) {
    std::optional<Millis> longest;
    for (const ops::LockReport& lock : snapshot.locks) {
        if (const auto time = timeToSettle(lock.evidence); time && *time <= 30s && needsForce(lock.verdict())) {
            longest = std::max(longest, time);
        }
    }
    return longest;
}

} // namespace

void Checkup::Options::addTo(CLI::App& verb, Context& context) {
    observation.addTo(verb, context);
    verb.add_option_function<std::string>(
            "--watch", [this](const std::string& key) { watch.push_back(unescapeKey(key)); },
            "A key that must be there, besides those watched in the window. May be repeated")
        ->type_name("KEY")
        ->trigger_on_parse();
}

Checkup Checkup::of(ops::Session& session, const Options& options) {
    const Clock& clock = *session.clock();
    const auto saved = session.watchList().keys();
    std::set keys(options.watch.begin(), options.watch.end());
    std::ranges::copy(saved.value_or(std::vector<std::string>()), std::inserter(keys, keys.end()));
    session.recipes().reload();
    QStringList brokenFiles = session.lockNames().brokenFiles();
    if (!saved) {
        brokenFiles += ops::shown(saved.error());
    }

    Checkup checkup{ops::HealthHistory(session.profile().url)};
    std::vector<ops::WatchedKey> watched;
    auto server = session.inspector().describe();
    if (server) {
        checkup.survey = ops::Survey::take(session, options.observation.depth(), {});
        const auto look = [&] {
            watched = lookAtWatched(session, {keys.begin(), keys.end()});
            checkup.locks = session.locks().poll();
            server = session.inspector().describe();
            const bool known = server && checkup.survey.sweep &&
                               (checkup.locks.unreadable.empty() || !checkup.locks.locks.empty());
            checkup.history.add(
                server, known ? std::optional(ops::countVerdicts(checkup.locks.locks)) : std::nullopt, clock);
            return server.has_value();
        };
        options.observation.run(session, look);
        if (const auto time = timeToSettleAll(checkup.locks); time && options.settles) {
            Observation::runFor(*time + 1ms, session, [&] { return look() && timeToSettleAll(checkup.locks); });
        }
        if (checkup.survey.sweep) {
            checkup.omissions = checkup.locks.coverage.omissions(session.profile().url);
        }
    } else {
        checkup.survey = {failure(server), failure(server)};
        checkup.history.add(server, std::nullopt, clock);
    }

    const auto forecast = checkup.survey.forecast.value_or(nullptr);
    checkup.findings = ops::findingsOf({checkup.history, checkup.locks, clock.now(), checkup.survey.sweep,
                                        forecast, watched, brokenFiles, session.masks()});
    for (const Millis within : std::initializer_list<Millis>{1min, 10min, 1h, 24h}) {
        if (forecast) {
            checkup.expiring.emplace_back(within, forecast->between(clock.now(), clock.now() + within).keys);
        }
    }
    return checkup;
}

ops::Finding::Severity Checkup::worst() const {
    return findings.empty() ? ops::Finding::Severity::Notice : findings.front().severity;
}

QString Checkup::status() const {
    return worst() == ops::Finding::Severity::Notice ? "ok" : nameOf(worst());
}

int Checkup::pluginCode() const {
    return std::array{2, 1, 3, 0}.at(static_cast<std::size_t>(worst()));
}

QString Checkup::omissionsText() const {
    return omissions.isEmpty() ? QString() : ops::notLookedAt(omissions);
}

QJsonObject Checkup::json() const {
    const ops::HealthSample now = history.current();
    QJsonObject object = jsonOfFigures(now);
    QJsonObject counts;
    for (std::size_t verdict = 0; now.locks && verdict < now.locks->size(); ++verdict) {
        counts.insert(nameOf(static_cast<ops::Verdict>(verdict)), static_cast<qint64>(now.locks->at(verdict)));
    }
    QJsonArray nodes;
    std::ranges::transform(history.nodes(), std::back_inserter(nodes), jsonOfNode);
    QJsonArray found;
    for (const ops::Finding& finding : findings) {
        found += QJsonObject{{"severity", nameOf(finding.severity)},
                             {"kind", nameOf(finding.kind)},
                             {"message", finding.sentence},
                             {"advice", finding.advice},
                             {"subjects", QJsonArray::fromStringList(finding.kind == ops::Finding::Kind::Unseen
                                                                         ? QStringList()
                                                                         : finding.subjects)}};
    }
    QJsonArray forecast;
    for (const auto& [within, keys] : expiring) {
        forecast += QJsonObject{{"within_ms", jsonOf(Ttl(within))}, {"keys", static_cast<qint64>(keys)}};
    }
    object.insert("status", status());
    object.insert("locks", now.locks ? QJsonValue(counts) : QJsonValue());
    object.insert("not_looked_at", QJsonArray::fromStringList(omissions));
    object.insert("nodes", nodes);
    object.insert("findings", found);
    object.insert("expiring", survey.forecast ? QJsonValue(forecast) : QJsonValue());
    return object;
}

} // namespace herdlock::cli
