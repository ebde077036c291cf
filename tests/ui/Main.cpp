#include "core/base/s3/S3Client.h"
#include "tests/support/Testing.h"
#include "ui/shell/MainWindow.h"

#include <QApplication>
#include <QTemporaryDir>

int main(int argc, char** argv)
{
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("bucketscope-tests");
    bucketscope::ui::MainWindow::prepareApplication();
    return bucketscope::leaveWith(bucketscope::testing::runTests(argc, argv));
}
