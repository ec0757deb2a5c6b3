#include "ops/conventions/convention_book.h"

#include "ops/files/toml_writer.h"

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
    std::vector<std::string> leads;
    for (const auto& shipped : Conventions::shipped()) {
        leads.insert(leads.end(), shipped->mask.begin(), shipped->mask.end());
        if (!conventionNamed(read.all, shipped->name)) {
            read.all.push_back(shipped);
        }
    }
    // A convention that is switched off still hides its secrets.
    for (const auto& convention : read.all) {
        std::ranges::copy_if(convention->mask, std::back_inserter(leads),
                             [&](const std::string& lead) { return std::ranges::count(leads, lead) == 0; });
    }
    read.masks = Masks(std::move(leads), m_urlPrefix);
    std::erase_if(read.all, [](const auto& convention) { return !convention->enabled; });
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
        .and_then([&](const Convention&) { return m_folder.freePathOf(name); })
        .and_then([&](const QString& path) { return writeToml(path, fields); })
        .map([this] { reload(); });
}

} // namespace herdlock::ops
