#include "actions/key_lists/list_loader.h"
#include "tests/support/ctl.h"
#include "tests/support/test_origin.h"

namespace herdlock::test {

class SitemapTest : public QObject {
    Q_OBJECT

    using Keys = std::vector<std::string>;

    static QByteArray sitemapOf(const QByteArrayList& urls, const QByteArray& root = "urlset") {
        const QByteArray entry = root == "urlset" ? "url" : "sitemap";
        QByteArray xml = "<?xml version='1.0' encoding='UTF-8'?>\n<" + root +
                         " xmlns='http://www.sitemaps.org/schemas/sitemap/0.9' xmlns:image='i'>\n";
        for (const QByteArray& url : urls) {
            xml += "<" + entry + "><loc>\n " + url +
                   " </loc><image:image><image:loc>https://a.test/i.png</image:loc></image:image></" + entry +
                   ">\n";
        }
        return xml + "</" + root + ">\n";
    }

    static QByteArray gzipped(const QByteArray& plain) {
        QProcess gzip;
        gzip.start("gzip", {"-1"});
        gzip.write(plain);
        gzip.closeWriteChannel();
        gzip.waitForFinished();
        return gzip.readAllStandardOutput();
    }

private slots:
    void aSitemapGivesItsUrlsHoweverItIsSaved() {
        const QByteArray xml = sitemapOf(
            {"https://a.test", "https://a.test/b?x=1&amp;y=2#top", "<![CDATA[https://a.test/caf%C3%A9/]]>"});
        for (const QByteArray& content :
             {xml, gzipped(xml), QByteArray("\xef\xbb\xbf\r\n\n" + xml),
              QByteArray(gzipped(xml.left(90)) + gzipped(xml.mid(90))),
              QByteArray("https://a.test\nhttps://a.test/b?x=1&y=2#top\nhttps://a.test/caf%C3%A9/\n")}) {
            QCOMPARE(must(ops::KeyList::ofBytes(content, "list")).keys,
                     (Keys{"https://a.test", "https://a.test/b?x=1&y=2#top", "https://a.test/caf%C3%A9/"}));
            QCOMPARE(must(ops::KeyList::ofBytes(content, "list", {.key = "p:{path}"})).keys,
                     (Keys{"p:/", "p:/b?x=1&y=2", "p:/caf%C3%A9/"}));
            QCOMPARE(must(ops::KeyList::ofBytes(content, "list", {.key = "p:{url}"})).keys.at(1),
                     "p:https://a.test/b?x=1&y=2");
        }
    }

    void whatIsNoSoundSitemapIsRefused() {
        const QByteArray xml = sitemapOf({"https://a.test/1", "https://a.test/2"});
        for (const auto& [content, cause] :
             {std::pair(QByteArray("<!DOCTYPE html>\n<title>502</title>"), "line 1: this is a web page"),
              {"<?xml version='1.0'?>\n<Error><Code>Denied</Code></Error>",
               "line 2: this is XML or HTML, but no sitemap"},
              {"<!DOCTYPE urlset [<!ENTITY e SYSTEM 'secret'>]><urlset><url><loc>&e;</loc></url></urlset>",
               "DOCTYPE"},
              {xml.chopped(30), "damaged or cut short"},
              {gzipped(xml).chopped(12), "damaged or cut short"},
              {sitemapOf({"mugs.html"}), "line 4: 'mugs.html' is not an http"},
              {sitemapOf({}), "holds no keys"},
              {"<urlset>\n<url><lastmod/></url></urlset>", "line 2: this entry has no <loc>"},
              {"<urlset>" + QByteArray("<a>").repeated(100), "nested deeper"},
              {gzipped(QByteArray(1 << 24, ' ')).repeated(17),
               "unpacked, it is larger than the limit of 256"}}) {
            VERIFY_MENTIONS(messageOf(ops::KeyList::ofBytes(content, "sitemap.xml")), cause);
        }
    }

