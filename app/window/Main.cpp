#include "ui/shell/MainWindow.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("bucketscope");
    QApplication::setApplicationName("bucketscope");
    QApplication::setApplicationVersion(BUCKETSCOPE_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Explores partitioned and bucketed tables.");
    parser.addPositionalArgument("PATH",
                                 "A warehouse, database, table, partition or data file, a CSV file "
                                 "to import, or a HiveQL script.",
                                 "[PATH]");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.process(application);
    if (parser.positionalArguments().size() > 1)
        parser.showHelp(2);

    // The theme comes second, or each widget would be styled again whenever it got a parent.
    bucketscope::ui::MainWindow window;
    bucketscope::ui::MainWindow::prepareApplication();
    window.show();
    if (parser.positionalArguments().isEmpty())
        window.openLast();
    else
        window.openPath(parser.positionalArguments().constFirst());
    return QApplication::exec();
}
