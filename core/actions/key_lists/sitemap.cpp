#include "actions/key_lists/sitemap.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>
#include <QXmlStreamReader>

namespace herdlock::ops {
namespace {

constexpr qsizetype mostSitemaps = 5000;
constexpr int deepestElement = 32;

tl::unexpected<Error> wrongAt(const QXmlStreamReader& xml, qsizetype skippedLines, const QString& cause) {
    return wrongLine(static_cast<std::size_t>(xml.lineNumber() + skippedLines), cause);
}

class SitemapReader {
public:
    SitemapReader(KeyCollector& keys, ListLoader& loader) : m_keys(keys), m_loader(loader) {}

    Result<void> run(const QByteArray& content) {
        auto read = readOne(content);
        // The list grows if an index names another.
        for (qsizetype i = 0; read && i < m_sitemaps.size(); ++i) {
            const QString place = placeOf(m_sitemaps[i]);
            read = m_loader.load(place)
                       .and_then(std::bind_front(&SitemapReader::readOne, this))
                       .map_error([&](const Error& error) {
                           return failure(error.code, QObject::tr("its sitemap %1: %2")
                                                          .arg(ListLoader::titleOf(place), displayText(error)))
                               .value();
                       });
        }
        QString& from = m_keys.list.from;
        if (m_filesBeside > 0) {
            from = QObject::tr("%1 and its sitemaps, %2 of them from its folder")
                       .arg(from, QString::number(m_filesBeside));
        } else if (!m_sitemaps.isEmpty()) {
            from = QObject::tr("%1 and its sitemaps").arg(from);
        }
        return read;
    }

private:
    /// An index on disk usually has its sitemaps beside it, as on the web server.
    QString placeOf(const QString& location) {
        const QString& start = m_loader.start();
        const QUrl url(location);
        const QString path = QFileInfo(start).dir().path() + url.path();
        const bool isBeside = !ListLoader::isUrl(start) && start != "-" && !url.hasQuery() &&
                              !url.path().contains("..") && url.host() == QUrl(m_sitemaps.front()).host() &&
                              QFileInfo(path).isFile() && QFileInfo(path) != QFileInfo(start);
        m_filesBeside += isBeside ? 1 : 0;
        return isBeside ? path : location;
    }

    Result<void> readOne(const QByteArray& content) {
        static const QRegularExpression page(R"((?i)<(!doctype html|html|head|body)\b)");
        if (QString::fromLatin1(content.left(1024)).contains(page)) {
            return wrongLine(
                1, QObject::tr("this is a web page, perhaps for an error or a login, and no list of keys."));
        }
        // Many sites print a blank line before the declaration, which XML forbids.
        const QByteArray before = content.left(std::max<qsizetype>(content.indexOf('<'), 0));
        const QByteArray blank =
            QByteArray(before).replace("\xef\xbb\xbf", "").trimmed().isEmpty() ? before : QByteArray();
        QXmlStreamReader xml(
            QByteArray::fromRawData(content.constData() + blank.size(), content.size() - blank.size()));
        m_open.clear();
        while (!xml.atEnd()) {
            xml.readNext();
            if (const auto taken = take(xml); !taken) {
                return wrongAt(xml, blank.count('\n'), displayText(taken.error()));
            }
        }
        return xml.hasError()
                   ? wrongAt(xml, blank.count('\n'),
                             QObject::tr("the XML is damaged or cut short: %1").arg(xml.errorString()))
                   : Result<void>();
    }

    Result<void> take(QXmlStreamReader& xml) {
        const auto wrong = [](const QString& cause) { return failure(ErrorCode::InvalidArgument, cause); };
        if (xml.isDTD()) {
            return wrong(QObject::tr("it has a DOCTYPE, which no sitemap needs. Its entities are not read."));
        }
        if (xml.isEndElement()) {
            const bool lacksLocation =
                m_open.size() == 2 && !std::exchange(m_hasLocation, false) && isEntry(m_open.back());
            m_open.removeLast();
            return lacksLocation ? wrong(QObject::tr("this entry has no <loc>.")) : Result<void>();
        }
        if (!xml.isStartElement()) {
            return {};
        }
        const QString name = xml.name().toString().toLower();
        if (m_open.isEmpty() && name != "urlset" && name != "sitemapindex") {
            return wrong(
                QObject::tr(
                    "this is XML or HTML, but no sitemap: it starts with %1, not with <urlset> or <sitemapindex>.")
                    .arg(excerptOf("<" + name + ">")));
        }
        // An image's <image:loc> lies one level deeper.
        if (m_open.size() == 2 && name == "loc" && isEntry(m_open.back())) {
            m_hasLocation = true;
            const QString location = xml.readElementText().trimmed();
            return xml.hasError() ? Result<void>() : takeLocation(location);
        }
        m_open += name;
        return m_open.size() > deepestElement
                   ? wrong(QObject::tr("it is nested deeper than the limit of %1 levels.").arg(deepestElement))
                   : Result<void>();
    }

    static bool isEntry(const QString& name) { return name == "url" || name == "sitemap"; }

    Result<void> takeLocation(const QString& location) {
        const auto wrong = [](const QString& cause) { return failure(ErrorCode::InvalidArgument, cause); };
        const bool isPage = m_open.front() == "urlset";
        if (!ListLoader::isUrl(location) && !(isPage && location.startsWith('/'))) {
            return wrong(QObject::tr("%1 is not an http:// or https:// URL.").arg(excerptOf(location)));
        }
        if (isPage) {
            return m_keys.add(location);
        }
        if (m_loader.start().isEmpty()) {
            return wrong(QObject::tr("this is an index of sitemaps. Open it as a file or by its URL."));
        }
        if (!m_named.contains(location)) {
            m_named += location;
            m_sitemaps += location;
        }
        return m_sitemaps.size() > mostSitemaps
                   ? wrong(QObject::tr("it names more than the limit of %L1 sitemaps.").arg(mostSitemaps))
                   : Result<void>();
    }

    KeyCollector& m_keys;
    ListLoader& m_loader;
    QStringList m_sitemaps;
    QSet<QString> m_named;
    int m_filesBeside = 0;
    QStringList m_open; ///< The elements around the one that is being read.
    bool m_hasLocation = false;
};

} // namespace

Result<void> readSitemap(const QByteArray& content, KeyCollector& keys, ListLoader& loader) {
    return keys.column().isEmpty() ? SitemapReader(keys, loader).run(content) : keys.noSuchColumn();
}

} // namespace herdlock::ops