    void anIndexGivesTheUrlsOfItsSitemapsAndKeepsTheLoginToItsServer() {
        const TestOrigin other([](const auto&) {
            return TestOrigin::Reply{200, gzipped(sitemapOf({"https://a.test/2"})).toStdString()};
        });
        const TestOrigin site([&](const TestOrigin::Request& request) -> TestOrigin::Reply {
            const QByteArray own = "http://" + QByteArray::fromStdString(request.headers.at("host"));
            const std::map<std::string, TestOrigin::Reply> pages{
                {"/moved?token=hunter2", {301, {}, {"Location: /index.xml"}}},
                {"/index.xml",
                 {200, sitemapOf({own + "/1.xml", QByteArray::fromStdString(other.url()) + "/2.xml.gz",
                                  own + "/1.xml"},
                                 "sitemapindex")
                           .toStdString()}},
                {"/1.xml", {200, sitemapOf({"https://a.test/1"}).toStdString()}},
                {"/gap.xml",
                 {200, sitemapOf({own + "/1.xml", own + "/gone.xml"}, "sitemapindex").toStdString()}},
                {"/local.xml", {200, sitemapOf({"file:///none"}, "sitemapindex").toStdString()}}};
            return pages.contains(request.target) ? pages.at(request.target) : TestOrigin::Reply{404};
        });
        const QString address = QString::fromStdString(site.url());
        const QString start = QString(address).replace("://", "://ada:hunter2@") + "/moved?token=hunter2";
        ops::Downloads kept;
        for (int plan = 0; plan < 2; ++plan) {
            const ops::KeyList list = must(ops::KeyList::readFrom(start, {}, {}, &kept));
            QCOMPARE(list.keys, (Keys{"https://a.test/1", "https://a.test/2"}));
            QCOMPARE(list.from, address + "/moved and its sitemaps");
        }
        QCOMPARE(site.calls(), 3U);
        QVERIFY(site.requests().back().headers.contains("authorization"));
        QVERIFY(!other.requests().at(0).headers.contains("authorization"));
        VERIFY_MENTIONS(messageOf(ops::KeyList::readFrom(address + "/gap.xml")),
                        "gone.xml: it cannot be fetched: the server answers HTTP 404");
        VERIFY_MENTIONS(messageOf(ops::KeyList::readFrom(address + "/local.xml")), "is not an http");

        const QTemporaryDir folder;
        writeFile(folder.filePath("index.xml"),
                  sitemapOf({(address + "/1.xml").toUtf8(), (address + "/en/3.xml").toUtf8()}, "sitemapindex"));
        writeFile(folder.filePath("en/3.xml"), sitemapOf({"https://a.test/3"}));
        const ops::KeyList local = must(ops::KeyList::readFrom(folder.filePath("index.xml")));
        QCOMPARE(local.keys, (Keys{"https://a.test/1", "https://a.test/3"}));
        VERIFY_MENTIONS(local.from, "1 of them from its folder");
    }

    void aRecipeAsksForTheSamePathAndQuery_data() {
        QTest::addColumn<QByteArray>("pattern");
        QTest::addColumn<QByteArray>("path");
        QTest::newRow("after the host") << QByteArray("page:{path...}") << QByteArray("{path}");
        QTest::newRow("after a slash") << QByteArray("page:{path}") << QByteArray("/{path}");
        QTest::newRow("as the rest") << QByteArray("page:/{rest...}") << QByteArray("/{rest...}");
    }
    void aRecipeAsksForTheSamePathAndQuery() {
        QFETCH(const QByteArray, pattern);
        QFETCH(const QByteArray, path);
        const TestCache cache(Topology::Redis);
        const TestOrigin origin;
        const Ctl ctl(cache);
        writeFile(ctl.path("config/herdlock/recipes/pages.toml"),
                  "version = 1\npattern = '" + pattern + "'\nurl = '" +
                      QByteArray::fromStdString(origin.url()) + path + "'");
        writeFile(ctl.path("s.xml"),
                  sitemapOf({"https://a.test/a/b.html?x=1&amp;y=%2F", "https://a.test/caf%C3%A9/",
                             "https://a.test/thé", "https://a.test/a/%2e%2e/admin"}));
        VERIFY_ENDS(ctl({"warm", "--from", ctl.path("s.xml"), "--key", "page:{path}"}), 1,
                    "3 warmed, 0 skipped, 1 failed");
        QCOMPARE(cache.get("page:/a/b.html?x=1&y=%2F"), "from /a/b.html?x=1&y=%2F");
        QCOMPARE(cache.get("page:/caf%C3%A9/"), "from /caf%C3%A9/");
        QCOMPARE(cache.get("page:/thé"), "from /th%C3%A9");
        QCOMPARE(origin.calls(), 3U);
    }
};

HERDLOCK_TEST(SitemapTest)

} // namespace herdlock::test

#include "sitemap_test.moc"
