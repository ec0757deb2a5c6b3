#include "catalog/profiles/client_options.h"

#include "base/text/placeholders.h"

#include <QHash>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

/// What the options of redis-cli, phpredis, Predis, Symfony, redis-py, Celery, ioredis, go-redis, Lettuce and
/// StackExchange.Redis mean here. A meaning in capitals is not a setting, and needs a look at the value.
constexpr auto meanings = std::to_array<std::pair<const char*, const char*>>({
    {"password", "password pass passwd pwd auth authpass authpassword redisclipassword"},
    {"user", "user username authuser authusername"},
    {"host", "host hostname server socket path unixsocketpath"},
    {"port", "port"},
    {"db", "db database dbindex defaultdatabase virtualhost"},
    {"prefix", "prefix keyprefix"},
    {"group", "servicename mastername sentinelmasterid redissentinel sentinelmaster"},
    {"sentinel_user", "sentineluser sentinelusername"},
    {"sentinel_password", "sentinelpassword sentinelauth"},
    {"cacert", "cacert cafile sslcacerts sslcafile streamcafile tlscacertfile"},
    {"cert", "cert sslcertfile ssllocalcert streamlocalcert tlscertfile"},
    {"key", "key sslkeyfile ssllocalpk streamlocalpk tlskeyfile"},
    {"servername", "servername sni sslhost sslpeername streampeername"},
    {"ssh", "ssh"},
    {"map", "map"},
    {"distribution", "distribution"},
    {"weights", "weights"},
    {"placement", "placement"},
    {"TIMEOUT", "timeout"},
    {"TLS", "ssl tls usessl"},
    {"VERIFIES", "verify sslcertreqs sslverifypeer streamverifypeer verifypeer rejectunauthorized"},
    {"SKIPS_VERIFYING", "insecure skipverify insecureskipverify"},
    {"KETAMA", "libketamacompatible ketama"},
    {"ALWAYS_ON", "sslcheckhostname sslverifypeername streamverifypeername"},
    {"ALWAYS_OFF", "checkcertificaterevocation sslvalidateocsp sslallowselfsigned streamallowselfsigned"},
    {"PROTOCOLS", "sslprotocols"},
    {"DIALECT", "protocol proxy"},
    {"IGNORED",
     "abortconnect allowadmin asynctimeout binaryprotocol charset clientclass clientname cluster commandtimeout "
     "configcheckseconds connectionname connectretry connecttimeout connmaxidletime connmaxlifetime decoderesponses "
     "dialtimeout enableofflinequeue enablereadycheck encoding encodingerrors family healthcheckinterval idletimeout "
     "keepalive lazy lazyconnect libname libversion maxactiveconns maxconnections maxidleconns maxretries "
     "maxretriesperrequest maxretrybackoff minidleconns minretrybackoff name noauthwarning nodelay noraw persistent "
     "persistentid poolfifo poolsize pooltimeout raw readtimeout readwritetimeout rediscluster "
     "resolvedns responsetimeout retryinterval retryonerror retryontimeout socketconnecttimeout socketkeepalive "
     "socketreadsize sockettimeout synctimeout tcpkeepalive tcpnodelay version visibilitytimeout weight "
     "writebuffer writetimeout"},
});

/// Empty if it is not known. `ssl_ca_certs`, `sslCaCerts` and `--ssl-ca-certs` are one option.
QString meaningOf(const QString& option) {
    static const QHash<QString, QString> byOption = [] {
        QHash<QString, QString> all;
        for (const auto& [meaning, options] : meanings) {
            for (const QString& each : QString(options).split(' ')) {
                all[each] = meaning;
            }
        }
        return all;
    }();
    static const QRegularExpression punctuation(R"([-_.\[\]\s])");
    return byOption.value(option.toLower().remove(punctuation));
}

std::optional<bool> switchIn(const QString& value) {
    static const QRegularExpression on(R"((?i)\A(|1|true|yes|on|full|(ssl\.)?(cert_)?(required|optional))\z)");
    static const QRegularExpression off(R"((?i)\A(0|false|no|off|(ssl\.)?(cert_)?none)\z)");
    return value.contains(on) || value.contains(off) ? std::optional(value.contains(on)) : std::nullopt;
}

QString encoded(const QString& text) {
    return QString::fromStdString(percentEncodeAll(text.toStdString()));
}

QString nameText(const ConnectionParts::Option& option) {
    return displayText(option.name.left(40).toStdString());
}

} // namespace

tl::unexpected<Error> wrongConnection(const QString& cause) {
    return failure(ErrorCode::InvalidArgument, QObject::tr("The connection is wrong: %1.").arg(cause));
}

bool ConnectionParts::isOption(const QString& name) {
    return !meaningOf(name).isEmpty();
}

