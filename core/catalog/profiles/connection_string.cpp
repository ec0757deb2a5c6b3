#include "catalog/profiles/connection_string.h"

#include "catalog/profiles/client_options.h"
#include "catalog/profiles/redis_cli_command.h"

#include <QRegularExpression>
#include <QUrl>

namespace herdlock::ops {
namespace {

using Option = ConnectionParts::Option;
using Options = std::vector<Option>;

QString decoded(const QString& text) {
    return QUrl::fromPercentEncoding(text.toUtf8());
}

/// Of the first host.
std::optional<ServerKind> kindOfPort(const QString& hosts) {
    static const QRegularExpression ofRedis(R"(\A[^,]*:2?63(79|80)(,|\z))");
    static const QRegularExpression ofMemcached(R"(\A[^,]*:11211(,|\z))");
    if (hosts.contains(ofRedis)) {
        return ServerKind::Redis;
    }
    return hosts.contains(ofMemcached) ? std::optional(ServerKind::Memcached) : std::nullopt;
}

std::optional<ServerKind> kindNamedIn(const QString& name) {
    const bool isRedis =
        name.contains("redis", Qt::CaseInsensitive) || name.contains("valkey", Qt::CaseInsensitive);
    if (isRedis == name.contains("memcach", Qt::CaseInsensitive)) {
        return std::nullopt;
    }
    return isRedis ? ServerKind::Redis : ServerKind::Memcached;
}

/// As in `tcp://a:11211, tcp://b:11211`.
QStringList urlsIn(const QString& text) {
    static const QRegularExpression between(R"([,;\s]+(?=[A-Za-z][\w+.-]*://))");
    return text.split(between);
}

/// Taken as part of another option's value, it would be shown.
bool hasMisplacedPassword(const QString& text) {
    static const QRegularExpression misplaced(
        R"((?i)\?\w+=[^&]*[?;,\s]\w*(pass(word|wd)?|pwd|auth(\[\w*\])?)=)");
    return std::ranges::any_of(urlsIn(text), [](const QString& url) { return url.contains(misplaced); });
}

class ConnectionReader {
public:
    Result<ConnectionString> read(const QString& pasted) {
        const QString text = unwrapped(pasted);
        static const QRegularExpression variable(
            R"(\$\{\w+[^}]*\}|%env\(|\{\{ |(\A|[:@/=\s])\$[A-Z][A-Z_]{3,}([:@/&,\s]|\z))");
        if (text.contains('\n')) {
            return wrongConnection(QObject::tr("it has several lines. Give only the one with the address"));
        }
        if (text.contains(variable)) {
            return wrongConnection(QObject::tr(
                "it holds a variable. Put the variable's value in its place, or in a password write $ as %24"));
        }
        const auto parts =
            RedisCliCommand::isOne(text)
                ? RedisCliCommand::parse(text).and_then(std::bind_front(&ConnectionReader::readCommand, this))
                : readAddresses(text);
        return parts.and_then([this] { return finish(); });
    }

private:
    /// Without what stands around it in a shell, a .env file, YAML, JSON, PHP or Python.
    QString unwrapped(QString text) {
        static const QRegularExpression invisible(R"(\p{Cf}|\\\r?\n)");
        static const QRegularExpression assignment(
            R"re(\A(?:(?:export|set|ENV|-)\s+|Environment=)?(["']?)([A-Za-z_$][\w.-]*)\1\s*(?:=>|=|:(?=[\s"']))\s*(.*)\z)re");
        static const QRegularExpression quoted(R"re(\A["'`“‘](.*?)["'`”’]\s*[,;]?(\s+(#|//).*)?\z)re");
        static const QRegularExpression comment(R"(\s+#\s.*\z)");
        static const QRegularExpression prompt(R"(\A\$\s+)");
        static const QRegularExpression quotedWhole(R"re(\A(?:-\s+|Environment=)(["'])(\w+=.*)\1\z)re");
        text = text.remove(invisible).trimmed().remove(prompt).replace(quotedWhole, "\\2");
        const auto named = assignment.match(text);
        const QString name = named.captured(2);
        const bool isAddress = named.captured(3).contains(QRegularExpression(R"(\A["']?[\w+]+://)"));
        if (named.hasMatch() && name != "REDISCLI_AUTH" && (isAddress || !ConnectionParts::isOption(name))) {
            // REDIS_PASSWORD=... is not to be looked up as a host.
            m_namesHost = name.contains(QRegularExpression(
                R"((?i)(host(name)?|url|uri|dsn|server|node|addr(ess)?|endpoint|location)s?\z)"));
            m_isSecret = !isAddress && !m_namesHost &&
                         name.contains(QRegularExpression("(?i)pass|pw|auth|secret|token|key"));
            m_kindOfName = kindNamedIn(name);
            text = named.captured(3);
        }
        const auto inner = quoted.match(text);
        return inner.hasMatch() ? inner.captured(1).replace("\\/", "/").trimmed() : text.remove(comment);
    }

    /// Their hosts add up, and all else must agree.
    Result<void> readAddresses(const QString& text) {
        const QStringList urls = urlsIn(text);
        for (const QString& url : urls) {
            if (urls.size() > 1 && url.section("://", 0, 0) != urls.front().section("://", 0, 0)) {
                return wrongConnection(
                    QObject::tr("it has several addresses of different kinds. Give only one"));
            }
            if (auto read = readAddress(url); !read) {
                return read;
            }
        }
        return m_hosts.isEmpty() ? Result<void>() : m_parts.set("host", m_hosts.join(','));
    }

    Result<void> readAddress(const QString& text) {
        static const QRegularExpression url(R"(\A([A-Za-z][\w+.-]*)://(.*)\z|\A(unix):(/.*)\z)");
        static const QRegularExpression withSettings(R"((\A|[,;\s])\s*[A-Za-z]\w*\s*=)");
        static const QRegularExpression withQuery(R"(\A[^=]*\?\w+=)");
        if (m_isSecret) {
            return wrongConnection(QObject::tr("this line gives a password. Give the one with the address"));
        }
        if (const auto parts = url.match(text); parts.hasMatch()) {
            const int first = parts.hasCaptured(1) ? 1 : 3;
            return readScheme(parts.captured(first).toLower()).and_then([&] {
                return readAfterScheme(parts.captured(first + 1));
            });
        }
        m_needsPort = true;
        return text.contains(withSettings) && !text.contains(withQuery) ? readSettings(text)
                                                                        : readAfterScheme(text);
    }

    Result<void> readScheme(const QString& scheme) {
        static const QRegularExpression known(
            R"(\A(?:(?<redis>redis|valkey|keydb|rediscache)(?<s>s)?|(?<memcached>(?:py)?memcached?|pylibmc)(?<t>s)?|tcp|unix|(?<u>tls|ssl)|sentinel))"
            R"((?:[+-](?:(?<v>tls|ssl)|sentinel|unix|socket|cluster|tcp))?\z)");
        const auto match = known.match(scheme);
        if (!match.hasMatch()) {
            return wrongConnection(QObject::tr(
                "it must start with redis://, rediss://, redis+sentinel:// or memcached://, or be a host with its port"));
        }
        m_parts.hasSentinels = scheme.endsWith("sentinel");
        m_isTcp = scheme == "tcp";
        if (match.hasCaptured(u"memcached")) {
            m_parts.kind = ServerKind::Memcached;
        } else if (scheme != "unix" && !m_isTcp) {
            m_parts.kind = ServerKind::Redis;
        }
        const bool isSecure = std::ranges::any_of(std::array{u"s", u"t", u"u", u"v"}, [&](const auto* group) {
            return match.hasCaptured(QStringView(group));
        });
        return isSecure ? m_parts.set("tls", "on") : Result<void>();
    }

    Result<void> readAfterScheme(QString rest) {
        // A password is seldom escaped. It runs to the last @ before the options, which may have one too.
        static const QRegularExpression firstOption(R"(\?[A-Za-z_][\w.\[\]%-]*=)");
        const qsizetype query = rest.contains(firstOption) ? rest.indexOf(firstOption) : rest.size();
        const qsizetype at = rest.startsWith('/') ? -1 : rest.first(query).lastIndexOf('@');
        const QString login = rest.left(std::max<qsizetype>(at, 0));
        rest = rest.sliced(at + 1);
        if (m_parts.hasSentinels && rest.contains('#')) {
            std::ignore = m_parts.set("group", decoded(rest.section('#', 1)));
            rest = rest.section('#', 0, 0);
        }
        // As in redis-cli, a login without a colon is a password.
        const bool hasUser = login.contains(':');
        const Options options = optionsIn(rest.section('?', 1));
        const auto endsLogin = [](const Option& option) {
            return (option.value.isEmpty() || (option.name + option.value).contains('@')) &&
                   !ConnectionParts::isOption(option.name);
        };
        if (std::ranges::any_of(options, endsLogin)) {
            return wrongConnection(QObject::tr(
                "what follows the ? is not a list of options. In a password, write ? as %3F and & as %26"));
        }
        return m_parts.set("user", hasUser ? decoded(login.section(':', 0, 0)) : QString())
            .and_then([&] { return m_parts.set("password", decoded(hasUser ? login.section(':', 1) : login)); })
            .and_then([&] { return readPlace(rest.section('?', 0, 0)); })
            .and_then([&] { return m_parts.take(options); });
    }

    static Options optionsIn(const QString& query) {
        Options options;
        const QStringList pairs = QString(query).replace("&amp;", "&").split('&', Qt::SkipEmptyParts);
        // phpredis takes the user and the password as a list.
        auto listed =
            std::ranges::count_if(pairs, [](const QString& pair) { return pair.startsWith("auth[]="); });
        for (const QString& pair : pairs) {
            Option option{decoded(pair.section('=', 0, 0)), decoded(pair.section('=', 1))};
            if (option.name == "auth[]" && std::exchange(listed, 0) == 2) {
                option.name = "user";
            }
            options.push_back(option);
        }
        return options;
    }

    Result<void> readPlace(const QString& place) {
        static const QRegularExpression socket(R"(\A(/.+?)(?:/(\d+))?\z)");
        static const QRegularExpression path(R"(\A(?:([^/]*[^/\d][^/]*)(?:/|\z))?(\d*)/?\z)");
        const auto setDatabase = [this](const QString& number) {
            return number.isEmpty() ? Result<void>() : m_parts.set("db", number);
        };
        // To other clients, no host at all means this machine.
        if (place.contains(QRegularExpression(R"(\A/\d+\z)"))) {
            return setHosts("127.0.0.1").and_then([&] { return setDatabase(place.sliced(1)); });
        }
        if (const auto local = socket.match(place); local.hasMatch()) {
            return m_parts.set("host", decoded(local.captured(1))).and_then([&] {
                return setDatabase(local.captured(2));
            });
        }
        const auto tail = path.match(place.section('/', 1));
        const QString group = tail.captured(1);
        // Never echoed: with the @ forgotten, this is part of the password.
        if (!tail.hasMatch() || (!group.isEmpty() && (!m_parts.hasSentinels || group.contains('&')))) {
            return wrongConnection(QObject::tr(
                "what follows the slash is not a database number, and a password must be followed by @ and the host"));
        }
        return setHosts(place.section('/', 0, 0))
            .and_then([&] { return setDatabase(tail.captured(2)); })
            .and_then([&] { return group.isEmpty() ? Result<void>() : m_parts.set("group", decoded(group)); });
    }

    Result<void> setHosts(const QString& hosts) {
        static const QRegularExpression between(R"(\s*[,;]\s*|(?<=\d)\s+)");
        static const QRegularExpression withPort(R"(\A(\[[^\]]+\]|[^:&=]+)(:\d+)?\z)");
        const QStringList all = hosts.split(between, Qt::SkipEmptyParts);
        // Before any option is named, which could be more of a password.
        if (all.filter(withPort) != all) {
            return wrongConnection(QObject::tr(
                "a host needs a name, its port must be a number, and a password must be followed by @ and the host"));
        }
        m_hosts += all;
        return {};
    }

    /// As .NET and Azure have it: `cache1:6380,password=pw,ssl=True`.
    Result<void> readSettings(const QString& text) {
        static const QRegularExpression atWords(R"(\s*;\s*|\s+(?=\w+=))");
        static const QRegularExpression afterSemicolon(R"(;\s*(\w+)=)");
        for (const auto& match : afterSemicolon.globalMatch(text.contains(',') ? text : QString())) {
            if (ConnectionParts::isOption(match.captured(1))) {
                return wrongConnection(
                    QObject::tr("it has both commas and semicolons between its options. Use one of them"));
            }
        }
        QStringList hosts;
        Options options;
        for (const QString& piece : text.contains(',') ? text.split(',', Qt::SkipEmptyParts)
                                                       : text.split(atWords, Qt::SkipEmptyParts)) {
            if (!piece.contains('=') && options.empty()) {
                hosts += piece.trimmed();
            } else if (!piece.trimmed().isEmpty()) {
                options.push_back({piece.section('=', 0, 0).trimmed(), piece.section('=', 1).trimmed()});
            }
        }
        m_needsPort = false;
        m_isDotNet = true;
        return (hosts.isEmpty() ? Result<void>() : setHosts(hosts.join(','))).and_then([&] {
            return m_parts.take(options);
        });
    }

    Result<void> readCommand(const RedisCliCommand& command) {
        m_parts.kind = ServerKind::Redis;
        for (const QString& url : command.urls) {
            if (auto read = readAddresses(url); !read) {
                return read;
            }
        }
        if (command.hasRedisCommand) {
            m_parts.ignored += QObject::tr("the command after the options");
        }
        return m_parts.take(command.options).and_then([this] {
            return m_parts.valueOf("host").isEmpty() ? m_parts.set("host", "127.0.0.1") : Result<void>();
        });
    }

    /// Nothing if only the server can tell.
    [[nodiscard]] std::optional<ServerKind> kind(const QString& hosts) const {
        const auto byPort = kindOfPort(hosts);
        for (const auto& told : {m_parts.kind, m_parts.impliedKind(), m_kindOfName}) {
            if (told) {
                return told;
            }
        }
        if (m_isTcp || (m_isDotNet && hosts.contains(','))) {
            return byPort.value_or(ServerKind::Redis);
        }
        return hosts.contains(',') ? std::optional(byPort.value_or(ServerKind::Memcached)) : std::nullopt;
    }

    Result<ConnectionString> finish() {
        const QString host = m_parts.valueOf("host");
        const QString port = m_parts.valueOf("port");
        const bool hasPort = host.startsWith('/') || !port.isEmpty() || host.section(']', -1).contains(':');
        if (m_isDotNet && !hasPort && m_parts.valueOf("tls") == "on" && m_parts.valueOf("group").isEmpty()) {
            std::ignore = m_parts.set("port", "6380");
        }
        const QString hosts = port.isEmpty() ? host : host + ":" + port;
        const auto known = kind(hosts);
        // A lone word is not echoed or looked up, because it may be a password in the wrong field.
        if (!hasPort && (!known || (m_needsPort && !(m_kindOfName && m_namesHost)))) {
            return wrongConnection(
                QObject::tr("it must start with redis:// or memcached://, or have a port, as in HOST:6379"));
        }
        const ServerKind likelier =
            known.value_or(kindOfPort(hosts).value_or(kindNamedIn(hosts).value_or(ServerKind::Redis)));
        return m_parts.toUrl(likelier).map([&](const Url& url) {
            ConnectionString read{{url}, m_parts.ignored, true};
            const auto other =
                m_parts.toUrl(likelier == ServerKind::Redis ? ServerKind::Memcached : ServerKind::Redis);
            if (!known && other) {
                read.candidates.push_back(*other);
            }
            return read;
        });
    }

    ConnectionParts m_parts;
    std::optional<ServerKind> m_kindOfName; ///< Of the variable that it is assigned to.
    bool m_namesHost = false;               ///< That variable does.
    bool m_isSecret = false;
    QStringList m_hosts;
    bool m_isTcp = false;
    bool m_isDotNet = false; ///< Its usual port for TLS is 6380.
    bool m_needsPort = false;
};

} // namespace

Result<ConnectionString> ConnectionString::read(const QString& text) {
    constexpr qsizetype longest = 16384;
    if (text.size() <= longest && hasMisplacedPassword(text)) {
        return wrongConnection(
            QObject::tr("a password stands inside another option. Put & between the options"));
    }
    const auto own = Url::parse(text.toStdString());
    if (text.size() > longest || (own && urlsIn(text).size() == 1)) {
        return own.map([](const Url& url) { return ConnectionString{{url}}; });
    }
    return ConnectionReader().read(text);
}

std::optional<Url> ConnectionString::byUsualPort() const {
    const Url& first = candidates.front();
    const bool isKnown =
        candidates.size() == 1 || kindOfPort(QString::fromStdString(first.endpoints.front().name()));
    return isKnown ? std::optional(first) : std::nullopt;
}

QString ConnectionString::account() const {
    const Url& url = candidates.front();
    QString text = candidates.size() == 1
                       ? QObject::tr("Understood as %1").arg(displayText(url.text()))
                       : QObject::tr("Understood as Redis or memcached, whichever answers at %1")
                             .arg(displayText(url.endpoints.front().name()));
    text +=
        url.password.empty() && url.sentinel.password.empty() ? QString() : QObject::tr(", with a password");
    if (!ignored.isEmpty()) {
        text += "\n" + QObject::tr("Ignored, as only for another client: %1.").arg(ignored.join(", "));
    }
    return text;
}

} // namespace herdlock::ops
