#include "monitor/reports/metrics.h"

namespace herdlock::ops {

void Metrics::Metric::set(std::optional<double> value, const Labels& labels, const QString& suffix) const {
    if (!value) {
        return;
    }
    auto& all = m_metrics.m_byName;
    auto own = std::ranges::find(all, m_name, [](const auto& each) { return each.first; });
    if (own == all.end()) {
        own = all.insert(own, {m_name, m_heading});
    }
    QStringList pairs;
    for (const Labels* some : {&std::as_const(m_metrics.m_common), &labels}) {
        for (auto [label, text] : *some) {
            pairs +=
                label + "=\"" + text.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)") + '"';
        }
    }
    own->second += m_name + suffix + (pairs.isEmpty() ? QString() : "{" + pairs.join(',') + "}") + " " +
                   QString::number(*value, 'g', 15);
}

Metrics::Metric Metrics::add(const QString& name, const QString& help, const QString& type) {
    const QString whole = "herdlock_" + name;
    return {*this, whole, {"# HELP " + whole + " " + help, "# TYPE " + whole + " " + type}};
}

QStringList Metrics::lines() const {
    QStringList all;
    for (const auto& [name, lines] : m_byName) {
        all += lines;
    }
    return all;
}

} // namespace herdlock::ops
