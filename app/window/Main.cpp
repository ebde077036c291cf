#include "core/base/Bundle.h"
#include "core/base/s3/S3Client.h"
#include "core/base/s3/S3Storage.h"
#include "ui/shell/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>

namespace {

using namespace bucketscope;

/// Before there is a window, so that --help and --version need no display.
QString pathArgument(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Explores partitioned and bucketed tables. Examples:\n"
        "  bucketscope                    what was last open, or the demo warehouse\n"
        "  bucketscope /data/orders       anyone's table, read-only\n"
        "  bucketscope s3://lake/orders   the same in an object store\n"
        "  bucketscope sales.csv          import a file\n"
        "bucketscope-cli does the same jobs with no window.");
    parser.addPositionalArgument("PATH",
                                 "A warehouse, database, table, partition or data file, a CSV file "
                                 "to import, or a HiveQL script.",
                                 "[PATH]");
    parser.addHelpOption();
    parser.addVersionOption();
    // Qt's own, which QApplication takes.
    for (const char* name : {"platform", "style"}) {
        QCommandLineOption option(name, {}, name);
        option.setFlags(QCommandLineOption::HiddenFromHelp);
        parser.addOption(option);
    }
    parser.setSingleDashWordOptionMode(QCommandLineParser::ParseAsLongOptions);
    if (!parser.parse(QCoreApplication::arguments()) || parser.positionalArguments().size() > 1)
        parser.showHelp(2);
    parser.process(application);
    return parser.positionalArguments().value(0);
}

int runWindow(int argc, char** argv)
{
    const auto storage = std::make_shared<S3Storage>();
    const QString path = pathArgument(argc, argv);
    const QApplication application(argc, argv);
    QApplication::setDesktopFileName("bucketscope");
    // The theme comes second, or each widget would be styled again whenever it got a parent.
    ui::MainWindow window(storage);
    ui::MainWindow::prepareApplication();
    window.show();
    if (path.isEmpty())
        window.openLast();
    else
        window.openPath(path);
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv)
{
    useBundledFiles();
    QApplication::setOrganizationName("bucketscope");
    QApplication::setApplicationName("bucketscope");
    QApplication::setApplicationVersion(BUCKETSCOPE_VERSION);
    return leaveWith(runWindow(argc, argv));
}