Result<void> ConnectionParts::take(const std::vector<Option>& options) {
    for (bool followsPassword = false; const Option& option : options) {
        // It may be the rest of the password.
        if (followsPassword && !isOption(option.name)) {
            return wrongConnection(QObject::tr(
                "what follows the password is not a known option. If it is part of the password, leave the password out and give it apart"));
        }
        if (auto taken = take(option); !taken) {
            return taken;
        }
        followsPassword = meaningOf(option.name).endsWith("password");
    }
    return {};
}

Result<void> ConnectionParts::take(const Option& option) {
    const QString meaning = meaningOf(option.name);
    if (meaning.isEmpty()) {
        return wrongConnection(
            QObject::tr(
                "'%1' is not an option that Herdlock knows, so it cannot tell whether it may be ignored. Correct it or take it out")
                .arg(nameText(option)));
    }
    // To other clients, 0 means no limit.
    const bool isNoLimit = meaning == "TIMEOUT" && QStringList{"0", "0.0", "-1"}.contains(option.value);
    // Herdlock takes TLS 1.2 and later.
    const bool allowsOurs = meaning == "PROTOCOLS" && option.value.contains("Tls12", Qt::CaseInsensitive);
    // Other values of these options name a route or ask for TLS.
    static const QRegularExpression dialect(
        R"((?i)\A(|(resp)?[23]|binary|ascii|text|redis|tcp|none|twemproxy|envoyproxy)\z)");
    if (meaning == "IGNORED" || isNoLimit || allowsOurs ||
        (meaning == "DIALECT" && option.value.contains(dialect))) {
        ignored += nameText(option);
        return {};
    }
    if (meaning == "TIMEOUT") {
        return set("timeout", option.value);
    }
    return meaning.isLower() ? set(meaning, option.value) : takeSwitch(meaning, option);
}

Result<void> ConnectionParts::takeSwitch(const QString& meaning, const Option& option) {
    const auto isOn = switchIn(option.value);
    if (!isOn || meaning == "PROTOCOLS" || meaning == "DIALECT" ||
        meaning == (*isOn ? "ALWAYS_OFF" : "ALWAYS_ON")) {
        return wrongConnection(
            QObject::tr("Herdlock cannot do what '%1' asks for. Take it out if you can do without it%2")
                .arg(nameText(option),
                     meaning == "ALWAYS_ON"
                         ? QObject::tr(", and give the name in the certificate as servername=")
                         : QString()));
    }
    if (meaning == "TLS") {
        return set("tls", *isOn ? "on" : "off");
    }
    if (meaning == "KETAMA" && *isOn) {
        return set("distribution", "ketama");
    }
    if (meaning.contains("VERIF")) {
        return set("verify", *isOn == (meaning == "VERIFIES") ? "full" : "none");
    }
    return {};
}

Result<void> ConnectionParts::set(const QString& setting, const QString& value) {
    if (value.isEmpty() && (setting == "user" || setting == "password")) {
        return {};
    }
    if (m_settings.try_emplace(setting, value).first->second != value) {
        return wrongConnection(QObject::tr("it gives '%1' twice, with different values").arg(setting));
    }
    return {};
}

QString ConnectionParts::valueOf(const QString& setting) const {
    const auto found = m_settings.find(setting);
    return found == m_settings.end() ? QString() : found->second;
}

std::optional<ServerKind> ConnectionParts::impliedKind() const {
    const auto has = [this](const char* setting) { return m_settings.contains(setting); };
    if (has("db") || has("group") || valueOf("tls") == "on" || (has("password") && !has("user"))) {
        return ServerKind::Redis;
    }
    return has("distribution") || has("weights") || has("placement") ? std::optional(ServerKind::Memcached)
                                                                     : std::nullopt;
}

Result<Url> ConnectionParts::toUrl(ServerKind wanted) const {
    auto rest = m_settings;
    const auto takeOut = [&](const char* setting) {
        const auto node = rest.extract(setting);
        return node ? node.mapped() : QString();
    };
    const QString host = takeOut("host");
    const QString port = takeOut("port");
    const QString group = takeOut("group");
    const bool isSocket = host.startsWith('/');
    // The parser would take these for the start of another part, and might quote it.
    static const QRegularExpression stray("[/?@#&=]");
    if (!isSocket && (host + port).contains(stray)) {
        return wrongConnection(QObject::tr("a host is a name or an address, with its port after a colon"));
    }
    QString text = wanted == ServerKind::Redis ? "redis" : "memcached";
    text += takeOut("tls") == "on" ? "s" : "";
    text += hasSentinels || !group.isEmpty() ? "+sentinel" : "";
    text += isSocket ? "+unix://" : "://";
    text += encoded(takeOut("user")) + ":";
    text += encoded(takeOut("password")) + "@";
    text += isSocket ? encoded(host).replace("%2F", "/") : host + (port.isEmpty() ? "" : ":" + port);
    text += group.isEmpty() ? "?" : "/" + encoded(group) + "?";
    for (const auto& [setting, value] : rest) {
        text += setting + "=" + encoded(value) + "&";
    }
    return Url::parse(text.toStdString());
}

} // namespace herdlock::ops
