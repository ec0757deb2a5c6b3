#include "base/process/run_command.h"
#include "base/values/preview.h"
#include "tests/support/ctl.h"

#include <QJsonArray>

namespace herdlock::test {

class MembersTest : public QObject {
    Q_OBJECT

    static ops::Preview previewOf(const TestCache& cache, const std::string& key) {
        return ops::Preview::of(must(must(cache.inspector().head(key, ops::previewLimit))));
    }

    static QString outlineOf(const ops::Preview& preview) {
        QStringList lines;
        for (const ops::ValueRow& row : preview.rows) {
            lines += QString(row.depth, '>') + row.name + "=" + row.value;
        }
        return lines.join(' ');
    }

    static std::string outputOf(const std::string& script) {
        return must(ops::runCommand({"sh", "-c", script}, {}, 60s, {}));
    }

private slots:
    void collectionsAreTables() {
        const TestCache cache(Topology::Redis);
        cache.redis({"HSET", "hash", "a = b", "c\nd"});
        cache.redis({"RPUSH", "list", "x", "y"});
        cache.redis({"SADD", "set", "x"});
        cache.redis({"ZADD", "zset", "2.5", "x", "1", "y"});
        for (const auto& [key, table] : {std::pair("hash", R"(Field,Value a = b=c\x0ad)"),
                                         {"list", "Index,Element 0=x 1=y"},
                                         {"set", "Member x="},
                                         {"zset", "Member,Score y=1 x=2.5"}}) {
            const ops::Preview preview = previewOf(cache, key);
            QVERIFY(preview.isTable);
            QCOMPARE(preview.headings.join(',') + " " + outlineOf(preview), table);
        }
    }

    void documentsAreTreesAsFarAsTheyWereRead() {
        const TestCache cache(Topology::Redis);
        cache.put("json", R"({"z":[1.50,{"a":null}],"b":"\u00e9\n"})");
        QCOMPARE(outlineOf(previewOf(cache, "json")), R"(z=[2] >0=1.50 >1={1} >>a=null b="é\x0a")");
        cache.put("cut", R"({"a":[true,")" + std::string(20'000, 'x') + R"("]})");
        QCOMPARE(outlineOf(previewOf(cache, "cut")), "a=[…] >0=true");
        cache.put(
            "php",
            outputOf(
                R"(php -r 'class Cart { private $items = [7 => "tea"]; public $sum = 1.5; } echo serialize(new Cart);')"));
        QCOMPARE(outlineOf(previewOf(cache, "php")), R"(=Cart {2} >items=[1] >>7="tea" >sum=1.5)");
        const std::string pack =
            "/usr/bin/python3 -c 'import msgpack, sys; sys.stdout.buffer.write(msgpack.packb(";
        cache.put("msgpack", outputOf(pack + R"({"a": [1, -2.5, b"\xff"], "b": True}))')"));
        QCOMPARE(outlineOf(previewOf(cache, "msgpack")), R"(a=[3] >0=1 >1=-2.5 >2=bytes "\xff" b=true)");
        QCOMPARE(previewOf(cache, "msgpack").format, "msgpack");
        cache.put("numbered", outputOf(pack + R"({"a": {7: "tea"}}))')"));
        VERIFY_MENTIONS(previewOf(cache, "numbered").decoding, "names that are not text");
        cache.put("deep", std::string(5000, '\x91') + '\x01');
        VERIFY_MENTIONS(previewOf(cache, "deep").decoding, "64 levels");
    }

