#pragma once

#include <QStringList>

#include <optional>

namespace herdlock::ops {

/// Metrics in Prometheus's text format, where the lines of each must stand together.
class Metrics {
public:
    using Labels = std::vector<std::pair<QString, QString>>;

    /// One that gets no value leaves no trace.
    class Metric {
    public:
        /// `suffix` is for the parts of a histogram.
        void set(std::optional<double> value, const Labels& labels = {}, const QString& suffix = {}) const;

    private:
        friend class Metrics;
        Metric(Metrics& metrics, QString name, QStringList heading)
            : m_metrics(metrics), m_name(std::move(name)), m_heading(std::move(heading)) {}

        Metrics& m_metrics;
        QString m_name;
        QStringList m_heading;
    };

    /// Its name gets the prefix `herdlock_`.
    Metric add(const QString& name, const QString& help, const QString& type = "gauge");
    /// For all values that are set from now on.
    void setCommonLabels(Labels labels) { m_common = std::move(labels); }
    [[nodiscard]] QStringList lines() const;

private:
    std::vector<std::pair<QString, QStringList>> m_byName;
    Labels m_common;
};

} // namespace herdlock::ops
