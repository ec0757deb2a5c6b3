#include "diagnosis/locks/lock_identity.h"

#include "catalog/conventions/lock_clues.h"

#include <QCryptographicHash>

namespace herdlock::ops {
namespace {

QString digestOf(std::string_view bytes) {
    return QCryptographicHash::hash(displayText(bytes).toUtf8(), QCryptographicHash::Sha256).toHex().left(12);
}

struct Fit {
    std::shared_ptr<const Convention> convention = Convention::unknown();
    std::optional<NameParts> parts{}; ///< Nothing if only the value fits.
    Placeholders groups{};
};

/// Makes a lock of one key, step by step.
class Recognition {
public:
    Recognition(const LockNames& names, std::string_view name, const Head& head, ServerKind server)
        : m_names(names), m_name(name), m_head(head), m_server(server), m_named(names.keyOf(name)) {}

    std::optional<LockIdentity> run(WallTime now) {
        findByName();
        if (!m_head.whole || m_isData) {
            return std::nullopt;
        }
        m_lock.token = isString() ? LockToken::parse(m_head.value.bytes) : std::nullopt;
        if (m_lock.token) {
            m_fit = fitOfToken();
        } else if (!m_fit) {
            m_fit = fitByValue();
        }
        if (!m_fit && !m_declared && !isSuggestedByName()) {
            return std::nullopt;
        }
        const Fit fit = m_fit.value_or(Fit());
        m_lock.convention = fit.convention;
        m_lock.declaration = m_declared ? m_declared->convention : nullptr;
        m_lock.hasConnectionsName = m_named.has_value();
        m_lock.isKnownByName = fit.parts || m_lock.token;
        findGuardedKey(fit);
        if (m_lock.token) {
            readToken(*m_lock.token);
        } else {
            readValue(fit, now);
        }
        decideKind(fit);
        decideTimes();
        findBrokenFile();
        return std::move(m_lock);
    }

private:
    [[nodiscard]] bool isString() const { return m_head.facts.type == KeyType::String; }

    /// The first convention that fits wins. If it takes any value, the next is still wanted for the release.
    void findByName() {
        for (const auto& convention : m_names.conventions().all) {
            auto parts = m_names.partsOf(*convention, m_name);
            // A library may change its tokens, but an operator who gave a shape meant it.
            m_hasConventionsName |= parts && conventionNamed(Conventions::shipped(), convention->name);
            auto groups = parts ? convention->read(m_head, m_server) : std::nullopt;
            if (!groups ||
                (m_declared && (convention->takesAnyValue() || convention->kind == LockKind::Data))) {
                continue;
            }
            m_isData = convention->kind == LockKind::Data;
            (convention->takesAnyValue() ? m_declared : m_fit) = {convention, std::move(parts),
                                                                  std::move(*groups)};
            if (m_fit || m_isData) {
                return;
            }
        }
    }

    [[nodiscard]] std::optional<Fit> fitByValue() const {
        for (const auto& convention : m_names.conventions().all) {
            const bool isClassic = convention->neverDeleted && convention->lockName() == LockName();
            auto groups = !convention->pattern || (m_named && isClassic) ? convention->read(m_head, m_server)
                                                                         : std::nullopt;
            if (groups && convention->kind != LockKind::Data && (isClassic || isTelling(*groups))) {
                return Fit{convention, std::nullopt, std::move(*groups)};
            }
        }
        return std::nullopt;
    }

    /// Whether a value that has these groups points to a library.
    [[nodiscard]] bool isTelling(const Placeholders& groups) const {
        constexpr qsizetype shortestInOneCase = 24;
        const auto found = groups.find("token");
        if (found == groups.end()) {
            // Anybody might write LOCK or a UUID under a name such as lock:hot.
            return !isString() || !(m_named || hasLockWord(m_name));
        }
        // A short one in one letter case is more likely a holder's name, or an id in the application's data.
        const QString token = displayText(found->second);
        return token.size() >= shortestInOneCase || !(token.isLower() || token.isUpper());
    }

