#include "tests/bench/window/Meter.h"
#include "tests/bench/window/Scenes.h"
#include "ui/shell/MainWindow.h"

#include <QCommandLineParser>
#include <QTemporaryDir>

#include <algorithm>
#include <array>

using namespace bucketscope;
using namespace bucketscope::bench;

namespace {

constexpr std::array scenes = {
    std::pair("start", timeStart),         std::pair("files", timeManyFiles),
    std::pair("buckets", timeManyBuckets), std::pair("columns", timeManyColumns),
    std::pair("result", timeLargeResult),  std::pair("jobs", compareJobs)};

void describeOptions(QCommandLineParser& parser)
{
    QCommandLineOption firstPaint(firstPaintOption);
    firstPaint.setFlags(QCommandLineOption::HiddenFromHelp);
    parser.setApplicationDescription("Times the window, and prints Markdown tables.");
    parser.addPositionalArgument("SCENE", "start, files, buckets, columns, result or jobs.",
                                 "[SCENE]...");
    parser.addOptions({{"rows", "Rows in the large table, from 10000.", "N", "20000000"},
                       {"files", "Files in the large folder, from 200.", "N", "100000"},
                       {"repeats", "Runs of a start or job. The quickest counts.", "N", "3"},
                       firstPaint});
    parser.addHelpOption();
}

} // namespace

int main(int argc, char** argv)
{
    const QTemporaryDir scratch;
    for (const char* home : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
        qputenv(home, scratch.filePath(home).toUtf8());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    Meter::setAttribute(Qt::AA_DontUseNativeDialogs);
    const Meter application(argc, argv);
    Meter::setOrganizationName("bucketscope-bench");

    QCommandLineParser parser;
    describeOptions(parser);
    parser.process(application);
    if (parser.isSet(firstPaintOption))
        return showUntilPainted();
    ui::MainWindow::prepareApplication();
    const Setup setup{scratch.path().toStdString(), parser.value("rows").toLongLong(),
                      parser.value("files").toInt(), parser.value("repeats").toInt()};
    const QStringList chosen = parser.positionalArguments();
    const auto isChosen = [&](const auto& scene) { return chosen.contains(scene.first); };
    if (setup.rows < 10'000 || setup.files < 200 || setup.repeats < 1 ||
        std::ranges::count_if(scenes, isChosen) != chosen.size())
        parser.showHelp(2);

    try {
        if (chosen != QStringList("jobs"))
            printStepHeadings();
        for (const auto& scene : scenes) {
            if (chosen.isEmpty() || isChosen(scene))
                scene.second(setup);
        }
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
    return 0;
}
