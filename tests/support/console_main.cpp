#include "tests/support/test_case.h"

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return herdlock::test::runEnrolled(QCoreApplication::arguments());
}
