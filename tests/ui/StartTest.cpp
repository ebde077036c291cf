#include "tests/support/FaultyStorage.h"
#include "tests/ui/Driver.h"
#include "ui/shell/DemoWarehouse.h"
#include "ui/sql/JoinDiagram.h"
#include "ui/widgets/Task.h"

#include <QDir>
#include <QThreadPool>

#include <latch>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

Status fullAtShop(Call call, const std::string& path)
{
    const bool isFull = isChange(call) && path.find("shop.db") != std::string::npos;
    return isFull ? Status::IOError("No space left") : Status::OK();
}

} // namespace

class StartTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void buildsTheDemoWhereAnInterruptedBuildLay()
    {
        writeFile(ui::demoFolder().toStdString() + ".unfinished/tutorial.db/half", "");
        Driver driver("");
        driver.window().openDemo();
        driver.settle();
        VERIFY_CONTAINS(driver.text(), "One key fills bucket 6");
        driver.clickInTree({"shop", "orders"});
        QVERIFY(!driver.text().contains("▲"));
        driver.clickInTree({"shop", "clicks"});
        VERIFY_CONTAINS(driver.text(), "Files are small");
        VERIFY_CONTAINS(driver.tree().join('\n'),
                        "emphive 106\n  000000_0 70\n  000001_0 35\n  000002_0 1\n");

        driver.showTab(ui::MainWindow::Sql);
        driver.click("Run statement");
        QVERIFY(driver.find<ui::JoinDiagram>());
        QCOMPARE(driver.rows("Result rows").size(), 5);
    }

    void aFailedBuildLeavesNoDemo()
    {
        const QTemporaryDir folder;
        const auto opened = ui::openDemo(std::make_shared<FaultyStorage>(fullAtShop),
                                         folder.filePath("demo").toStdString(), {});
        VERIFY_CONTAINS(errorOf(opened), "No space left");
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void theNewestRequestWins()
    {
        ui::Task task(nullptr);
        std::latch secondDone(1);
        std::atomic<bool> firstWasStopped = false;
        QList<int> answers;
        const auto note = [&](const Result<int>& answer) { answers << *answer; };
        task.start(
            [&](const Job& job) -> Result<int> {
                secondDone.wait();
                firstWasStopped = job.stop.stop_requested();
                return 1;
            },
            note);
        task.start([](const Job&) -> Result<int> { return 2; }, note);
        QTRY_VERIFY(!task.isBusy());
        secondDone.count_down();
        QThreadPool::globalInstance()->waitForDone();
        QCoreApplication::processEvents();
        QCOMPARE(answers, QList({2}));
        QVERIFY(firstWasStopped);
    }
};

REGISTER_TEST(StartTest);
#include "StartTest.moc"
