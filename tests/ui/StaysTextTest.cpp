#include "core/analysis/check/Report.h"
#include "core/sql/Printer.h"
#include "tests/ui/Driver.h"
#include "ui/sql/SqlEditor.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QGraphicsTextItem>
#include <QGraphicsView>
#include <QHelpEvent>
#include <QLabel>
#include <QTabWidget>
#include <QToolTip>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

/// Where it is taken for HTML, "zz" is left without its tags.
const std::string hostile = "<i>zz'\"`;--&\x1B";

std::string hostileTable()
{
    const std::string name = sql::printName(hostile);
    const std::string value = sql::print(sql::Expr::string(hostile));
    return fmt::format("CREATE TABLE t ({0} STRING COMMENT {1}) COMMENT {1} PARTITIONED BY (p "
                       "STRING) CLUSTERED BY ({0}) INTO 4 BUCKETS STORED AS PARQUET;"
                       "INSERT INTO t SELECT if(n < 390, {1}, n), if(n % 50 = 0, 'b', {1}) FROM "
                       "(SELECT 1) one LATERAL VIEW posexplode(split(space(399), ' ')) v AS n, x",
                       name, value);
}

/// What Qt draws of a text whose format it guesses.
QString drawn(const QString& text, Qt::TextFormat format = Qt::AutoText)
{
    if (format == Qt::PlainText || (format == Qt::AutoText && !Qt::mightBeRichText(text)))
        return text;
    QTextDocument document;
    document.setHtml(text);
    return document.toPlainText();
}

/// Labels, texts in charts, and the tool tips all over it.
QStringList textsOf(QWidget* widget)
{
    QStringList texts = {drawn(widget->toolTip())};
    if (const auto* label = qobject_cast<QLabel*>(widget))
        texts << drawn(label->text(), label->textFormat());
    if (const auto* chart = qobject_cast<QGraphicsView*>(widget)) {
        for (QGraphicsItem* item : chart->items()) {
            if (const auto* text = qgraphicsitem_cast<QGraphicsTextItem*>(item))
                texts << text->toPlainText();
        }
    }
    const bool drawsItself = widget->findChildren<QWidget*>().isEmpty();
    for (int y = 8; drawsItself && y < std::min(widget->height(), 400); y += 24) {
        for (const int x : {widget->width() / 8, widget->width() / 2}) {
            QHelpEvent help(QEvent::ToolTip, {x, y}, widget->mapToGlobal(QPoint(x, y)));
            QApplication::sendEvent(widget, &help);
            texts << drawn(QToolTip::text());
        }
    }
    return texts;
}

} // namespace

class StaysTextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void inEveryTab()
    {
        Driver driver(hostileTable());
        auto* tabs = driver.find<QTabWidget>("Views");
        QStringList texts;
        for (const QStringList& path :
             {QStringList{"default", "t"}, QStringList{"default", "t", "p=b"}}) {
            tabs->setCurrentIndex(0);
            driver.clickInTree(path);
            for (int tab = 0; tab < tabs->count(); ++tab) {
                tabs->setCurrentIndex(tab);
                driver.settle();
                for (QWidget* widget : driver.window().findChildren<QWidget*>()) {
                    if (widget->isVisible() && widget->window() == &driver.window())
                        texts << textsOf(widget);
                }
            }
        }
        QToolTip::hideText();
        texts.removeDuplicates();
        QCOMPARE_GT(texts.filter("<i>zz").size(), 5);
        for (const QString& text : texts)
            QVERIFY2(text.count("zz") == text.count("<i>zz"), qPrintable(text));
    }

    void inTheReportAndInGeneratedSql()
    {
        Driver driver(hostileTable());
        QString page = htmlReport(*driver.workspace().selectedState().check).c_str();
        VERIFY_CONTAINS(page, "&#60;i&#62;zz");
        QVERIFY(!page.contains("<i>zz") && !page.contains('\x1B'));

        const QString folder = driver.tree().filter("zz").value(0).trimmed().section(' ', 0, 0);
        driver.chooseFromTreeMenu({"default", "t", folder}, "Query in SQL");
        driver.click("Run all");
        const QString value = QString::fromStdString(hostile);
        VERIFY_CONTAINS(driver.rows("Result rows").value(0), value.chopped(1));

        const auto definition = *driver.workspace().selectedTable()->definition;
        driver.find<ui::SqlEditor>()->setPlainText("DROP TABLE t;");
        driver.chooseFromTreeMenu({"default", "t"}, "Show CREATE TABLE");
        driver.click("Run all");
        QCOMPARE(driver.workspace().selectedTable()->rows(), 0);
        QVERIFY(*driver.workspace().selectedTable()->definition == definition);
    }
};

REGISTER_TEST(StaysTextTest);
#include "StaysTextTest.moc"
