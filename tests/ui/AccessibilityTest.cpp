#include "core/base/s3/S3Storage.h"
#include "tests/ui/Driver.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QPointer>
#include <QTabBar>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

/// Each control or chart that the keyboard can reach, and that a screen reader has no name for.
QStringList unnamedIn(QWidget* top)
{
    QStringList unnamed;
    for (QWidget* widget : top->findChildren<QWidget*>()) {
        const bool isPartOfAnother = qobject_cast<QAbstractSpinBox*>(widget->parentWidget()) ||
                                     qobject_cast<QComboBox*>(widget->parentWidget());
        if (!widget->isVisible() || !(widget->focusPolicy() & Qt::TabFocus) || isPartOfAnother ||
            widget->focusProxy() || qobject_cast<QTabBar*>(widget))
            continue;
        if (QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
            unnamed << QString("%1 in %2")
                           .arg(widget->metaObject()->className(),
                                widget->parentWidget()->metaObject()->className());
    }
    return unnamed;
}

} // namespace

class AccessibilityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyControlHasAName()
    {
        Driver driver(shopScript() + "CREATE TABLE d USING DELTA AS SELECT * FROM sales",
                      std::make_shared<S3Storage>());
        QStringList unnamed;
        int pages = 0;
        for (const char* table : {"d", "sales"}) {
            driver.showTab(MainWindow::Layout);
            driver.clickInTree({"default", table});
            for (int tab = MainWindow::Layout; tab <= MainWindow::Learn; ++tab) {
                driver.showTab(static_cast<MainWindow::Tab>(tab));
                unnamed << unnamedIn(&driver.window());
                QList<QPointer<QAbstractButton>> views;
                for (QAbstractButton* button : driver.window().findChildren<QAbstractButton*>()) {
                    if (button->property("look") == "segment")
                        views << button;
                }
                for (const QPointer<QAbstractButton>& view : views) {
                    if (!view || !view->isVisible())
                        continue;
                    view->click();
                    driver.settle();
                    unnamed << unnamedIn(&driver.window());
                    ++pages;
                }
            }
        }
        writeFile(driver.path("a.csv").toStdString(), "a,b\n1,x\n");
        const auto visitDialog = [&] {
            driver.settle();
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            QVERIFY(dialog);
            unnamed << unnamedIn(dialog);
            dialog->reject();
            driver.settle();
            ++pages;
        };
        driver.window().openPath(driver.path("a.csv"));
        visitDialog();
        const QStringList dialogs = {"Open S3…", "New table…", "New database…", "Trash…",
                                     "Register on cluster…"};
        for (const QString& caption : dialogs) {
            driver.useMenu(caption);
            visitDialog();
        }
        unnamed.removeDuplicates();
        QCOMPARE(unnamed.join('\n'), "");
        QCOMPARE_GT(pages, 20);
    }
};

REGISTER_TEST(AccessibilityTest);
#include "AccessibilityTest.moc"
