#include "ops/conventions/convention_book.h"

namespace herdlock::ops {
namespace {

Conventions readFolder(const TomlFolder& folder, const ConventionList& models) {
    Conventions read;
    for (const QString& name : folder.names()) {
        auto convention = folder.pathOf(name).and_then(TomlReader::open).and_then([&](TomlReader file) {
            return readConvention(name, file, models);
        });
        if (convention) {
            read.all.push_back(std::make_shared<const Convention>(std::move(*convention)));
        } else {
            read.broken += shown(convention.error());
        }
    }
    return read;
}

} // namespace

const ConventionList& Conventions::shipped() {
    static const ConventionList list = [] {
        const Conventions read = readFolder(TomlFolder(":/conventions"), {});
        if (!read.broken.isEmpty()) {
            qFatal("%s", qPrintable(read.broken.front()));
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
    std::ranges::copy_if(
        Conventions::shipped(), std::back_inserter(read.all),
        [own = read.all](const auto& shipped) { return !conventionNamed(own, shipped->name); });
    // A convention that is broken, replaced or switched off still hides its secrets.
    for (const auto& shipped : Conventions::shipped()) {
        m_leads.insert(shipped->mask.begin(), shipped->mask.end());
    }
    for (const QString& name : m_folder.names()) {
        const auto leads = TomlReader::salvage(m_folder.pathOf(name).value_or(""), "mask").list("mask");
        std::ranges::copy_if(leads.value_or(std::vector<std::string>()), std::inserter(m_leads, m_leads.end()),
                             std::not_fn(&std::string::empty));
    }
    read.masks = Masks({m_leads.begin(), m_leads.end()}, m_urlPrefix);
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
    TomlReader form = TomlReader::of(fields);
    return readConvention(name, form, Conventions::shipped())
        .and_then([&](const Convention&) { return m_folder.add({name, fields}); })
        .map([this] { reload(); });
}

} // namespace herdlock::ops
