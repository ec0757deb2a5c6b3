#include "herdlock/store/url.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class UrlTest : public QObject {
    Q_OBJECT

private slots:
    void readsEveryPart() {
        const Url redis = must(Url::parse(" REDIS://ada:p%40ss@w@[::1]:7000/3?prefix=a%20b:&timeout=5s "));
        const Url expected{.endpoints = {{"::1", 7000}},
                           .user = "ada",
                           .password = "p@ss@w",
                           .database = 3,
                           .prefix = "a b:",
                           .timeout = 5s,
                           .namesDatabase = true};
        QCOMPARE(redis, expected);
        QCOMPARE(must(Url::parse("redis://cache/0")).text(), "redis://cache:6379/0");
        QVERIFY(must(Url::parse("redis://cache/")).coversEveryDatabase());
        QCOMPARE(redis.text(), "redis://ada:@[::1]:7000/3?prefix=a%20b:&timeout=5s");

        const Url pool = must(Url::parse("memcached://A,b:1?distribution=Ketama&weights=40,60"));
        QCOMPARE(pool.endpoints, (std::vector<Endpoint>{{"A", 11211, 40}, {"b", 1, 60}}));
        QCOMPARE(pool.distribution, Distribution::Ketama);
        QCOMPARE(must(Url::parse(pool.text())), pool);

        const Url socket = must(Url::parse("redis+unix:///run/my%20redis.sock?db=2"));
        QCOMPARE(socket.endpoints.front().host, "/run/my redis.sock");
        QCOMPARE(socket.database, 2U);
        QCOMPARE(must(Url::parse(socket.text())), socket);

        const Url secure = must(Url::parse(
            "rediss://h/1?cacert=/a%26b.pem&cert=/c&key=/k&verify=None&servername=n&map=h=[::1]:7000"));
        QCOMPARE(secure.tls, (TlsOptions{"/a&b.pem", "/c", "/k", false, "n"}));
        QCOMPARE(secure.addressOf(secure.endpoints.front()), (Endpoint{"::1", 7000}));
        QCOMPARE(secure.warnings().size(), 1U);
        QCOMPARE(must(Url::parse(secure.text())), secure);
    }

    void readsSentinels() {
        Url url = must(Url::parse(
            "rediss+sentinel://u:p@a,b:1/my%2Fgroup/2?sentinel_user=s&sentinel_password=q%26&map=n=m"));
        QCOMPARE(url.endpoints, (std::vector<Endpoint>{{"a", 26379}, {"b", 1}}));
        QCOMPARE(url.sentinel, (SentinelOptions{"my/group", "s", "q&"}));
        QCOMPARE(url.database, 2U);
        QVERIFY(url.tls);
        const std::string text = url.text();
        url.password = url.sentinel.password = "";
        QCOMPARE(must(Url::parse(text)), url);
    }

    void warnsThatModulaIgnoresWeights() {
        QCOMPARE(must(Url::parse("memcached://a,b?weights=1,2")).warnings().size(), 1U);
        QVERIFY(must(Url::parse("memcached://a,b?weights=1,2&distribution=ketama")).warnings().empty());
    }

    void namesWhatIsWrong() {
        for (const auto& [text, cause] :
             std::map<std::string, QString>{{"localhost:6379", "must start with"},
                                            {"http://x", "must start with"},
                                            {"redis://", "no host"},
                                            {"redis://h:99999", "port"},
                                            {"redis://h:0", "port"},
                                            {"redis://a b", "host"},
                                            {"redis://a,b", "one host"},
                                            {"redis+sentinel://a", "name of the group"},
                                            {"memcached://:p@a", "needs a user"},
                                            {"memcached://a?placement=no", "checked or unchecked"},
                                            {"redis://h/one", "'one' is not a database"},
                                            {"redis://h?prefx=a", "'prefx' is not an option"},
                                            {"redis://h?timeout=soon", "'soon' is not a timeout"},
                                            {"redis+unix://run/x", "absolute path"},
                                            {"memcached://h/1", "no databases"},
                                            {"memcached://a,,b", "no host"},
                                            {"memcached://a,b?weights=1", "one weight for each"},
                                            {"memcached://a?weights=0", "not a weight"},
                                            {"memcached://a?distribution=random", "not a distribution"},
                                            {"redis://h?cacert=/ca.pem", "needs rediss://"},
                                            {"rediss://h?key=/k", "key needs cert"},
                                            {"rediss://h?verify=no", "use full or none"},
                                            {"rediss://h?key=-----BEGIN", "path of a file"},
                                            {"memcacheds://h", "stunnel"},
                                            {"memcached://h?cacert=/ca.pem", "stunnel"},
                                            {"memcached://a?map=a", "needs pairs"},
                                            {"memcached://a?map=A=b", "not spelled as any"},
                                            {"memcached://a?map=a=b,a=c", "twice"},
                                            {std::string(20000, 'r'), "longer than"}}) {
            QCOMPARE(codeOf(Url::parse(text)), ErrorCode::InvalidArgument);
            VERIFY_MENTIONS(messageOf(Url::parse(text)), cause);
        }
    }

    void neverEchoesAPassword() {
        for (const char* text :
             {"redis://:hunter2@h:x", "redis://u:1/hunter2@h", "redis://u:1?hunter2@h", "redis://:hunter2",
              "redis://u:hunter2/x@h", "redis:/:hunter2@h", "redis://h?password=hunter2",
              "redis://:hunter2@h/x", "redis+sentinel://h/g?sentinel_password=a&hunter2",
              "redis+sentinel://h/g&sentinel_password=hunter2"}) {
            QCOMPARE(codeOf(Url::parse(text)), ErrorCode::InvalidArgument);
            QVERIFY2(!messageOf(Url::parse(text)).contains("hunter2"), text);
        }
    }
};

HERDLOCK_TEST(UrlTest)

} // namespace herdlock::test

#include "url_test.moc"
