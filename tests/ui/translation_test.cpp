#include "tests/ui/window_driver.h"
#include "training/lab/lesson.h"

#include <QApplication>
#include <QProcess>
#include <QTranslator>

namespace herdlock::test {

class TranslationTest : public QObject {
    Q_OBJECT

    /// Puts a mark before every text.
    struct Marker : QTranslator {
        [[nodiscard]] bool isEmpty() const override { return false; }
        QString translate(const char* context, const char* text, const char*, int) const override {
            // Qt's own include the names of keys.
            return context[0] == 'Q' && qstrcmp(context, "QObject") != 0 ? QString() : "¶" + QString(text);
        }
    };

    static QStringList captionsIn(const QWidget& window) {
        QStringList captions;
        for (const auto* button : window.findChildren<QPushButton*>()) {
            captions << button->text() << button->toolTip();
        }
        for (const auto* action : window.findChildren<QAction*>()) {
            captions << action->text();
        }
        for (const auto* table : window.findChildren<QTableView*>()) {
            for (int column = 0; column < table->model()->columnCount(); ++column) {
                captions << table->model()->headerData(column, Qt::Horizontal).toString();
            }
        }
        for (const auto* widget : window.findChildren<QWidget*>()) {
            captions << widget->accessibleName();
        }
        captions.removeAll(QString());
        return captions;
    }

private slots:
    void everyCaptionOfEveryPageIsTranslated() {
        const TestCache cache(Topology::Redis);
        Marker marker;
        QApplication::installTranslator(&marker);
        WindowDriver driver;
        driver.connectTo(cache);
        for (const ui::PageInfo& page : ui::allPages) {
            driver.window().showPage(page.id);
        }
        QStringList captions = captionsIn(driver.window());
        QVERIFY(captions.size() > 100);
        for (const ops::lab::Lesson& lesson : ops::lab::Lesson::all()) {
            captions << lesson.title << lesson.question << lesson.watch << lesson.findings << lesson.point;
        }
        captions << ops::displayText(90s);
        captions.removeIf([](const QString& caption) { return caption.contains("¶"); });
        QCOMPARE(captions.join('|'), "");
    }

    // A text that differs by one space from what is looked up would stay in English.
    void translatorsGetTheLessonsAsTheyAreLookedUp() {
        QProcess script;
        script.start("/usr/bin/python3", {SOURCE_DIR "/resources/translations/lesson_texts.py"});
        QVERIFY(script.waitForFinished(60'000));
        const QStringList gathered = QString(script.readAll()).split('\n', Qt::SkipEmptyParts);
        QStringList wanted;
        for (const ops::lab::Lesson& lesson : ops::lab::Lesson::all()) {
            for (QString text : {lesson.title, lesson.question, lesson.watch, lesson.findings, lesson.point}) {
                text.remove("¶").replace('"', "\\\"");
                wanted += QString("QT_TRANSLATE_NOOP(\"Lessons\", \"%1\");").arg(text);
            }
        }
        QCOMPARE(gathered, wanted);
    }
};

HERDLOCK_TEST(TranslationTest)

} // namespace herdlock::test

#include "translation_test.moc"
