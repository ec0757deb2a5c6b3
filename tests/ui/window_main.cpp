#include "tests/support/test_case.h"

#include <QApplication>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    return herdlock::test::runEnrolled(QApplication::arguments());
}
