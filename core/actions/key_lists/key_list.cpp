#include "actions/key_lists/key_list.h"

#include "actions/key_lists/json_list.h"
#include "actions/key_lists/line_list.h"
#include "actions/key_lists/sitemap.h"
#include "actions/key_lists/table_list.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace herdlock::ops {
namespace {

QStringDecoder decoderFor(const QByteArray& content) {
    return QStringDecoder(QStringConverter::encodingForData(content).value_or(QStringConverter::Utf8),
                          QStringConverter::Flag::Stateless);
}

bool startsAsMarkup(const QString& start) {
    static const QRegularExpression markup(R"(\A\s*<([?!]|[A-Za-z][\w:-]*(\s|>\s*(<|\n))))");
    return start.contains(markup);
}

Result<void> readText(QString text, Given given, KeyCollector& keys) {
    text.replace("\r\n", "\n").replace('\r', '\n');
    if (startsAsJson(text)) {
        return readJsonList(text, keys);
    }
    // Before tables, because a log has commas and semicolons too.
    static const QRegularExpression firstLine(R"(\S.*)");
    const auto first = firstLine.match(text.left(8192));
    if (const auto kind = keys.column().isEmpty() ? kindOfOutput(first.captured()) : std::nullopt) {
        return wrongLine(static_cast<std::size_t>(text.left(first.capturedStart()).count('\n')) + 1, *kind);
    }
    return readTable(text.toStdString(), given, keys).and_then([&](bool wasTable) {
        return wasTable ? Result<void>() : readLines(text, given, keys);
    });
}

Result<void> readContent(const QByteArray& content, const QString& name, KeyCollector& keys,
                         ListLoader& loader) {
    const auto wrong = [](const QString& cause) { return failure(ErrorCode::InvalidArgument, cause); };
    if (content.startsWith("PK\x03\x04") || content.startsWith("\xd0\xcf\x11\xe0")) {
        return wrong(QObject::tr(
            "this seems to be a workbook or a ZIP archive. From a spreadsheet, save it as CSV UTF-8."));
    }
    if (startsAsMarkup(decoderFor(content)(content.left(1024)))) {
        return readSitemap(content, keys, loader);
    }
    QStringDecoder decoder = decoderFor(content);
    QString text = decoder(content);
    if (QStringView(text).trimmed().isEmpty()) {
        return wrong(QObject::tr("it is empty."));
    }
    static const QRegularExpression ofTable(R"((?i)\.[ct]sv(\.gz)?\z)");
    const bool isBinary = text.contains(QChar(0));
    auto read = isBinary
                    ? Result<void>()
                    : readText(std::move(text), name.contains(ofTable) ? Given::TableFile : Given::File, keys);
    // Excel's plain CSV is in a local code page, which matters only if it touches a key.
    const auto isGarbled = [](const std::string& key) { return key.find("\ufffd") != std::string::npos; };
    if (isBinary || (read && decoder.hasError() && std::ranges::any_of(keys.list.keys, isGarbled))) {
        return wrong(QObject::tr("it is not text in UTF-8. From a spreadsheet, save it as CSV UTF-8."));
    }
    return read;
}

ListResult collect(const QString& from, const ListChoice& choice,
                   const std::function<Result<void>(KeyCollector&)>& read) {
    auto keys = KeyCollector::of(choice);
    if (!keys) {
        return failure(keys);
    }
    keys->list.from = from;
    auto done = read(*keys);
    if (done && keys->list.keys.empty()) {
        done = failure(ErrorCode::InvalidArgument, QObject::tr("it holds no keys."));
    }
    if (!done) {
        return tl::unexpected(ListError(
            failure(done.error().code, from + ": " + displayText(done.error())).value(), keys->list.columns));
    }
    return std::move(keys->list);
}

} // namespace

ListResult KeyList::readFrom(const QString& place, const ListChoice& choice, const std::stop_token& stop,
                             Downloads* kept) {
    const QString name = ListLoader::titleOf(place);
    return collect(name, choice, [&](KeyCollector& keys) {
        ListLoader loader(place, stop, kept);
        return loader.load(place).and_then(
            [&](const QByteArray& content) { return readContent(content, name, keys, loader); });
    });
}

ListResult KeyList::ofBytes(const QByteArray& content, const QString& name, const ListChoice& choice) {
    return collect(name, choice, [&](KeyCollector& keys) {
        ListLoader loader;
        return loader.unpack(content).and_then(
            [&](const QByteArray& plain) { return readContent(plain, name, keys, loader); });
    });
}

ListResult KeyList::ofText(const QString& text, const ListChoice& choice) {
    return collect(QObject::tr("typed keys"), choice, [&](KeyCollector& keys) {
        ListLoader loader;
        return startsAsMarkup(text.left(1024)) ? readSitemap(text.toUtf8(), keys, loader)
                                               : readText(text, Given::Typed, keys);
    });
}

Result<void> checkKeyCount(std::size_t count) {
    if (count > mostWarmKeys) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("a run takes at most %L1 keys. Split the list.").arg(mostWarmKeys));
    }
    return {};
}

} // namespace herdlock::ops
