#include "actions/key_lists/list_loader.h"

#include "base/text/web_address.h"
#include "base/values/unpack.h"
#include "catalog/sources/http_client.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

tl::unexpected<Error> unloadable(const QString& cause) {
    return failure(ErrorCode::InvalidArgument, cause);
}

tl::unexpected<Error> tooLarge() {
    return unloadable(QObject::tr("it is larger than the limit of %1.").arg(displaySize(largestKeyFile)));
}

tl::unexpected<Error> notFetched(const Error& error) {
    if (error.code == ErrorCode::TooBig) {
        return tooLarge();
    }
    if (error.code == ErrorCode::Cancelled) {
        return failure(error.code, QObject::tr("fetching it was cancelled."));
    }
    return failure(ErrorCode::GeneratorFailed,
                   QObject::tr("it cannot be fetched: %1.")
                       .arg(error.code == ErrorCode::WaitOver ? QObject::tr("it takes over two minutes")
                                                              : displayText(error)));
}

} // namespace

std::optional<QByteArray> Downloads::find(const QUrl& url) const {
    const std::scoped_lock lock(m_mutex);
    return m_contents.contains(url) ? std::optional(m_contents[url]) : std::nullopt;
}

void Downloads::keep(const QUrl& url, const QByteArray& content) {
    const std::scoped_lock lock(m_mutex);
    m_contents[url] = content;
}

bool ListLoader::isUrl(const QString& place) {
    return place.startsWith("http://", Qt::CaseInsensitive) ||
           place.startsWith("https://", Qt::CaseInsensitive);
}

QString ListLoader::titleOf(const QString& place) {
    if (isUrl(place)) {
        const QUrl url(place);
        return url.isValid() && !url.path().contains('@')
                   ? url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment |
                                  QUrl::FullyEncoded)
                   : QObject::tr("the URL");
    }
    if (place.contains("://")) {
        return QObject::tr("the URL");
    }
    return place == "-" ? QObject::tr("standard input")
                        : displayText(QFileInfo(place).fileName().toStdString());
}

Result<QByteArray> ListLoader::load(const QString& place) {
    if (place.contains(QRegularExpression(R"(\A\w+://)")) && !isUrl(place)) {
        return unloadable(QObject::tr("it must start with http:// or https://."));
    }
    return (isUrl(place) ? download(QUrl(place)) : readFile(place))
        .and_then(std::bind_front(&ListLoader::unpack, this));
}

Result<QByteArray> ListLoader::unpack(const QByteArray& content) {
    QByteArray plain = content;
    // A web server may pack a .gz file once more.
    for (int layer = 0; layer < 2 && plain.startsWith("\x1f\x8b"); ++layer) {
        const Decoded unpacked = unpackDeflate({plain.constData(), static_cast<std::size_t>(plain.size())},
                                               static_cast<std::size_t>(m_room) + 1);
        if (unpacked.end == Decoded::End::Limit) {
            return unloadable(
                QObject::tr("unpacked, it is larger than the limit of %1.").arg(displaySize(largestKeyFile)));
        }
        if (unpacked.end != Decoded::End::Whole) {
            return unloadable(QObject::tr("it is gzipped, but damaged or cut short."));
        }
        plain = QByteArray::fromStdString(unpacked.bytes);
    }
    m_room -= plain.size();
    return m_room < 0 ? tooLarge() : Result<QByteArray>(plain);
}

Result<QByteArray> ListLoader::readFile(const QString& path) const {
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly))) {
        return unloadable(QObject::tr("it cannot be read: %1.").arg(file.errorString()));
    }
    QByteArray content;
    for (QByteArray piece;
         std::max(file.size(), qint64{content.size()}) <= m_room && !(piece = file.read(1 << 20)).isEmpty();) {
        content += piece;
    }
    return std::max(file.size(), qint64{content.size()}) > m_room ? tooLarge() : Result<QByteArray>(content);
}

Result<QByteArray> ListLoader::download(QUrl url) const {
    constexpr int mostRedirects = 5;
    const QUrl named = url;
    if (const auto known = m_kept != nullptr ? m_kept->find(named) : std::nullopt) {
        return *known;
    }
    HttpClient client;
    const QDeadlineTimer deadline(2min);
    // The operator's login goes only to the server that it was given for.
    const QUrl start(isUrl(m_start) ? m_start : QString());
    const auto serverOf = [](const QUrl& each) { return std::tuple(each.scheme(), each.host(), each.port()); };
    for (int redirects = 0; redirects <= mostRedirects && isWebAddress(url); ++redirects) {
        url.setUserInfo(serverOf(url) == serverOf(start) && !start.userInfo().isEmpty()
                            ? start.userInfo(QUrl::FullyEncoded)
                            : QString());
        const auto response =
            client.send({.url = url, .headers = {{"accept-encoding", "gzip"}, {"user-agent", "Herdlock"}}},
                        static_cast<std::size_t>(m_room), deadline, m_stop);
        if (!response) {
            return notFetched(response.error());
        }
        if (response->status == 200) {
            QByteArray content = QByteArray::fromStdString(response->body);
            if (m_kept != nullptr) {
                m_kept->keep(named, content);
            }
            return content;
        }
        const QUrl next = url.resolved(QUrl::fromEncoded(response->headers.value("location")));
        if (response->status / 100 != 3 || (next.scheme() != "https" && next.scheme() != url.scheme())) {
            return notFetched(
                failure(ErrorCode::Unreachable, QObject::tr("the server answers HTTP %1").arg(response->status))
                    .value());
        }
        url = next;
    }
    return unloadable(isWebAddress(url) ? QObject::tr("it redirects more than %1 times.").arg(mostRedirects)
                                        : QObject::tr("it is not a valid URL."));
}

} // namespace herdlock::ops
