#include "tests/bench/window/Scenes.h"

#include "core/base/Text.h"
#include "tests/bench/window/Inputs.h"
#include "tests/bench/window/Meter.h"
#include "tests/ui/Driver.h"
#include "ui/layout/ShareChart.h"

#include <QProcess>
#include <QScrollBar>
#include <QTableView>
#include <QTreeView>

#include <algorithm>

namespace bucketscope::bench {

namespace {

using testing::Driver;
using ui::MainWindow;

void printRow(std::string_view scene, std::string_view step, const Reading& reading)
{
    fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |\n", scene, step,
               1000 * reading.seconds, 1000 * reading.cpu, 1000 * reading.stall.wall,
               1000 * reading.stall.cpu);
    std::fflush(stdout);
}

/// A fresh window, and a row for each thing that is done in it.
class Scene {
public:
    explicit Scene(std::string name) : m_name(std::move(name)), m_driver("") {}

    Driver& driver() { return m_driver; }

    /// Until the window has nothing left to do.
    void step(std::string_view what, const std::function<void()>& act)
    {
        Meter::get().restart();
        act();
        m_driver.settle();
        printRow(m_name, what, Meter::get().read());
    }

    void open(const std::string& folder, const std::string& which = "folder")
    {
        Meter::get().afterPaintOf(ui::ShareChart::staticMetaObject, [&] {
            printRow(m_name, which + " to first chart", Meter::get().read());
        });
        step(which + " to all counts and findings",
             [&] { m_driver.window().openPath(QString::fromStdString(folder)); });
    }

    void press(QWidget* widget, Qt::Key key)
    {
        QTest::qSleep(1); // Or a run of keys would count as one stall.
        QTest::keyClick(widget, key);
        m_driver.settle();
    }

    void scrollThrough(const QString& gridName)
    {
        auto* grid = m_driver.find<QTableView>(gridName);
        step("jump to the last row, and 20 pages up", [&] {
            press(grid->verticalScrollBar(), Qt::Key_End);
            for (int page = 0; page < 20; ++page)
                press(grid->verticalScrollBar(), Qt::Key_PageUp);
        });
        step("jump to the last column", [&] { press(grid->horizontalScrollBar(), Qt::Key_End); });
    }

    /// What a user does first with a table that has just opened.
    void tour()
    {
        auto* tree = m_driver.find<QTreeView>("Warehouse");
        step("unfold the table in the tree, and go down it", [&] {
            for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Down, Qt::Key_End})
                press(tree, key);
        });
        step("pick a bar", [&] { press(m_driver.find<ui::ShareChart>(), Qt::Key_Right); });
        step("show the Data tab", [&] { m_driver.showTab(MainWindow::Data); });
        step("show the whole table", [&] { m_driver.click("Show the whole table"); });
        step("show the Sample tab", [&] { m_driver.showTab(MainWindow::Sample); });
        m_driver.click("Bucket");
        step("form edit to new map", [&] { m_driver.type("Bucket number", "2"); });
        step("run the sample", [&] { m_driver.click("Run"); });
    }

private:
    std::string m_name;
    Driver m_driver;
};

} // namespace

void printStepHeadings()
{
    fmt::print("| With | Step | Time, ms | GUI thread's CPU, ms | Longest stall, ms | "
               "Longest stall in CPU, ms |\n|---|---|--:|--:|--:|--:|\n");
}

int showUntilPainted()
{
    Meter::get().afterPaintOf(MainWindow::staticMetaObject, [] {
        const Spent now = Spent::soFar();
        fmt::print("{} {}", now.wall, now.cpu);
        Meter::exit();
    });
    MainWindow window;
    MainWindow::prepareApplication();
    window.show();
    return Meter::exec();
}

void timeStart(const Setup& setup)
{
    std::vector<Reading> readings;
    for (int run = 0; run < setup.repeats; ++run) {
        const double start = Spent::soFar().wall;
        QProcess child;
        child.start(Meter::applicationFilePath(), {QString("--") + firstPaintOption});
        if (!child.waitForFinished() || child.exitCode() != 0)
            testing::must(fail("The window did not start"));
        const QList<QByteArray> painted = child.readAllStandardOutput().split(' ');
        const Spent spent{painted.value(0).toDouble() - start, painted.value(1).toDouble()};
        readings.push_back({spent.wall, spent.cpu});
    }
    const Reading best = std::ranges::min(readings, {}, &Reading::seconds);
    fmt::print("| | start to first paint | {:.0f} | {:.0f} | | |\n", 1000 * best.seconds,
               1000 * best.cpu);
}

void timeManyFiles(const Setup& setup)
{
    const std::string folder = setup.scratch + "/many";
    makeManyFiles(folder, setup.files);
    const std::string name = counted(setup.files, "file");
    Scene(name).open(folder, "new folder");
    Scene scene(name);
    scene.open(folder, "known folder");
    scene.tour();
}

void timeManyBuckets(const Setup& setup)
{
    constexpr int buckets = 4096;
    const std::string folder = setup.scratch + "/buckets";
    makeSales(folder, setup.rows / 20, buckets);
    Scene scene(counted(buckets, "bucket"));
    scene.open(folder);
    scene.tour();
}

void timeManyColumns(const Setup& setup)
{
    constexpr int columns = 1000;
    const std::string folder = setup.scratch + "/wide";
    makeWide(folder, columns);
    Scene scene(counted(columns, "column"));
    scene.open(folder);
    scene.tour();
    Driver& driver = scene.driver();
    driver.showTab(MainWindow::Data);
    scene.step("load all rows", [&] { driver.click("Load all rows"); });
    scene.scrollThrough("Data rows");
    scene.step("profile the columns", [&] { driver.click("Profile"); });
}

void timeLargeResult(const Setup& setup)
{
    const std::string folder = setup.scratch + "/result";
    makeSales(folder, setup.rows, 32);
    Scene scene(counted(setup.rows, "row"));
    scene.open(folder);
    Driver& driver = scene.driver();
    driver.showTab(MainWindow::Sql);
    driver.type("SQL editor", "SELECT * FROM sales;");
    scene.step("query to grid", [&] { driver.click("Run all"); });
    scene.scrollThrough("Result rows");
    scene.step("select all cells", [&] {
        QTest::keySequence(driver.find<QTableView>("Result rows"), QKeySequence::SelectAll);
    });
    driver.type("SQL editor", "SELECT 1;");
    scene.step("replace the result", [&] { driver.click("Run all"); });
}

} // namespace bucketscope::bench
