#include "tests/support/S3Server.h"
#include "tests/support/TestWarehouse.h"

#include <QDir>
#include <QRegularExpression>

using namespace bucketscope;
using namespace bucketscope::testing;

/// Runs the `sh` and `sql` blocks of each page in order, in a folder that holds the demo warehouse
/// as `demo`, and `sales.csv`. `s3://lake` has a copy of the demo's shop.orders.
class ManualTest : public QObject {
    Q_OBJECT

    /// What it printed, if it failed.
    static QString failureOf(const QString& script, const QString& folder)
    {
        QProcess shell;
        shell.setWorkingDirectory(folder);
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.setStandardInputFile(QProcess::nullDevice());
        shell.start("bash", {"-euo", "pipefail", "-c", script});
        if (shell.waitForFinished(120'000) && shell.exitStatus() == QProcess::NormalExit &&
            shell.exitCode() == 0)
            return {};
        return "It failed: " + shell.readAll().right(600);
    }

    TestWarehouse m_demo;
    std::unique_ptr<S3Server> m_server;
    int m_blocks = 0;

private Q_SLOTS:
    void initTestCase()
    {
        for (const char* name : {"tutorial", "shop"})
            m_demo.rows(readFile(testPath(fmt::format("../resources/demo/{}.hql", name))));
        std::string sales = "id,customer_id,region,sold,amount\n";
        for (int id = 0; id < 2000; ++id)
            sales += fmt::format("{},{},{},2025-0{}-1{},{}.50\n", id, id * 7 % 300,
                                 id % 3 == 0 ? "east" : "west", 1 + id % 4, id % 10, id % 97);
        writeFile(m_demo.path("../sales.csv"), sales);
        qputenv("PATH", QCoreApplication::applicationDirPath().toUtf8() + ':' +
                            testPath("data/cluster").c_str() + ':' + qgetenv("PATH"));
        qputenv("BEELINE_LOG", "/dev/null");
        if (S3Server::isInstalled()) {
            m_server = std::make_unique<S3Server>();
            m_server->upload(m_demo.path("shop.db/orders"), "orders");
        }
    }

    void examplesRun_data()
    {
        QTest::addColumn<QString>("page");
        const QDir docs(testPath("../docs").c_str());
        for (const QString& name : docs.entryList({"*.md"}) + QStringList("../README.md"))
            QTest::newRow(qPrintable(name)) << docs.filePath(name);
    }

    void examplesRun()
    {
        QFETCH(const QString, page);
        static const QRegularExpression block("^```(sh|sql)\n(.*?)^```",
                                              QRegularExpression::MultilineOption |
                                                  QRegularExpression::DotMatchesEverythingOption);
        const QString text = QString::fromStdString(readFile(page.toStdString()));
        const QTemporaryDir folder;
        for (const QRegularExpressionMatch& example : block.globalMatch(text)) {
            QString script = example.captured(2);
            if (script.contains("s3://") && !m_server)
                QSKIP("minio is not in PATH");
            if (!QDir(folder.path()).exists("demo"))
                QCOMPARE(failureOf(QString("cp -a warehouse '%1/demo' && cp sales.csv '%1'")
                                       .arg(folder.path()),
                                   m_demo.path("..").c_str()),
                         "");
            if (example.captured(1) == "sql")
                script = "bucketscope-cli sql -w demo -f - <<'END' >/dev/null\n" + script + "END";
            const QString failure =
                failureOf(script.replace("./run cli", "bucketscope-cli"), folder.path());
            QVERIFY2(failure.isEmpty(), qPrintable(example.captured(2) + failure));
            ++m_blocks;
        }
    }

    void linksLeadSomewhere_data() { examplesRun_data(); }

    void linksLeadSomewhere()
    {
        QFETCH(const QString, page);
        static const QRegularExpression link(R"(\]\((?!http)([^)#]*)#?([^)]*)\))");
        static const QRegularExpression notInAnchors("[^a-z0-9#\n -]");
        for (const QRegularExpressionMatch& found :
             link.globalMatch(QString::fromStdString(readFile(page.toStdString())))) {
            const QString target = found.captured(1).isEmpty()
                                       ? page
                                       : QFileInfo(page).dir().filePath(found.captured(1));
            QVERIFY2(QFileInfo::exists(target), qPrintable(found.captured()));
            if (found.captured(2).isEmpty())
                continue;
            QString anchors = QString::fromStdString(readFile(target.toStdString())).toLower();
            QVERIFY2(anchors.remove(notInAnchors)
                         .replace(' ', '-')
                         .contains("#-" + found.captured(2) + '\n'),
                     qPrintable(found.captured()));
        }
    }

    void thereAreExamples() const { QVERIFY(m_blocks > 0); }
};

REGISTER_TEST(ManualTest);
#include "ManualTest.moc"
