#include "tests/support/test_case.h"
#include "tests/ui/view_check.h"
#include "ui/common/label.h"

#include <QLineEdit>

namespace herdlock::test {

class LabelTest : public QObject {
    Q_OBJECT

private slots:
    void theCheckOfViewsSeesClippedTextAndUnnamedControls() {
        QWidget view;
        (new QLabel("Far too long for its room", &view))->resize(30, 20);
        auto* field = new QLineEdit(&view);
        field->setPlaceholderText("Also far too long");
        field->resize(40, 30);
        view.show();
        QCOMPARE(clippedTextsIn(view).size(), 2);
        QCOMPARE(unnamedControlsIn(view).size(), 1);
        field->setAccessibleName("Key");
        QCOMPARE(unnamedControlsIn(view).size(), 0);
    }

    void aLinkLooksTheSameWhateverWasThereBefore() {
        const auto linkAfter = [](ui::Tone tone) {
            ui::Label label("none");
            label.display("none", tone);
            label.displayLink("<b>carts");
            label.setFixedSize(200, 40);
            return label.grab().toImage();
        };
        QCOMPARE(linkAfter(ui::Tone::Muted), linkAfter(ui::Tone::Plain));
    }
};

HERDLOCK_TEST(LabelTest)

} // namespace herdlock::test

#include "label_test.moc"
