#include "ui/profiles/server_text.h"

#include "base/text/display.h"

namespace herdlock::ui {

QString describeServer(const ServerInfo& server, const Url& url) {
    QStringList parts{QString::fromStdString(server.product())};
    if (server.deployment == Deployment::Cluster) {
        parts += QObject::tr("cluster");
    } else if (server.deployment == Deployment::Sentinel) {
        parts += QObject::tr("primary %1").arg(QString::fromStdString(server.nodes.front().name));
    }
    if (const std::size_t nodes = server.nodes.size(); nodes > 1) {
        parts += QObject::tr("%1 of %2 nodes").arg(nodes - server.missingNodes().size()).arg(nodes);
    }
    if (url.namesDatabase) {
        parts += QObject::tr("database %1").arg(url.database);
    }
    if (!url.prefix.empty()) {
        parts += QObject::tr("prefix %1").arg(ops::displayText(url.prefix));
    }
    if (url.ssh) {
        parts += QObject::tr("behind %1").arg(ops::displayText(url.ssh->host));
    }
    parts += QObject::tr("%L1 ms").arg(
        std::max(std::chrono::duration<double, std::milli>(server.roundTrip()).count(), 0.1), 0, 'f', 1);
    return parts.join(" · ");
}

} // namespace herdlock::ui
