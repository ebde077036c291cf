#include "ui/learn/LearnTab.h"

#include "core/lessons/Classroom.h"
#include "tests/ui/Driver.h"
#include "ui/learn/FileBoxesView.h"
#include "ui/learn/LanesView.h"
#include "ui/learn/Library.h"
#include "ui/widgets/Controls.h"

#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QSpinBox>
#include <QToolBar>
#include <QTreeView>

using namespace bucketscope;
using namespace bucketscope::testing;
using lessons::Exercise;
using ui::MainWindow;
using ui::qs;

namespace {

/// So that an edited lesson can be tried with no build.
std::string sourceFolder()
{
    return absolutePath(testPath("../resources/lessons"));
}

QString said(Driver& driver, const QString& label)
{
    return driver.find<QLabel>(label)->text();
}

/// For a person to look over, when BUCKETSCOPE_SHOTS names a folder.
void photograph(Driver& driver, const QString& name)
{
    const QString folder = qEnvironmentVariable("BUCKETSCOPE_SHOTS");
    if (folder.isEmpty())
        return;
    for (QSlider* position : driver.find<ui::LearnTab>()->findChildren<QSlider*>()) {
        position->setValue(0);
        position->setValue(position->maximum());
    }
    QTest::qWait(80);
    driver.window().grab().save(folder + '/' + name + ".png");
}

void answer(Driver& driver, const lessons::Page& page, bool rightly)
{
    if (page.exercise == Exercise::Task) {
        driver.type("Step SQL", qs(rightly ? page.solution : page.script));
        driver.click("Run");
    } else if (page.exercise == Exercise::Number) {
        driver.type("Your answer", rightly ? qs(page.rightAnswer().value) : "987654");
        driver.click("Check");
    } else {
        const auto choice = std::ranges::find_if(
            page.answers, [=](const auto& each) { return each.feedback.isRight == rightly; });
        driver.click(qs(lessons::withoutMarks(choice->value)));
    }
}

/// The captions that lose their end, which an audience cannot ask a tool tip for.
QStringList cutCaptions(Driver& driver)
{
    QStringList cut;
    for (const QLabel* label : driver.find<ui::LearnTab>()->findChildren<QLabel*>()) {
        if (label->isVisible() && !label->wordWrap() && !label->text().isEmpty() &&
            label->sizeHint().width() > label->width())
            cut << label->text();
    }
    return cut;
}

/// Wherever the focus is.
void press(Driver& driver, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    QTest::keyClick(driver.window().windowHandle(), key, modifiers);
    driver.settle();
}

QString focused()
{
    const QWidget* widget = QApplication::focusWidget();
    if (!widget)
        return {};
    return widget->accessibleName().isEmpty() ? widget->property("text").toString()
                                              : widget->accessibleName();
}

void enter(Driver& driver, const QString& text)
{
    driver.find<QLineEdit>()->setText(text);
    driver.click("OK");
}

} // namespace

class LearnTabTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        Storage storage;
        m_course = must(lessons::readCourse(storage, sourceFolder()));
        QCOMPARE(ui::Library::builtIn().size(), m_course.size());
    }

    void walksEveryStep_data()
    {
        QTest::addColumn<int>("lesson");
        QTest::addColumn<bool>("isProjected");
        for (int lesson = 0; lesson < std::ssize(m_course); ++lesson) {
            QTest::addRow("projected-%02d", lesson + 1) << lesson << true;
            if (qEnvironmentVariableIsSet("BUCKETSCOPE_SHOTS"))
                QTest::addRow("desk-%02d", lesson + 1) << lesson << false;
        }
    }

    void walksEveryStep()
    {
        QFETCH(int, lesson);
        QFETCH(bool, isProjected);
        Driver driver("");
        const QSize size = driver.window().size();
        QSettings().setValue("learn/folder", qs(sourceFolder()));
        driver.showTab(MainWindow::Learn);
        if (isProjected)
            driver.click("Projector");
        driver.click(QString("Open lesson %1").arg(lesson + 1));
        lessons::Classroom classroom(m_course[lesson].lesson, 0);
        for (size_t step = 0; step < m_course[lesson].lesson->steps.size(); ++step) {
            const lessons::Page page = must(classroom.open(step, {}));
            const QString name = qs(fmt::format("{}-{}", QTest::currentDataTag(), step + 1));
            QCOMPARE(said(driver, "title"), qs(page.title));
            answer(driver, page, false);
            QCOMPARE(said(driver, "Verdict"), "✗ Not yet");
            photograph(driver, name + "-wrong");
            answer(driver, page, true);
            QCOMPARE(said(driver, "Verdict"), "✓ Right");
            photograph(driver, name + "-right");
            QCOMPARE(driver.window().size(), size);
            QTRY_COMPARE(cutCaptions(driver).join('|'), "");
            driver.click("Next");
        }
        driver.click("Contents");
        QCOMPARE(driver.text().count("✓ Done"), 1);
    }

    void isTaughtByKeyboard()
    {
        Driver driver("");
        driver.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&driver.window()));
        driver.showTab(MainWindow::Learn);
        driver.click("Projector");
        driver.click("Contents");
        for (int lesson = 0; lesson < 9; ++lesson)
            press(driver, Qt::Key_Tab);
        QCOMPARE(focused(), "Open lesson 9");
        press(driver, Qt::Key_Return);
        QCOMPARE(focused(), "Yes, in the same bucket");
        press(driver, Qt::Key_Tab);
        press(driver, Qt::Key_Tab);
        press(driver, Qt::Key_Return);
        QCOMPARE(said(driver, "Verdict"), "✓ Right");
        for (const char* next : {"Run", "Step SQL", "Files", "Files", "Files"}) {
            press(driver, Qt::Key_Tab);
            QCOMPARE(focused(), next);
        }

        press(driver, Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(said(driver, "title"), "Does it help a join?");
        QCOMPARE(driver.find<QPushButton>("Next")->text(), "Next lesson");
        press(driver, Qt::Key_PageUp);
        QCOMPARE(focused(), "Your answer");

        driver.choose("Lesson", "7. Bucket joins");
        driver.click("Step 5");
        QCOMPARE(focused(), "Step SQL");
        press(driver, Qt::Key_PageDown);
        QCOMPARE(said(driver, "title"), "Buckets serve one column");

        driver.find<QWidget>("Lesson")->setFocus();
        press(driver, Qt::Key_Tab);
        QVERIFY(focused().startsWith("Step "));
        driver.find<QSpinBox>("Variant")->setFocus();
        press(driver, Qt::Key_Up);
        press(driver, Qt::Key_Up);
        QCOMPARE(ui::Library::variant(), 2);
    }

    void opensALessonFromItsCard()
    {
        Driver driver("");
        driver.showTab(MainWindow::Learn);
        auto* card = driver.find<ui::Card>("2. Buckets are files");
        driver.clickAt(card->childAt(card->rect().center()), {5, 5});
        QCOMPARE(said(driver, "title"), "From a value to a file");
    }

    void runsWhatTheStudentTypes()
    {
        Driver driver("");
        driver.showTab(MainWindow::Learn);
        driver.click("Open lesson 1");
        QVERIFY(!driver.find<QPushButton>("Run")->isEnabled());
        driver.type("Your answer", "1");
        driver.click("Check");
        VERIFY_CONTAINS(said(driver, "Feedback"), "One row comes back");

        driver.type("Step SQL", "SELECT city FROM cities WHERE state = 'Kerala'");
        driver.click("Run");
        QCOMPARE(driver.rows("Rows"), QStringList({"Kochi", "Kollam"}));
        driver.type("Step SQL", "DROP TABLE cities; SELECT * FROM cities");
        driver.click("Run");
        VERIFY_CONTAINS(driver.text(), "Line 1, column 34: There is no table");

        driver.click("Show the answer");
        QCOMPARE(said(driver, "Verdict"), "The answer is 15");
        driver.type("Step SQL", "DROP TABLE cities");
        driver.click("Run");
        driver.click("Reset");
        VERIFY_CONTAINS(driver.find<QPlainTextEdit>("Step SQL")->toPlainText(), "Mumbai");
        QCOMPARE(driver.find<ui::FileBoxesView>()->boxes().front().rows, 15);
    }

    void remembersAndExportsProgress()
    {
        Driver driver("");
        driver.showTab(MainWindow::Learn);
        driver.click("Open lesson 1");
        driver.type("Your answer", "15");
        driver.click("Check");
        driver.restart();
        driver.showTab(MainWindow::Learn);
        VERIFY_CONTAINS(driver.text(), "1 of 6 steps done");
        driver.click("Open lesson 1");
        QCOMPARE(said(driver, "title"), "A folder for each state");

        driver.pick("More", "Export my progress…");
        enter(driver, "Ada");
        driver.answerFileDialog(driver.path("progress.csv"));
        VERIFY_CONTAINS(
            qs(readFile(driver.path("progress.csv").toStdString())),
            R"("Ada",0,"Partitions are folders","A table is a folder of files",solved,1)");

        driver.find<QSpinBox>("Variant")->setValue(7);
        driver.click("Contents");
        QVERIFY(!driver.text().contains("done"));
    }

    void opensAnInstructorsFolder()
    {
        Driver driver("");
        const std::string folder = driver.path("course").toStdString();
        const std::string lesson = "lesson: <i>Mine\nstep: One\ntext: <img src=x> **new**\n"
                                   "let n: SELECT count(*) FROM numbers\n"
                                   "ask: How many?\nanswer: {n}\n  Yes.\notherwise: No.\n";
        writeFile(folder + "/a.lesson", lesson);
        writeFile(folder + "/b.lesson", "lesson: Broken\nstep: One\ntxet: Hello\n");
        driver.showTab(MainWindow::Learn);
        driver.pick("More", "Open a folder of lessons…");
        driver.answerFileDialog(qs(folder));
        VERIFY_CONTAINS(driver.text(), "b.lesson: Line 3: 'txet' is not a key");
        driver.click("Open lesson 1");
        VERIFY_CONTAINS(said(driver, "Text"), "&lt;img src=x&gt; <b>new</b>");

        writeFile(folder + "/b.lesson", "lesson: Later\nstep: One\nrun:\n  SELECT 1;\n  SELECT x");
        driver.pick("More", "Reload the folder");
        driver.pick("More", "Check every step");
        VERIFY_CONTAINS(driver.text(), "b.lesson, variant 0: Line 5: ");
        driver.click("Next");
        VERIFY_CONTAINS(driver.text(), "b.lesson: Line 5: ");

        QVERIFY(QDir(qs(folder)).remove("b.lesson"));
        driver.restart();
        driver.showTab(MainWindow::Learn);
        driver.pick("More", "Export an answer key…");
        enter(driver, "1-2");
        driver.answerFileDialog(driver.path("key.txt"));
        QCOMPARE(qs(readFile(driver.path("key.txt").toStdString())).count("Answer    10,000"), 2);
        driver.pick("More", "Back to the built-in lessons");
        VERIFY_CONTAINS(driver.text(), "10. The challenge");
    }

    void followsKeysInThePlayground()
    {
        Driver driver("");
        driver.showTab(MainWindow::Learn);
        driver.click("Open the playground");
        driver.type("Keys", "7, 8");
        driver.choose("Key type", "INT");
        const auto* lanes = driver.find<ui::LanesView>();
        const auto* files = driver.find<ui::FileBoxesView>();
        QCOMPARE(lanes->shownCells()[1].join('|'), "8|00 00 00 08|8|8 mod 3 = 2|000002_0");

        driver.click("Step back");
        VERIFY_CONTAINS(said(driver, "Narration"), "dividing 8 by 3 leaves 2");
        QCOMPARE(files->boxes()[2].rows, 0);
        driver.click("Step forward");
        QCOMPARE(files->boxes()[2].rows, 1);
        driver.click("Play");
        driver.click("Pause");
        QVERIFY(lanes->shownCells()[1].isEmpty());

        driver.find<QSpinBox>("Buckets")->setValue(2);
        VERIFY_CONTAINS(said(driver, "Narration"), "Of 2 rows, that is 1 under hive1");
        QVERIFY(files->boxes()[0].chips[0].isMarked);
        driver.click("All three");
        QCOMPARE(lanes->shownCells()[0].size(), 4);
        VERIFY_CONTAINS(driver.text(), "Files by spark");

        driver.click("hive1");
        driver.type("Keys", "7, -1");
        VERIFY_CONTAINS(said(driver, "Narration"), "-1 becomes 2147483647");
        // Spark's well-known hash(1).
        driver.click("spark");
        driver.type("Keys", "1");
        VERIFY_CONTAINS(said(driver, "Narration"), "dividing -559580957 by 2 leaves -1");
        driver.type("Keys", "7, x");
        VERIFY_CONTAINS(said(driver, "Narration"), "'x' is no INT");
    }

    void countsAJoinBothWays()
    {
        Driver driver("");
        driver.showTab(MainWindow::Learn);
        driver.click("Open lesson 7");
        driver.click("Step 3");
        driver.type("Your answer", "4");
        driver.click("Check");
        driver.find<QSlider>("Position")->setValue(99);
        QCOMPARE(said(driver, "Counts"), "Bucket pairs: 4 · Rows moved: 0 · 20 matches");
        driver.click("Shuffle");
        driver.find<QSlider>("Position")->setValue(99);
        QCOMPARE(said(driver, "Counts"), "Rows moved: 28 of 28 · 20 matches");
    }

    void givesTheRoomBack()
    {
        Driver driver(shopScript());
        const auto* tree = driver.find<QTreeView>("Warehouse");
        const auto* tools = driver.find<QToolBar>();
        const int treeWidth = tree->width();
        driver.showTab(MainWindow::Learn);
        const int usual = driver.find<QPushButton>("Contents")->fontMetrics().height();
        driver.click("Projector");
        QVERIFY(driver.find<QPushButton>("Contents")->fontMetrics().height() > usual * 1.3);
        QVERIFY(!tree->isVisible() && !tools->isVisible());
        driver.showTab(MainWindow::Layout);
        QVERIFY(tools->isVisible());
        QCOMPARE(tree->width(), treeWidth);
    }

private:
    lessons::Course m_course;
};

REGISTER_TEST(LearnTabTest);
#include "LearnTabTest.moc"