    void whatPhpredisCompressesIsDecodedWithinTheBounds_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("LZF") << "LZF";
        QTest::newRow("LZ4") << "LZ4";
        QTest::newRow("ZSTD") << "Zstandard";
    }
    void whatPhpredisCompressesIsDecodedWithinTheBounds() {
        QFETCH(const QString, name);
        const TestCache cache(Topology::Redis);
        outputOf(
            "php -r '$r = new Redis; $r->connect(\"127.0.0.1\", " + std::to_string(cache.nodes().front().port) +
            "); $r->setOption(Redis::OPT_SERIALIZER, Redis::SERIALIZER_PHP); $r->setOption(Redis::OPT_COMPRESSION, Redis::COMPRESSION_" +
            QTest::currentDataTag() +
            R"(); $r->set("small", ["tea" => str_repeat("ab", 40)]); $r->set("bomb", str_repeat("a", 900000));)"
            R"($r->set("long", array_map(fn ($n) => "item " . md5($n), range(1, 9000)));')");
        const ops::Preview small = previewOf(cache, "small");
        QCOMPARE(small.format, name);
        QCOMPARE(small.decoding, "Decoded: " + name + ", then PHP serialize.");
        QCOMPARE(outlineOf(small), "tea=\"" + QString("ab").repeated(40) + "\"");
        const ops::Preview bomb = previewOf(cache, "bomb");
        VERIFY_MENTIONS(bomb.decoding, "It stops at 64");
        QVERIFY(bomb.decoded.size() > 65000 && bomb.decoded.size() <= 65536);
        const ops::Preview start = previewOf(cache, "long");
        if (name == "Zstandard") {
            VERIFY_MENTIONS(start.decoding, "too little to unpack");
        } else {
            VERIFY_MENTIONS(outlineOf(start).left(200), R"(0="item c4ca4238a0b923820dcc509a6f75849b" 1=)");
        }
    }

    void framesAreDecodedAndDamageIsNamed() {
        const TestCache cache(Topology::Memcached);
        for (const std::string program : {"lz4", "zstd"}) {
            std::string packed = outputOf(R"(printf '{"a":"bcdefghijklmnopqrstuvwxyz"}' | )" + program + " -c");
            cache.put("frame", packed);
            QCOMPARE(outlineOf(previewOf(cache, "frame")), R"(a="bcdefghijklmnopqrstuvwxyz")");
            packed[20] ^= 1;
            cache.put("frame", packed);
            VERIFY_MENTIONS(previewOf(cache, "frame").decoding, "damaged");
        }
        cache.put("noise", std::string("\x02\x9c\x01\xfe\x00\x03", 6));
        QCOMPARE(previewOf(cache, "noise").format, "binary");
    }

    void aValueIsSavedWhole() {
        const TestCache cache(Topology::Redis);
        const Ctl ctl(cache);
        const QString file = ctl.path("value");
        const std::string bytes = std::string(300'000, 'x') + std::string("\0\xff\r\n", 4);
        cache.put("big", bytes);
        VERIFY_ENDS(ctl({"show", "big", "--save", file}), 0, "Saved");
        QCOMPARE(readFile(file).toStdString(), bytes);
        cache.redis(
            {"EVAL",
             "for n = 1, 1000 do redis.call('HSET', 'hash', n, '\"' .. n) redis.call('RPUSH', 'list', n % 2) redis.call('SADD', 'set', 'm' .. n) redis.call('ZADD', 'zset', n, n) end",
             "0"});
        for (const char* key : {"list", "set", "zset", "hash"}) {
            VERIFY_ENDS(ctl({"show", key, "--save", file}), 0, "Saved");
            const auto json = QJsonDocument::fromJson(readFile(file));
            QCOMPARE(json.array().size() + json.object().size(), 1000);
        }
        QCOMPARE(QJsonDocument::fromJson(readFile(file))["1000"], "\"1000");
        QFile::remove(file);
        cache.put("online", "PHPREDIS_SESSION:k3j4h5g6f7d8s9a0p1o2i3u4y5");
        VERIFY_MENTIONS(ctl({"show", "online", "--save", file}).errors, "holds a session id");
        VERIFY_ENDS(ctl({"show", "gone", "--save", file}), 1, "There is no key gone");
        QVERIFY(!QFile::exists(file));
    }
};

HERDLOCK_TEST(MembersTest)

} // namespace herdlock::test

#include "members_test.moc"
