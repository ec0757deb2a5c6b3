#include "base/process/process_group.h"
#include "catalog/sources/origin.h"
#include "herdlock/net/socket.h"
#include "herdlock/store/text.h"
#include "tests/support/test_origin.h"
#include "training/servers/loopback.h"

#include <future>

namespace herdlock::test {

class HttpSourceTest : public QObject {
    Q_OBJECT

    using Sign = ops::OriginError::Sign;

    static ops::Answer ask(const ops::HttpSource& source, const std::string& id = "1", Millis timeout = 1min,
                           const std::stop_token& stop = {}) {
        return ops::Origin::of(source, {{"env:TOKEN", "hunter2"}})->ask({{{"id", id}}, timeout, stop});
    }

    static auto redirectingTo(const std::string& location) {
        return [location](const TestOrigin::Request& request) {
            return request.target == "/1" ? TestOrigin::Reply{302, {}, {"Location: " + location}}
                                          : TestOrigin::echo(request);
        };
    }

private slots:
    void aCaptureArrivesAsPlainData() {
        const TestOrigin origin;
        for (const std::string id : {hostileKey, "a\r\nX-Evil: 1", "%2F#\xff", "{env:TOKEN}"}) {
            must(ask({origin.url() + "/p/{id}?q={id}", {"X-Id: {id}"}}, id));
            const auto request = origin.requests().back();
            const auto parts = split(request.target, '?');
            QCOMPARE(parts.size(), 2U);
            QCOMPARE(split(parts[0], '/').size(), 3U);
            QCOMPARE(percentDecode(parts[0]), "/p/" + id);
            QCOMPARE(split(parts[1], '=').size(), 2U);
            QCOMPARE(percentDecode(parts[1]), "q=" + id);
            // The server has decoded it.
            QCOMPARE(request.headers.at("x-id"), id);
            QVERIFY(!request.headers.contains("x-evil"));
        }
        VERIFY_MENTIONS(messageOf(ask({origin.url() + "/p/{id}/price"}, "..")), "somewhere else");
        QCOMPARE(origin.calls(), 4U);
    }

    void onlyA200IsAValue() {
        const TestOrigin origin([](const TestOrigin::Request& request) {
            return TestOrigin::Reply{std::stoi(request.target.substr(1)), "the page", {"Retry-After: 7"}};
        });
        const ops::HttpSource source{origin.url() + "/{id}"};
        QCOMPARE(must(ask(source, "200")), "the page");
        QVERIFY(ops::Origin::of(source, {})
                    ->ask({.captures = {{"id", "202"}}, .timeout = 1min, .stop = {}, .isTrigger = true}));
        for (const auto& [status, sign] : {std::pair("300", Sign::Failing),
                                           {"202", Sign::Failing},
                                           {"206", Sign::Failing},
                                           {"401", Sign::Failing},
                                           {"404", Sign::NoSuchItem},
                                           {"429", Sign::Overloaded},
                                           {"500", Sign::Failing},
                                           {"503", Sign::Overloaded}}) {
            const ops::Answer answer = ask(source, status);
            VERIFY_MENTIONS(messageOf(answer), QString("HTTP %1").arg(status));
            QCOMPARE(answer.error().sign, sign);
            QCOMPARE(answer.error().retryAfter, sign == Sign::Overloaded ? 7s : 0s);
        }
    }

    void aBodyThatIsCutShortIsNoValue() {
        // One chunk of several, and then the server goes.
        auto origin = std::make_unique<TestOrigin>([](const auto&) {
            return TestOrigin::Reply{200, "4\r\nhalf\r\n", {"Transfer-Encoding: chunked"}};
        });
        auto answer = std::async(std::launch::async, [url = origin->url()] { return ask({url}); });
        origin->awaitCalls(1);
        origin.reset();
        QCOMPARE(codeOf(answer.get()), ErrorCode::GeneratorFailed);
    }

    void anOriginThatHangsUpAfterEachAnswerIsAskedOnceForEachKey() {
        const QTemporaryDir folder;
        const std::uint16_t port = ops::reservePort();
        const std::string address = "127.0.0.1:" + std::to_string(port);
        writeFile(folder.filePath("index.php"),
                  "<?php file_put_contents(__DIR__ . '/calls', '.', FILE_APPEND); echo 'page';");
        const auto server = must(ops::ProcessGroup::open());
        must(server->spawn({{"php", "-q", "-S", address, "-t", folder.path().toStdString()}}));
        await([&] { return Socket::open({"127.0.0.1", port}, Instant::clock::now() + 1s).has_value(); }, "php");
        const auto origin = ops::Origin::of(ops::HttpSource{"http://" + address + "/"}, {});
        for (int key = 0; key < 300; ++key) {
            QCOMPARE(must(origin->ask({{}, 1min, {}})), "page");
        }
        QCOMPARE(readFile(folder.filePath("calls")).size(), 300);
    }

