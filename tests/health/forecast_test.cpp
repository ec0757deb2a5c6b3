#include "diagnosis/health/expiry_forecast.h"
#include "tests/support/test_case.h"

#include <QRandomGenerator>

#include <numeric>

namespace herdlock::test {

class ForecastTest : public QObject {
    Q_OBJECT

    /// Their TTLs lie between `least` and `most`. A # in the name counts.
    void add(const QString& name, int count, Millis least = 1h, Millis most = 1h) {
        for (int i = 0; i < count; ++i) {
            const auto ttl = least + std::chrono::round<Millis>((most - least) * m_dice.generateDouble());
            m_keys.add({.name = QString(name).replace('#', QString::number(m_keys.size())).toStdString(),
                        .expiry = m_now + ttl});
        }
    }

    QString word() {
        QString letters;
        while (letters.size() < 7) {
            letters += QChar(m_dice.bounded('g', 'z'));
        }
        return letters;
    }

    [[nodiscard]] QString families() const {
        std::vector<ops::RowId> rows(m_keys.size());
        std::iota(rows.begin(), rows.end(), 0U);
        QStringList lines;
        for (const ops::Family& family : ops::KeyCensus::of(m_keys.table(), rows).families) {
            lines += ops::displayText(family.name) + " " + QString::number(family.keys);
        }
        return lines.join(", ");
    }

    [[nodiscard]] QString cliffs() const {
        const ops::ExpiryForecast forecast(m_keys.table(), 1, m_now, {});
        QStringList lines;
        for (const ops::ExpiryBatch& cliff : forecast.cliffs()) {
            lines += QString("%1 in %2 min")
                         .arg(forecast.nameOf(*cliff.family))
                         .arg(std::chrono::round<std::chrono::minutes>(cliff.from - m_now).count());
        }
        return lines.join(", ");
    }

    ops::KeyTableBuilder m_keys;
    QRandomGenerator m_dice;
    Instant m_now = Instant::clock::now();

private slots:
    void init() {
        m_keys = {};
        m_dice.seed(1);
    }

    void idsFallIntoFamilies() {
        add("product:#", 9);
        add("customer:#:cart", 8);
        add("price:eu:#", 7);
        add("v2/page_#.html", 6);
        add("user#", 5);
        add("token:0a1b2c3#-0a1b-beef-0a1b-0a1b2c3d4e5f", 4);
        add("hot_items", 1);
        QCOMPARE(
            families(),
            "product:* 9, customer:*:cart 8, price:eu:* 7, v2/page_*.html 6, user* 5, token:* 4, hot_items 1");
    }

    void soDoWordsThatTakeManyValues() {
        for (int i = 0; i < 3000; ++i) {
            add("user:" + word() + (i % 3 == 0 ? ":cart" : ":name"), 1);
            add(word(), 1);
            add("product:#", i % 100 == 0 ? 1 : 0);
            add("page:" + word(), i < 8 ? 1 : 0);
        }
        QCOMPARE(families(), "* 3000, user:*:name 2000, user:*:cart 1000, product:* 30, *:* 8");
    }

    void steadyExpiryIsNoCliff() {
        add("product:#", 20'000, 0s, 10min);
        add("rate:#", 5000, 0s, 30s);
        add("jittered:#", 5000, 5min, 10min);
        add("day:#", 20'000, 21h + 36min, 24h);
        add("few:#", 90, 10min, 10min);
        QCOMPARE(cliffs(), "");
    }

    void manyOfAFamilyAtOnceAreOne() {
        add("product:#", 6000, 0s, 1h);
        add("product:#", 2000, 40min, 40min + 20s);
        add("offer:#", 100, 2min, 2min);
        add("stray:#", 1, 9min + 5s, 9min + 5s);
        add("stray:#", 3000, 10min, 10min + 30s);
        add("day:#", 20'000, 20h, 20h + 5min);
        QCOMPARE(cliffs(), "offer:* in 2 min, stray:* in 10 min, product:* in 40 min, day:* in 1200 min");
    }
};

HERDLOCK_TEST(ForecastTest)

} // namespace herdlock::test

#include "forecast_test.moc"
