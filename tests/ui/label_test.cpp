#include "tests/support/test_case.h"
#include "ui/common/label.h"

namespace herdlock::test {

class LabelTest : public QObject {
    Q_OBJECT

private slots:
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