    void aCompressedBodyIsNotTakenForTheValue() {
        const TestOrigin origin(
            [](const auto&) { return TestOrigin::Reply{200, "\x1f\x8b", {"Content-Encoding: gzip"}}; });
        VERIFY_MENTIONS(messageOf(ask({origin.url()})), "compressed");
        QCOMPARE(must(ask({origin.url(), {"Accept-Encoding: gzip"}})), "\x1f\x8b");
    }

    void aSecretThatTheOriginRepeatsIsHiddenInEachForm() {
        const TestOrigin origin([](const auto& request) {
            return TestOrigin::Reply{401, request.headers.at("authorization") + " a/\"b a%2F%22b a\\/\\\"b"};
        });
        const ops::HttpSource source{"http://ops:{env:T}@" + origin.url().substr(7)};
        QCOMPARE(
            messageOf(ops::Origin::of(source, {{"env:T", "a/\"b\n"}})->ask({{}, 1min, {}})).section('\n', 1),
            "Basic {login} {env:T} {env:T} {env:T}");
    }

    void credentialsFollowARedirectOnlyOnTheirOwnServer() {
        const TestOrigin other;
        const TestOrigin away(redirectingTo(other.url() + "/moved"));
        const TestOrigin near(redirectingTo("/moved"));
        for (const TestOrigin* first : {&away, &near}) {
            const std::string url = "http://ops:{env:TOKEN}@" + first->url().substr(7) + "/{id}";
            QCOMPARE(must(ask({.url = url, .headers = {"X-Api-Key: {env:TOKEN}"}, .followsRedirects = true})),
                     "from /moved");
            QCOMPARE(first->requests().back().headers.at("x-api-key"), "hunter2");
            QCOMPARE(first->requests().back().headers.at("authorization"), "Basic b3BzOmh1bnRlcjI=");
        }
        QCOMPARE(near.calls(), 2U);
        QVERIFY(!other.requests().at(0).headers.contains("x-api-key"));
        QVERIFY(!other.requests().at(0).headers.contains("authorization"));

        const TestOrigin leaking(redirectingTo(other.url() + "/?token=hunter2"));
        VERIFY_MENTIONS(messageOf(ask({leaking.url() + "/{id}"})), "take a secret");
        QCOMPARE(other.calls(), 1U);
    }

    void aRedirectMayOnlyRestateTheRequest() {
        const auto redirectedTo = [](const std::string& location) {
            const TestOrigin origin([&](const TestOrigin::Request& request) {
                return request.target == "/p?id=1" ? TestOrigin::Reply{301, {}, {"Location: " + location}}
                                                   : TestOrigin::echo(request);
            });
            return ask({origin.url() + "/p?id={id}"});
        };
        QCOMPARE(must(redirectedTo("/p/?id=1")), "from /p/?id=1");
        for (const char* location : {"/login?id=1", "/", "/p?page=login", "/p?id=2", "/p?id=1&login=1"}) {
            VERIFY_MENTIONS(messageOf(redirectedTo(location)), "follow_redirects = true");
        }
    }

    void redirectsEndAndStayOnHttp() {
        VERIFY_MENTIONS(messageOf(ask({TestOrigin(redirectingTo("/1")).url() + "/{id}"})), "more than 5 times");
        VERIFY_MENTIONS(messageOf(ask({TestOrigin(redirectingTo("file:///dev/null")).url() + "/{id}"})),
                        "not followed");
    }

    void aTimeoutOrACancelEndsTheRequest() {
        TestOrigin origin;
        origin.setShut(true);
        std::stop_source stop;
        auto answer =
            std::async(std::launch::async, [&] { return ask({origin.url()}, "1", 10min, stop.get_token()); });
        origin.awaitCalls(1);
        stop.request_stop();
        QCOMPARE(codeOf(answer.get()), ErrorCode::Cancelled);
        VERIFY_MENTIONS(messageOf(ask({origin.url()}, "1", 50ms)), "timeout of 50ms");
    }

    void httpsNeedsATrustedCertificate() {
        const QTemporaryDir directory;
        const std::string folder = directory.path().toStdString();
        const std::uint16_t port = ops::reservePort();
        writeFile(directory.filePath("1"), "HTTP/1.0 200 OK\r\nContent-Length: 8\r\n\r\nover TLS");
        must(ops::runCommand({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                              "-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
                              "-keyout", folder + "/key", "-out", folder + "/cert"},
                             {}, 1min, {}));
        const auto server = must(ops::ProcessGroup::open());
        const std::string address = "127.0.0.1:" + std::to_string(port);
        must(server->spawn({{"env", "-C", folder, "openssl", "s_server", "-HTTP", "-key", "key", "-cert",
                             "cert", "-accept", address}}));
        await([&] { return Socket::open({"127.0.0.1", port}, Instant::clock::now() + 1s).has_value(); },
              "openssl");

        const ops::HttpSource source{"https://" + address + "/{id}"};
        VERIFY_MENTIONS(messageOf(ask(source)), "self-signed");
        qputenv("SSL_CERT_FILE", directory.filePath("cert").toUtf8());
        QCOMPARE(must(ask(source)), "over TLS");
    }
};

HERDLOCK_TEST(HttpSourceTest)

} // namespace herdlock::test

#include "http_source_test.moc"