    /// Herdlock's own token is a lock under any name, and guards what that name's library would.
    [[nodiscard]] Fit fitOfToken() const {
        Fit best;
        for (const auto& convention : m_names.conventions().all) {
            // The shortest prefix, or every name with "lock:" in it would be taken for a classic one.
            if (auto parts = m_names.partsOf(*convention, m_name);
                parts && convention->guards &&
                (!best.parts || parts->prefix.size() < best.parts->prefix.size())) {
                best = {convention, std::move(parts)};
            }
        }
        return best;
    }

    [[nodiscard]] bool isSuggestedByName() const {
        const KeyType type = m_head.facts.type;
        const bool isShort = m_head.value.bytes.size() <= shortLockValue &&
                             (isString() || type == KeyType::Hash || type == KeyType::SortedSet);
        return (m_named && isString()) || (isShort && (m_named || m_hasConventionsName || hasLockWord(m_name)));
    }

    void findGuardedKey(const Fit& fit) {
        auto& guards = m_lock.guards;
        if (m_declared && m_declared->parts) {
            guards = m_declared->convention->keyOf(*m_declared->parts);
        }
        if (!guards && fit.parts && !(m_named && m_names.isDeclared(*m_named))) {
            guards = fit.convention->keyOf(*fit.parts);
        } else if (!guards) {
            guards = m_named;
        }
        const std::string covers = fit.parts ? fillIn(fit.convention->covers, fit.parts->captures) : "";
        m_lock.subject = m_names.conventions().masks.displayText(guards.value_or(covers));
        m_recipe = guards && fit.convention->regenerates ? m_names.recipes().find(*guards) : nullptr;
        m_lock.recipe = m_recipe != nullptr ? std::optional(m_recipe->name) : std::nullopt;
    }

    void readStamp() {
        if (const std::uint64_t stamp = m_head.stamp.value_or(0); stamp != 0) {
            m_lock.stamp = digestOf(m_head.value.bytes).left(4) + "-" + QString::number(stamp);
        }
    }

    void readToken(const LockToken& token) {
        // Its value is still where the application keeps it.
        Convention own = *conventionNamed(Conventions::shipped(), "herdlock");
        own.databases = m_lock.convention->databases;
        m_lock.convention = std::make_shared<const Convention>(std::move(own));
        m_lock.holder = QString::fromStdString(token.holder());
        m_lock.takenAt = token.acquired;
        m_lock.valueTells = LockIdentity::Value::Taking;
        m_lock.hasToken = true;
        m_lock.instance = m_lock.digest = displayText(token.id);
        readStamp();
    }

    void readValue(const Fit& fit, WallTime now) {
        const std::string& value = m_head.value.bytes;
        const auto group = [&](const char* name) {
            const auto found = fit.groups.find(name);
            return found == fit.groups.end() ? std::nullopt : std::optional(found->second);
        };
        const auto token = group("token");
        const ValueClues clues = ValueClues::of(token.value_or(value), now);
        const bool namesHolder = checkPlaceholders(fit.convention->holder, fit.groups).has_value();
        m_lock.holder = namesHolder ? displayText(fillIn(fit.convention->holder, fit.groups)) : clues.holder;
        m_lock.takenAt = group("at") ? timeOfTaking(group("at").value_or(""), now) : clues.takenAt;
        m_lock.looksLikeData = m_fit ? false : !isString() || looksLikeData(value);
        m_lock.hasToken = token || looksLikeToken(value);
        m_lock.digest = digestOf(token.value_or(value));
        readStamp();

        // Under a name that no convention vouches for, what looks like a token may be a worker's fixed id.
        // redis-py makes a version 1 UUID for each taking, and writes it without dashes.
        const bool isMadeWhenTaken = m_lock.takenAt && m_lock.hasToken && value.find('-') == std::string::npos;
        if ((token && (fit.parts || !isString())) || isMadeWhenTaken) {
            m_lock.valueTells = LockIdentity::Value::Taking;
            m_lock.instance = m_lock.digest;
            return;
        }
        if (m_lock.hasToken || m_lock.holder || m_lock.takenAt) {
            m_lock.valueTells = LockIdentity::Value::Holder;
        }
        m_lock.instance = isString() ? m_lock.stamp : std::nullopt;
        if (!m_lock.instance && m_lock.hasToken) {
            m_lock.instance = m_lock.digest;
        }
    }

