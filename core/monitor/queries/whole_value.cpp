#include "monitor/queries/whole_value.h"

#include "base/files/save_file.h"
#include "base/values/json.h"
#include "base/values/preview.h"
#include "herdlock/store/text.h"

namespace herdlock::ops {
namespace {

/// One member to a line, in the server's order.
std::string jsonOfMembers(KeyType type, const std::vector<std::string>& texts) {
    const bool isPaired = textsPerMember(type) == 2;
    std::string json = isPaired ? "{" : "[";
    for (std::size_t i = 0; i < texts.size(); ++i) {
        const char* beforeMember = i == 0 ? "\n  " : ",\n  ";
        json += (isPaired && i % 2 == 1 ? ": " : beforeMember) +
                jsonString(QByteArrayView(texts[i]).isValidUtf8() ? texts[i] : escapeKey(texts[i]))
                    .value_or("null");
    }
    return json + (isPaired ? "\n}\n" : "\n]\n");
}

Result<std::string> readRest(Inspector& inspector, const std::string& key, const Head& start, std::size_t limit,
                             const std::stop_token& stop) {
    const auto tooBig = [] { return failure(ErrorCode::TooBig, std::string()); };
    if (isCollection(start.facts.type)) {
        return inspector.members(key, start.facts.type, limit, stop)
            .map(std::bind_front(jsonOfMembers, start.facts.type));
    }
    if (start.whole || start.length > limit) {
        return start.whole ? Result<std::string>(start.value.bytes) : tooBig();
    }
    return inspector.head(key, limit).and_then([&](std::optional<Head> all) -> Result<std::string> {
        if (!all || all->facts.type != start.facts.type) {
            return failure(ErrorCode::InvalidArgument, QObject::tr("The key has changed while it was read."));
        }
        return all->whole ? Result<std::string>(std::move(all->value.bytes)) : tooBig();
    });
}

} // namespace

Result<std::string> readWholeValue(const Session& session, const std::string& key, std::size_t limit,
                                   const std::stop_token& stop) {
    const Masks masks = session.masks();
    return session.inspector()
        .head(key, previewLimit)
        .and_then([&](const std::optional<Head>& start) -> Result<std::string> {
            if (!start) {
                return failure(ErrorCode::NotFound,
                               QObject::tr("There is no key %1.").arg(masks.displayText(key)));
            }
            auto whole = readRest(session.inspector(), key, *start, limit, stop);
            if (!whole && whole.error().code == ErrorCode::TooBig) {
                return failure(
                    ErrorCode::TooBig,
                    QObject::tr("The value is larger than the limit of %1.").arg(displaySize(limit)));
            }
            const auto holdsId = [&](const QString& text) { return masks.in(text) != text; };
            if (whole && (holdsId(QString::fromLatin1(QByteArrayView(*whole))) ||
                          holdsId(Preview::of(*start).decoded))) {
                return failure(
                    ErrorCode::Unsupported,
                    QObject::tr(
                        "The value holds a session id, which is a credential, so it stays on the server."));
            }
            return whole;
        });
}

Result<QString> saveWholeValue(const Session& session, const std::string& key, const QString& path,
                               const std::stop_token& stop) {
    return readWholeValue(session, key, largestSavedValue, stop).and_then([&](const std::string& bytes) {
        return saveFile(path, QByteArray::fromRawData(bytes.data(), std::ssize(bytes))).map([&] {
            return QObject::tr("Saved %1 (%2).").arg(path, displaySize(bytes.size()));
        });
    });
}

} // namespace herdlock::ops
