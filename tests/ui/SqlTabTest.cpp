#include "tests/ui/Driver.h"
#include "ui/sql/JoinDiagram.h"
#include "ui/sql/SqlEditor.h"
#include "ui/widgets/BusyBar.h"
#include "ui/widgets/ResultCard.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QTextBlock>
#include <QTreeView>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

ui::SqlEditor* edit(Driver& driver, const QString& script)
{
    driver.showTab(MainWindow::Sql);
    auto* editor = driver.find<ui::SqlEditor>();
    editor->selectAll();
    editor->insertPlainText(script);
    return editor;
}

} // namespace

class SqlTabTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void showsBinaryThatIsNotTextInHex()
    {
        Driver driver("");
        edit(driver, "SELECT unhex('00FF'), unhex('6162'), unhex('')");
        driver.click("Run all");
        QCOMPARE(driver.rows("Result rows"), QStringList("0x00ff|ab|"));
    }

    void runsTheStatementAtTheCursor()
    {
        Driver driver("");
        ui::SqlEditor* editor = edit(driver, "SELECT 'é;é'; -- one\nSELECT 2;\nSELECT 3");
        for (const auto& [position, row] :
             {std::pair(0, "é;é"), std::pair(20, "é;é"), std::pair(21, "2"), std::pair(35, "3")}) {
            QTextCursor cursor = editor->textCursor();
            cursor.setPosition(position);
            editor->setTextCursor(cursor);
            QTest::keyClick(editor, Qt::Key_Return, Qt::ControlModifier);
            driver.settle();
            QCOMPARE(driver.rows("Result rows"), QStringList(row));
        }
        driver.click("Run all");
        driver.choose("Statement", "2. SELECT 2");
        QCOMPARE(driver.rows("Result rows"), QStringList("2"));
    }

    void shortcutsWorkFromAnywhereWhileItIsOnShow()
    {
        Driver driver("");
        edit(driver, "CREATE TABLE t (a INT);\nSELECT 2;");
        auto* tree = driver.find<QTreeView>("Warehouse");
        const auto press = [&](Qt::KeyboardModifiers modifiers) {
            tree->setFocus();
            QTest::keyClick(tree, Qt::Key_Return, modifiers);
            driver.settle();
        };
        press(Qt::ControlModifier);
        QCOMPARE(driver.rows("Result rows"), QStringList("2"));
        driver.showTab(MainWindow::Layout);
        press(Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(driver.tree(), QStringList("default"));
        driver.showTab(MainWindow::Sql);
        press(Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(driver.tree(), QStringList({"default", " t 0"}));
    }

    void underlinesTheErrorAndRunsNothingAfterIt()
    {
        Driver driver(shopScript());
        const ui::SqlEditor* editor =
            edit(driver, "SELECT '東京';\nSELECT nmae FROM customers;\nDROP TABLE sales;");
        driver.click("Run all");
        VERIFY_CONTAINS(driver.text(), "Line 2, column 8");
        QCOMPARE(editor->extraSelections().value(0).cursor.selectedText(), "nmae");
        QVERIFY(driver.tree().contains(" sales 2,000"));
    }

    void cancelsALongStatementAndAsksBeforeQuitting()
    {
        Driver driver(shopScript());
        edit(driver,
             "SELECT max(a.id + b.id + c.id) FROM sales a CROSS JOIN sales b CROSS JOIN sales c;");
        driver.click("Run all", false);
        QVERIFY(!driver.window().close());
        VERIFY_CONTAINS(driver.text(), "still running");
        driver.click("Cancel", false);
        QTRY_VERIFY(driver.find<ui::ResultCard>()->findChild<ui::BusyBar*>()->isVisible());
        driver.click("Cancel running");
        VERIFY_CONTAINS(driver.text(), "Cancelled.");
    }

    void keepsUseBetweenRuns()
    {
        Driver driver("");
        edit(driver, "CREATE DATABASE d; USE d;");
        driver.click("Run all");
        edit(driver, "CREATE TABLE t (a INT);");
        driver.click("Run all");
        QCOMPARE(driver.tree(), QStringList({"d", " t 0", "default"}));
    }

    void drawsABucketJoin()
    {
        Driver driver(shopScript());
        edit(driver, "SELECT count(*) FROM sales s JOIN customers c ON s.customer = c.customer "
                     "WHERE s.month = '01';");
        driver.click("Run all");
        QCOMPARE(driver.rows("Result rows"), QStringList("600"));
        QVERIFY(!driver.find<ui::JoinDiagram>()->grab().isNull());
        VERIFY_CONTAINS(driver.text(), "4 of 8 files");
    }

    void completesAndHighlights()
    {
        Driver driver(shopScript());
        ui::SqlEditor* editor = edit(driver, "");
        for (const char* start : {"sele", " * FROM sal", " s WHERE s.mo"}) {
            QTest::keyClicks(editor, start);
            QVERIFY(QApplication::activePopupWidget());
            QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Tab);
        }
        QCOMPARE(editor->toPlainText().remove('`'), "SELECT * FROM sales s WHERE s.month");
        const QTextLayout::FormatRange first =
            editor->document()->firstBlock().layout()->formats().value(0);
        QCOMPARE(first.length, 6);
        QCOMPARE(first.format.fontWeight(), QFont::Bold);
    }

    void neverLosesUnsavedText()
    {
        Driver driver("");
        edit(driver, "SELECT 1;");
        driver.click("Run all");
        edit(driver, "SELECT 2");
        driver.restart();
        driver.showTab(MainWindow::Sql);
        driver.pick("History", "SELECT 1;");
        const QString both = "SELECT 2;\n\nSELECT 1;";
        QCOMPARE(driver.find<ui::SqlEditor>()->toPlainText(), both);

        writeFile(driver.path("other.hql").toStdString(), "SELECT 3;");
        driver.window().openPath(driver.path("other.hql"));
        VERIFY_CONTAINS(driver.text(), "Discard the text in the editor?");
        driver.click("Cancel");
        driver.click("Save");
        driver.answerFileDialog(driver.path("mine"));
        QCOMPARE(readFile(driver.path("mine.hql").toStdString()), both.toStdString());
        driver.click("Open…");
        driver.answerFileDialog(driver.path("other.hql"));
        QCOMPARE(driver.find<ui::SqlEditor>()->toPlainText(), "SELECT 3;");
    }
};

REGISTER_TEST(SqlTabTest);
#include "SqlTabTest.moc"