    void decideKind(const Fit& fit) {
        LockKind& kind = m_lock.kind;
        const Convention& listed = m_lock.listedUnder();
        if (m_lock.token || m_declared || (fit.parts && listed.isDeclaration)) {
            kind = m_lock.token ? LockKind::Rebuild : listed.kind;
            return;
        }
        // Nothing but "lock:" in mid-name speaks for account:lock:42.
        const bool isInMidName = fit.parts && !fit.parts->prefix.empty() && !m_lock.hasToken && !m_named &&
                                 listed.lockName() == LockName();
        const bool isOnlyShape = !fit.parts && !m_named && isString();
        kind = isInMidName || isOnlyShape ? LockKind::Possible : listed.kind;
        if (m_recipe != nullptr || (kind == LockKind::Possible && m_named && m_names.expect())) {
            kind = LockKind::Rebuild;
        }
    }

    void decideTimes() {
        using Source = DeclaredTime::Source;
        const Convention& listed = m_lock.listedUnder();
        if (m_lock.kind == LockKind::Possible) {
            m_lock.declared.reset();
        } else if (const auto option = m_names.expect()) {
            m_lock.declared = {*option, Source::Option};
        } else if (m_recipe != nullptr && m_recipe->expect && m_lock.kind == LockKind::Rebuild) {
            m_lock.declared = {*m_recipe->expect, Source::Recipe, m_recipe->name};
        } else if (const auto& stated = listed.expect ? listed : *m_lock.convention; stated.expect) {
            m_lock.declared = {*stated.expect, Source::Convention, stated.name};
        }
        m_lock.usual = m_lock.declared
                           ? m_lock.declared->longest
                           : listed.usual.value_or(m_lock.convention->usual.value_or(usualTimeOf(m_lock.kind)));
    }

    void findBrokenFile() {
        for (const Conventions::Broken& file : m_names.conventions().broken) {
            if (file.mayCover(m_name, *m_lock.convention)) {
                m_lock.brokenFile = file.message;
                return;
            }
        }
        m_lock.brokenFile = m_lock.guards ? m_names.recipes().doubtAbout(*m_lock.guards) : std::nullopt;
    }

    const LockNames& m_names;
    std::string_view m_name;
    const Head& m_head;
    ServerKind m_server;
    std::optional<std::string> m_named; ///< The key that it guards by the connection's lock name.
    std::optional<Fit> m_declared;
    std::optional<Fit> m_fit;
    const Recipe* m_recipe = nullptr;
    bool m_hasConventionsName = false;
    bool m_isData = false;
    LockIdentity m_lock;
};

} // namespace

std::optional<LockIdentity> recognise(const LockNames& names, std::string_view name, const Head& head,
                                      ServerKind server, WallTime now) {
    return Recognition(names, name, head, server).run(now);
}

bool mayBeFreeNamedLock(std::string_view name, const KeyFacts& facts) {
    // The size includes the name, and what the server needs to keep the key.
    const std::uint64_t size = facts.size.value_or(0);
    return facts.type == KeyType::String
               ? size <= name.size() + shortLockValue
               : (facts.type == KeyType::Hash || facts.type == KeyType::SortedSet) && size <= longestLockValue;
}

} // namespace herdlock::ops
