#include "tests/support/test_case.h"

#include <QApplication>
#include <QPalette>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen:configfile=" SOURCE_DIR "/tests/ui/screen.json");
    const QApplication application(argc, argv);
    if (qEnvironmentVariableIsSet("HERDLOCK_DARK")) {
        QApplication::setPalette(QPalette(Qt::black));
    }
    return herdlock::test::runEnrolled(QApplication::arguments());
}
