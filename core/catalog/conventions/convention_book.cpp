#include "catalog/conventions/convention_book.h"

#include "base/files/toml_writer.h"
#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

Conventions readFolder(const TomlFolder& folder, const ConventionList& models) {
    Conventions read;
    for (const QString& name : folder.names()) {
        auto convention =
            folder.open(name).and_then([&](TomlReader file) { return readConvention(name, file, models); });
        if (convention) {
            read.all.push_back(std::make_shared<const Convention>(std::move(*convention)));
        } else {
            const auto pattern = KeyPattern::parseOfLocks(trimmed(
                TomlReader::salvage(folder.pathOf(name).value_or(""), "pattern").text("pattern").value_or("")));
            read.broken.push_back(
                {name, displayText(convention.error()), pattern ? std::optional(*pattern) : std::nullopt});
        }
    }
    return read;
}

/// A declaration goes before any convention that is less specific, so that `lock:user:*` can be data among
/// the locks of `lock:*`. Between equals, data is the safer guess.
void putDeclarationsInPlace(ConventionList& own) {
    const auto rank = [](const auto& each) {
        return std::pair(each->pattern ? each->pattern->specificity() : 0, each->kind == LockKind::Data);
    };
    const auto declared =
        std::ranges::stable_partition(own, [](const auto& each) { return !each->isDeclaration; });
    for (auto next = declared.begin(); next != own.end(); ++next) {
        std::rotate(
            std::find_if(own.begin(), next, [&](const auto& each) { return rank(each) <= rank(*next); }), next,
            next + 1);
    }
}

} // namespace

bool Conventions::Broken::mayCover(std::string_view lock, const Convention& convention) const {
    if (pattern) {
        return Convention{.pattern = pattern, .prefix = Convention::Prefix::Any}.partsOf(lock).has_value();
    }
    return !conventionNamed(shipped(), name) || name.compare(convention.name, Qt::CaseInsensitive) == 0;
}

const ConventionList& Conventions::shipped() {
    static const ConventionList list = [] {
        const Conventions read = readFolder(TomlFolder(":/conventions"), {});
        if (!read.broken.empty()) {
            qFatal("%s", qPrintable(read.broken.front().message));
        }
        return read.all;
    }();
    return list;
}

ConventionBook::ConventionBook(const QString& directory, std::string urlPrefix)
    : m_folder(directory), m_urlPrefix(std::move(urlPrefix)) {
    reload();
}

std::shared_ptr<const Conventions> ConventionBook::reload() {
    const std::scoped_lock reloading(m_reloading);
    Conventions read = readFolder(m_folder, Conventions::shipped());
    putDeclarationsInPlace(read.all);
    std::ranges::copy_if(
        Conventions::shipped(), std::back_inserter(read.all),
        [own = read.all](const auto& shipped) { return !conventionNamed(own, shipped->name); });
    // A convention that is broken, replaced or switched off still hides its secrets.
    for (const auto& shipped : Conventions::shipped()) {
        m_maskPrefixes.insert(shipped->mask.begin(), shipped->mask.end());
    }
    for (const QString& name : m_folder.names()) {
        const auto prefixes = TomlReader::salvage(m_folder.pathOf(name).value_or(""), "mask").list("mask");
        std::ranges::copy_if(prefixes.value_or(std::vector<std::string>()),
                             std::inserter(m_maskPrefixes, m_maskPrefixes.end()),
                             std::not_fn(&std::string::empty));
    }
    read.masks = Masks({m_maskPrefixes.begin(), m_maskPrefixes.end()}, m_urlPrefix);
    std::erase_if(read.all, [](const auto& convention) { return !convention->enabled; });
    for (auto& convention : read.all) {
        // The prefix of a cache of sessions is often the start of their names.
        const auto& pattern = convention->pattern;
        if (const std::size_t cut =
                pattern && !convention->mask.empty() ? overlapOf(m_urlPrefix, pattern->start()) : 0;
            cut > 0) {
            convention = std::make_shared<const Convention>(convention->withoutStart(cut));
        }
    }
    const std::scoped_lock lock(m_mutex);
    return m_current = std::make_shared<const Conventions>(std::move(read));
}

std::shared_ptr<const Conventions> ConventionBook::current() const {
    const std::scoped_lock lock(m_mutex);
    return m_current;
}

Result<void> ConventionBook::add(const QString& name, const TomlFields& fields) {
    if (conventionNamed(Conventions::shipped(), name)) {
        return failure(
            ErrorCode::InvalidArgument,
            QObject::tr("The name '%1' is taken, by a convention that comes with Herdlock.").arg(name));
    }
    return check(name, fields).and_then([&] { return m_folder.add({name, fields}); }).map([this] { reload(); });
}

Result<void> ConventionBook::change(const QString& name, const TomlFields& fields) {
    return check(name, fields)
        .and_then([&] { return m_folder.pathOf(name); })
        .and_then([&](const QString& path) { return editToml(path, fields); })
        .map([this] { reload(); });
}

Result<void> ConventionBook::remove(const QString& name) {
    if (!m_folder.names().contains(name)) {
        return failure(
            ErrorCode::InvalidArgument,
            (conventionNamed(Conventions::shipped(), name)
                 ? QObject::tr(
                       "'%1' comes with Herdlock. To switch it off, give it a file with enabled = false.")
                 : QObject::tr("You have no convention called '%1'."))
                .arg(name));
    }
    return m_folder.remove(name).map([this] { reload(); });
}

Result<void> ConventionBook::check(const QString& name, const TomlFields& fields) {
    TomlReader form = TomlReader::of(fields);
    return readConvention(name, form, Conventions::shipped())
        .and_then([&](const Convention& wanted) -> Result<void> {
            const auto conventions = reload();
            for (const auto& other : conventions->all) {
                if (other->isDeclaration && other->name != name && other->value == wanted.value &&
                    other->glob() == wanted.glob()) {
                    return failure(
                        ErrorCode::InvalidArgument,
                        QObject::tr("These keys are already declared, by '%1'. Change or remove that one.")
                            .arg(other->name));
                }
            }
            return {};
        });
}

} // namespace herdlock::ops
