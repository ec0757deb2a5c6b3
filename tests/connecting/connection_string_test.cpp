#include "catalog/profiles/connection_string.h"
#include "tests/support/test_case.h"

namespace herdlock::test {

class ConnectionStringTest : public QObject {
    Q_OBJECT

private slots:
    void eachSpellingMeansItsUrl_data() {
        QTest::addColumn<QString>("meant");
        const auto row = [](const char* pasted, const char* meant) { QTest::newRow(pasted) << QString(meant); };
        row("redis://:x/y+z=@store/4", "redis://:x%2Fy%2Bz%3D@store/4");
        row("redis://ada:12/3?4#5@6@store:7000?ssh=ops@gate",
            "redis://ada:12%2F3%3F4%235%406@store:7000?ssh=ops@gate");
        for (const char* line :
             {R"(CACHE="redis://store/4")", "export REDIS_URL='redis://store/4' # live",
              "  - REDIS_URL=redis://store/4\r\n", "url: redis://store/4", R"("cache": "redis:\/\/store\/4",)",
              "'dsn' => 'redis://store/4',", R"(LOCATION = "redis://store/4")", "\ufeff“redis://store/4”",
              "valkey://store/4", "tcp://store?database=4", "REDIS://store?dbindex=4", "store:6379/4",
              "host=store port=6379 db=4", "Environment=\"REDIS_URL=redis://store/4\"",
              "- \"REDIS_URL=redis://store/4\""}) {
            row(line, "redis://store/4");
        }
        for (const char* line : {"valkeys://store", "tls://store:6379", "redis://store?ssl=true",
                                 "rediss://store?ssl_cert_reqs=CERT_REQUIRED"}) {
            row(line, "rediss://store");
        }
        row(R"(session.save_path = "tcp://store:6379?auth=a%26b&database=1&prefix=s:&persistent=1&timeout=2.5")",
            "redis://:a%26b@store/1?prefix=s:&timeout=2500ms");
        row("tcp://store?auth[]=ada&auth[]=pw", "redis://ada:pw@store");
        row("tcp://store?auth[user]=ada&auth[pass]=p@w", "redis://ada:p%40w@store");
        row("rediss://store?ssl_cert_reqs=required&ssl_ca_certs=/a.pem&ssl_certfile=/c&ssl_keyfile=/k",
            "rediss://store?cacert=/a.pem&cert=/c&key=/k");
        row("rediss://store?ssl_cert_reqs=none", "rediss://store?verify=none");
        row("$ redis-cli -h store -p 7000 -a 'p w' -n 3 --tls --sni n -c ping",
            "rediss://:p%20w@store:7000/3?servername=n");
        row("REDISCLI_AUTH=pw valkey-cli --user ada \\\n -s /run/r.sock", "redis+unix://ada:pw@/run/r.sock");
        row("redis-cli -u redis://:a/b@store/1 --tls --insecure", "rediss://:a%2Fb@store/1?verify=none");
        row("redis-cli", "redis://127.0.0.1");
        row("shop.example:6380,password=ab/c+=,ssl=True,abortConnect=False",
            "rediss://:ab%2Fc%2B%3D@shop.example:6380");
        row("shop.example,ssl=true,defaultDatabase=2", "rediss://shop.example:6380/2");
        row("s1:26379,s2:26379,serviceName=shop", "redis+sentinel://s1,s2/shop");
        row("redis-sentinel://pw@s1,s2/1#shop", "redis+sentinel://:pw@s1,s2/shop/1");
        row("redis:///run/r.sock", "redis+unix:///run/r.sock");
        row("redis://pw@/run/r.sock/2", "redis+unix://:pw@/run/r.sock?db=2");
        row("unix:///run/r.sock?db=2", "redis+unix:///run/r.sock?db=2");
        row("memcached:///run/m.sock", "memcached+unix:///run/m.sock");
        row("MEMCACHED_SERVERS=b:11211 a:11212", "memcached://b,a:11212");
        row("tcp://b:11211?weight=1, tcp://a:11211", "memcached://b,a");
        row("memcached://b,memcached://a", "memcached://b,a");
        row("redis:///2", "redis://127.0.0.1/2");
        row("REDIS_HOST=store", "redis://store");
        row("b:11211, a:11211", "memcached://b,a");
        row("tcp://a:11211?weight=2", "memcached://a");
        row("pymemcache://a;b?libketama_compatible=1", "memcached://a,b?distribution=ketama");
    }
    void eachSpellingMeansItsUrl() {
        QFETCH(const QString, meant);
        const auto read = must(ops::ConnectionString::read(QTest::currentDataTag()));
        const Url url = must(Url::parse(meant.toStdString()));
        QCOMPARE(read.candidates.size(), 1U);
        QCOMPARE(read.candidates.front().text(), url.text());
        QCOMPARE(read.candidates.front(), url);
    }

