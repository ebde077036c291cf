#include "tests/support/Testing.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    return bucketscope::testing::runTests(argc, argv);
}
