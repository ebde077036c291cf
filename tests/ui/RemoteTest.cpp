#include "core/base/s3/S3Storage.h"
#include "tests/support/S3Server.h"
#include "tests/ui/Driver.h"

#include <QApplication>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

using namespace bucketscope;
using namespace bucketscope::testing;
using ui::MainWindow;

namespace {

QString savedSettings()
{
    QSettings settings;
    settings.sync();
    return QString::fromStdString(readFile(settings.fileName().toStdString()));
}

void connectTo(Driver& driver, const QString& url, const QString& beeline, const QString& password)
{
    driver.pick("Run on", "Connect to a cluster…");
    driver.type("JDBC URL", url);
    driver.type("User", "tester");
    driver.type("Password", password);
    driver.type("beeline", beeline);
    driver.click("Connect");
}

void connectToStandIn(Driver& driver, const QString& password = "hush")
{
    qputenv("BEELINE_LOG", driver.path("log").toUtf8());
    connectTo(driver, "jdbc:hive2://127.0.0.1:1/;keyStorePassword=hush2",
              QString::fromStdString(testPath("data/cluster/beeline")), password);
}

QString logOf(const Driver& driver)
{
    return QString::fromStdString(readFile(driver.path("log").toStdString()));
}

} // namespace

class RemoteTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void opensAnS3FolderAndSamplesIt()
    {
        if (!S3Server::isInstalled())
            QSKIP("minio is not in PATH");
        const S3Server server;
        const auto storage = std::make_shared<S3Storage>();
        Driver driver(shopScript(), storage);
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Sample);
        driver.click("Run");
        const QStringList sample = driver.rows("Result rows");
        server.upload(driver.workspace().selectedTable()->folder, "sales");

        driver.useMenu("Open S3…");
        driver.type("Folder", "s3://lake/sales");
        driver.type("Secret key", "hush");
        driver.click("Open");
        VERIFY_CONTAINS(driver.text(), "refused access to s3://lake/sales");
        driver.type("Secret key", server.connection().secretKey.c_str());
        driver.click("Open");
        QCOMPARE(driver.window().windowTitle(), "sales (read-only) – Bucketscope");
        driver.click("Run");
        QCOMPARE(driver.rows("Result rows"), sample);
        QTRY_VERIFY(driver.text().contains("B from S3"));
        VERIFY_CONTAINS(savedSettings(), server.connection().endpoint.c_str());
        QVERIFY(!savedSettings().contains("secret") && !savedSettings().contains("tester"));

        driver.restart();
        driver.window().openPath("s3://lake/sales");
        VERIFY_CONTAINS(driver.text(), "Keys are never saved");
        QVERIFY(driver.find<QLineEdit>("Secret key")->text().isEmpty());
    }

    void asksBeforeALargeDownload()
    {
        if (!S3Server::isInstalled())
            QSKIP("minio is not in PATH");
        const S3Server server;
        const QTemporaryDir lines;
        writeFile(lines.filePath("000000_0").toStdString(), std::string(9000, 'x'));
        server.upload(lines.path().toStdString(), "far");
        Driver driver("CREATE EXTERNAL TABLE far (line STRING) LOCATION 's3://lake/far'",
                      std::make_shared<S3Storage>());
        QSettings().setValue("downloadLimit", 5000);
        driver.restart();
        driver.showTab(MainWindow::Sql);
        driver.type("SQL editor", "SELECT max(length(line)) FROM far");
        for (const auto& [answer, outcome] :
             {std::pair("Cancel", "Cancelled."), std::pair("Download", "1 row")}) {
            driver.click("Run statement", false);
            QTRY_VERIFY(qobject_cast<QMessageBox*>(QApplication::activeModalWidget()));
            VERIFY_CONTAINS(driver.text(), "This will download up to");
            driver.click(answer);
            VERIFY_CONTAINS(driver.text(), outcome);
        }
    }

    void runsSqlAndTheFormOnACluster()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.showTab(MainWindow::Sql);
        connectToStandIn(driver, "wrong");
        VERIFY_CONTAINS(driver.text(), "Error validating the login");
        driver.type("Password", "hush");
        driver.click("Connect");
        QVERIFY(savedSettings().contains("127.0.0.1:1") && !savedSettings().contains("hush"));
        driver.type("SQL editor", "SELECT * FROM far");
        driver.click("Run statement");
        QCOMPARE(driver.rows("Result rows").size(), 2);
        VERIFY_CONTAINS(driver.text(), "Ran on Spark at 127.0.0.1:1");
        driver.type("SQL editor", "SELECT * FROM missing");
        driver.click("Run statement");
        VERIFY_CONTAINS(driver.text(), "TABLE_OR_VIEW_NOT_FOUND");
        driver.type("SQL editor", "SELECT forever");
        driver.click("Run statement", false);
        QTRY_VERIFY(driver.text().contains("Running on Spark"));
        driver.click("Cancel running");
        VERIFY_CONTAINS(driver.text(), "The server was told to stop");

        driver.showTab(MainWindow::Sample);
        driver.pick("Run on", "tester at 127.0.0.1:1/");
        driver.click("Run");
        QCOMPARE(driver.rows("Result rows").size(), 2);
        VERIFY_CONTAINS(logOf(driver), "WHERE (coalesce(customer, 0) & 2147483647) % 4 = 0");
        driver.click("Export CSV…");
        driver.answerFileDialog(driver.path("far.csv"));
        VERIFY_CONTAINS(readFile(driver.path("far.csv").toStdString()).c_str(), "1,\"a\nb\"");
    }

    void registersAndRewritesOnACluster()
    {
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.useMenu("Register on cluster…");
        driver.type("Folder there", "hdfs:///sales");
        VERIFY_CONTAINS(driver.find<QPlainTextEdit>()->toPlainText(), "LOCATION 'hdfs:///sales'");
        QVERIFY(!driver.find<QPushButton>("Register")->isEnabled());
        connectToStandIn(driver);
        driver.click("Register");
        VERIFY_CONTAINS(logOf(driver), "MSCK REPAIR TABLE");
        VERIFY_CONTAINS(driver.text(), "Registered default.sales on Spark");

        driver.showTab(MainWindow::Design);
        driver.click("Rewrite…");
        driver.pick("Run on", "tester at 127.0.0.1:1/");
        driver.click("Rewrite");
        VERIFY_CONTAINS(logOf(driver), "sales_new SELECT /*+ REPARTITION(4, customer) */");
        QCOMPARE(driver.workspace().tables().size(), 2);
    }

    /// tests/interop/cluster.py starts the server, and names it.
    void theFormTakesTheSameRowsOnARealServer()
    {
        const QString url = qEnvironmentVariable("BUCKETSCOPE_TEST_CLUSTER");
        if (url.isEmpty())
            QSKIP("This is part of ./run interop spark");
        Driver driver(shopScript());
        driver.clickInTree({"default", "sales"});
        driver.useMenu("Register on cluster…");
        connectTo(driver, url, "beeline", "");
        driver.click("Register");
        driver.showTab(MainWindow::Sample);
        const auto sample = [&] {
            driver.click("Run");
            QStringList rows = driver.rows("Result rows");
            rows.sort();
            return rows;
        };
        const QStringList here = sample();
        QVERIFY(!here.isEmpty());
        driver.pick("Run on", "tester at " + url.section("://", 1));
        QCOMPARE(sample(), here);
        VERIFY_CONTAINS(driver.text(), "Will run on 127.0.0.1");

        driver.showTab(MainWindow::Design);
        driver.click("Rewrite…");
        driver.pick("Run on", "tester at " + url.section("://", 1));
        driver.click("Rewrite");
        VERIFY_CONTAINS(driver.text(), "Wrote default.sales_new on Spark");
    }
};

REGISTER_TEST(RemoteTest);
#include "RemoteTest.moc"