    void aBareAddressMayBeEitherServer() {
        for (const auto& [text, likelier] : {std::pair("store:6379", "redis://store:6379"),
                                             {"store:11211?ssh=gate", "memcached://store:11211?ssh=gate"},
                                             {"[::1]:7000", "redis://[::1]:7000"},
                                             {"/run/memcached.sock", "memcached+unix:///run/memcached.sock"},
                                             {"unix:///run/a.sock", "redis+unix:///run/a.sock"}}) {
            const auto read = must(ops::ConnectionString::read(text));
            QCOMPARE(read.candidates.size(), 2U);
            QCOMPARE(read.candidates.front().text(), likelier);
        }
    }

    void itSaysWhatItUnderstoodAndIgnored() {
        QCOMPARE(
            must(ops::ConnectionString::read(
                     "store:6380,password=hunter2,ssl=True,abortConnect=False,syncTimeout=5"))
                .account(),
            "Understood as rediss://store:6380, with a password\nIgnored, as only for another client: abortConnect, syncTimeout.");
        QVERIFY(!must(ops::ConnectionString::read("redis://store")).isTranslated);
    }

    void whatChangesWhereOrHowSafelyIsNeverDropped() {
        for (const auto& [text, cause] :
             {std::pair("rediss://store?ssl_check_hostname=false", "cannot do what 'ssl_check_hostname' asks"),
              {"store:6380,ssl=true,checkCertificateRevocation=true",
               "cannot do what 'checkCertificateRevocation' asks"},
              {"store:6380,ssl=true,sslProtocols=Tls13", "cannot do what 'sslProtocols' asks"},
              {"store:6379,tunnel=http:proxy:80", "'tunnel' is not an option"},
              {"redis-cli --tls --cacertdir /etc/ca", "'--cacertdir' is not an option"},
              {"redis://store?namespace=app", "'namespace' is not an option"},
              {"redis://store?ssl_ca_certs=/a.pem", "needs rediss://"},
              {"rediss://store?ssl=false", "'tls' twice"},
              {"redis://store/1?database=2", "'db' twice"},
              {"tcp://a:6379?database=2, tcp://b:6379?database=2", "takes one host"},
              {"redis://a memcached://b", "different kinds"},
              {"a:7000,b:7001,abortConnect=false", "takes one host"},
              {"redis://store?proxy=socks5://gate", "cannot do what 'proxy' asks"},
              {"tcp://store?protocol=tls", "cannot do what 'protocol' asks"},
              {"store:6380,password=pw;ssl=true", "both commas and semicolons"},
              {"REDIS_PORT=6379", "must start with"},
              {"a:6379,b:6379", "takes one host"},
              {"redis://${REDIS_HOST}:6379", "a variable"},
              {"A=redis://a\nB=redis://b", "several lines"},
              {"memcached://a?ssl=true", "stunnel"},
              {"postgres://db", "must start with"}}) {
            VERIFY_MENTIONS(messageOf(ops::ConnectionString::read(text)), cause);
        }
    }

    void nothingRepeatsAPasswordHoweverItIsSpelt() {
        for (const char* password :
             {"hunter2", "1/hunter2", "hunter2/1", "a?hunter2", "a?hunter2=b", "a&hunter2", "a&hunter2=b",
              "a,hunter2", "a,hunter2=b", "a hunter2", "a@hunter2", "a#hunter2", "a'hunter2", "a:hunter2",
              "-hunter2", "a;hunter2", "$hunter2"}) {
            for (const char* form : {"redis://:%1@store/1",
                                     "redis://ada:%1@store:x",
                                     "redis://ada:%1@store?nope=1",
                                     "redis://:%1",
                                     "redis:/:%1@store",
                                     "reddis://:%1@store",
                                     "ada:%1@store:6379",
                                     "tcp://store?auth=%1",
                                     "tcp://store?auth=%1&nope=1",
                                     "redis://store&password=%1",
                                     "redis://store/0&password=%1",
                                     "store:6380,password=%1,ssl=true",
                                     "password=%1,store:6380",
                                     "redis-cli -a %1 -h store",
                                     "redis-cli -a%1",
                                     "redis-cli --pass=%1",
                                     "redis-cli -h store -a",
                                     "REDIS_PASSWORD=%1",
                                     "REDIS_PW=%1",
                                     "REDIS_KEY=%1",
                                     "REDIS_PASSWORD_PROD=%1",
                                     "tcp://a?database=2, tcp://b?auth=%1",
                                     "redis://store?db=1;password=%1",
                                     "redis://store?prefix=a?password=%1",
                                     "redis+sentinel://s/g?sentinel_password=%1",
                                     "memcached://ada:%1@a/1"}) {
                const QString text = QString(form).replace("%1", password);
                const auto read = ops::ConnectionString::read(text);
                // With no host after it, what follows an @ is the host.
                const bool isHost =
                    text.startsWith("redis://") && text.endsWith("@hunter2") && !text.contains('?');
                const QString said = read ? read->account() : messageOf(read);
                QVERIFY2(isHost || !said.contains("hunter2"), qPrintable(text + " gives " + said));
            }
        }
    }
};

HERDLOCK_TEST(ConnectionStringTest)

} // namespace herdlock::test

#include "connection_string_test.moc"
