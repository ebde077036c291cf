#include "core/sql/Parser.h"
#include "tests/support/TestWarehouse.h"

#include <QDir>

using namespace bucketscope;
using namespace bucketscope::testing;

/// Scripts with real Hive's answers. tests/conformance/README.md says how to add one.
class ConformanceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { QVERIFY(QDir::setCurrent(testPath("conformance").c_str())); }
    void cleanupTestCase() { QDir::setCurrent(m_startFolder); }

    void givesTheRecordedAnswer_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("answer");
        QTest::addColumn<bool>("fails");
        for (const QString folder : {"cases", "differences"}) {
            const QFileInfoList scripts = QDir(folder).entryInfoList({"*.hql"});
            QVERIFY(!scripts.empty());
            for (const QFileInfo& script : scripts) {
                const QString stem = folder + "/" + script.completeBaseName();
                const bool agrees = folder == "cases";
                QTest::newRow(qPrintable(stem))
                    << stem + ".hql" << stem + (agrees ? ".tsv" : ".ours")
                    << (agrees && QFile::exists(stem + ".fails"));
            }
        }
    }

    void givesTheRecordedAnswer()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, answer);
        QFETCH(const bool, fails);
        const std::string text = readFile(script.toStdString());
        for (const char* settings :
             {"", "SET bucketscope.shortcuts=false; SET bucketscope.threads=1"}) {
            TestWarehouse warehouse;
            warehouse.rows(settings);
            std::string output;
            const Status status = warehouse.run(text, output);
            QVERIFY2(status.ok() != fails, sql::describeError(status, text).c_str());
            if (fails)
                QVERIFY(sql::spanOf(status)->offset >= sql::splitScript(text).back().offset);
            QCOMPARE(QString::fromStdString(output).split('\n'),
                     QString::fromStdString(readFile(answer.toStdString())).split('\n'));
        }
    }

    void keepsInputOrderInABucket()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("../radio.txt"),
                  "12345|222|0|1|1\n23456|225|1|0|0\n12345|521|0|1|0\n34567|521|1|0|0\n");
        const QString script =
            QString::fromStdString(readFile("differences/seed-radio-verbatim.hql"))
                .replace("data/radio.txt", warehouse.path("../radio.txt").c_str());
        std::string output;
        must(warehouse.run(script.toStdString(), output));
        QCOMPARE(output, readFile("differences/seed-radio-verbatim.tsv"));
    }

private:
    QString m_startFolder = QDir::currentPath();
};

REGISTER_TEST(ConformanceTest);
#include "ConformanceTest.moc"
