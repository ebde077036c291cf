#include "core/analysis/check/Report.h"
#include "core/base/Text.h"
#include "core/transfer/Inspection.h"
#include "tests/support/TestWarehouse.h"

#include <nlohmann/json.hpp>

#include <QDir>
#include <QRegularExpression>

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;

class CheckTest : public QObject {
    Q_OBJECT

    TestWarehouse m_warehouse;
    StoragePtr m_storage = std::make_shared<Storage>();
    int m_tables = 0;

    /// Writes a table from `numbers` (n is 0 to 3999), and returns a copy with no definition.
    std::string folderOf(const std::string& definition, const std::string& select)
    {
        const std::string name = fmt::format("t{}", ++m_tables);
        m_warehouse.rows(fmt::format(
            "CREATE TABLE {0} {1}; INSERT INTO {0} SELECT {2}", name, definition,
            select.find(" FROM ") == std::string::npos ? select + " FROM numbers" : select));
        const std::string folder = m_warehouse.path("../" + name);
        std::filesystem::copy(m_warehouse.path(name), folder,
                              std::filesystem::copy_options::recursive);
        std::filesystem::remove(folder + "/_bucketscope.json");
        return folder;
    }

    static std::shared_ptr<const TableDefinition> declaring(const std::string& definition)
    {
        return definition.empty() ? nullptr
                                  : std::make_shared<TableDefinition>(
                                        must(definitionFromDdl("CREATE TABLE t " + definition)));
    }

    TableCheck check(const std::string& folder, const std::string& definition = "")
    {
        return must(checkTable(m_storage,
                               must(openFolder(m_storage, folder, {}, declaring(definition))), {}));
    }

    static QString problems(const TableCheck& check)
    {
        std::vector<std::string> kinds;
        for (const Finding& finding : check.findings) {
            if (finding.severity >= Finding::Severity::Warning)
                kinds.emplace_back(kindName(finding.kind));
        }
        return QString::fromStdString(joined(kinds, " "));
    }

    static QString layoutOf(const TableCheck& check)
    {
        return QString::fromStdString(
            check.detected() ? check.detected()->text()
                             : std::string(confidenceName(check.detection.confidence)));
    }

private Q_SLOTS:
    void initTestCase()
    {
        m_warehouse.rows("CREATE TABLE numbers AS SELECT n FROM (SELECT 1) one "
                         "LATERAL VIEW posexplode(split(space(3999), ' ')) e AS n, blank");
    }

    void findsEachEnginesLayoutWithNoDdl_data()
    {
        QTest::addColumn<QString>("folder");
        for (const QFileInfo& folder : QDir(testPath("data/warehouses").c_str())
                                           .entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot))
            QTest::newRow(qPrintable(folder.fileName())) << folder.filePath();
    }

    void findsEachEnginesLayoutWithNoDdl()
    {
        QFETCH(const QString, folder);
        const auto expected = nlohmann::json::parse(readFile(folder.toStdString() + ".json"));
        const TableDefinition declared =
            must(definitionFromDdl(readFile(folder.toStdString() + ".ddl")));
        const TableCheck found = check(folder.toStdString());
        QCOMPARE(found.rows.misplacedRows(), expected.value("misplaced_rows", 0));
        if (expected["bucket_count"].is_null()) {
            QCOMPARE(layoutOf(found), "not-bucketed");
            return;
        }
        QVERIFY2(found.detected(), found.detection.explanation.c_str());
        QCOMPARE(found.table->definition->bucketIndices(), declared.bucketIndices());
        QCOMPARE(found.detected()->count, expected["bucket_count"].get<int>());
        QCOMPARE(schemeName(found.detected()->hash), expected["hash"].get<std::string>());
    }

    void detectsTheLayout_data()
    {
        QTest::addColumn<QString>("definition");
        QTest::addColumn<QString>("select");
        QTest::addColumn<QString>("layout");
        const auto row = [](const char* name, const char* definition, const char* select,
                            const char* layout) {
            QTest::newRow(name) << definition << select << layout;
        };
        row("hive2",
            "(a INT, k STRING) CLUSTERED BY (k) INTO 5 BUCKETS STORED AS ORC TBLPROPERTIES "
            "('bucketing_version'='2')",
            "n, concat('k', n % 300)", "k into 5 buckets by the hive2 hash");
        row("two columns of text",
            "(a DATE, b DOUBLE, c BIGINT) CLUSTERED BY (c, a) INTO 7 BUCKETS",
            "date_add('2024-01-01', n % 90), n / 7, n % 37 - 9",
            "_c2, _c0 into 7 buckets by the hive1 hash");
        row("varchar", "(k VARCHAR(9)) CLUSTERED BY (k) INTO 7 BUCKETS STORED AS PARQUET",
            "concat('k', n)", "k into 7 buckets by the hive1 hash");
        row("no file for the last buckets",
            "(k INT) USING parquet CLUSTERED BY (k) INTO 16 BUCKETS",
            "n FROM numbers WHERE bucket_id('spark', 16, n) < 8",
            "k into 16 buckets by the spark hash");
        row("all in the first", "(k INT) CLUSTERED BY (k) INTO 4 BUCKETS STORED AS PARQUET",
            "n * 8", "k into 4 buckets by the hive1 hash");
        row("round hashes", "(k DOUBLE) CLUSTERED BY (k) INTO 3 BUCKETS", "n % 30 / 8",
            "_c0 into 3 buckets by the hive1 hash");
        row("one file", "(k INT)", "n", "not-bucketed");
        row("two rows", "(k INT) CLUSTERED BY (k) INTO 2 BUCKETS", "n FROM numbers WHERE n < 2",
            "cannot-tell");
    }

    void detectsTheLayout()
    {
        QFETCH(const QString, definition);
        QFETCH(const QString, select);
        QFETCH(const QString, layout);
        const TableCheck found = check(folderOf(definition.toStdString(), select.toStdString()));
        QCOMPARE(layoutOf(found), layout);
        QCOMPARE(found.rows.misplacedRows(), 0);
    }

    void isNotFooledByTheNamesOfTasks()
    {
        const std::string folder = m_warehouse.path("../tasks");
        for (int task = 0; task < 3; ++task) {
            std::string text;
            for (int n = task * 500; n < task * 500 + 500; ++n)
                text +=
                    fmt::format("{},{},{},part {}\n", n, n * 7919 % 400 * 1000, n % 2, task * 11);
            writeFile(fmt::format("{}/00000{}_0", folder, task), text);
        }
        const TableCheck found = check(folder);
        QVERIFY2(!found.detected(), found.detection.explanation.c_str());
        QCOMPARE(problems(found), "");
    }

    void namesTheCauseOfSkew_data()
    {
        QTest::addColumn<QString>("select");
        QTest::addColumn<QString>("kinds");
        QTest::newRow("even") << "n" << "";
        QTest::newRow("few rows, uneven by chance")
            << "CAST(rand(1) * 1e9 AS INT) FROM numbers WHERE n < 24" << "";
        QTest::newRow("a few NULLs") << "if(n < 40, NULL, n)" << "";
        QTest::newRow("few keys that happen to be even") << "n % 16" << "";
        QTest::newRow("empty") << "n FROM numbers WHERE n < 0" << "";
        QTest::newRow("hot") << "if(n % 3 = 0, 5, n)" << "hot-key";
        QTest::newRow("NULL") << "if(n % 3 = 0, NULL, n)" << "null-keys";
        QTest::newRow("both") << "CASE n % 3 WHEN 0 THEN 5 WHEN 1 THEN n END"
                              << "hot-key null-keys";
        QTest::newRow("two values") << "n % 2" << "few-keys";
        QTest::newRow("multiples of 8") << "n * 8" << "patterned-keys";
        QTest::newRow("even numbers") << "n * 2" << "patterned-keys";
    }

    void namesTheCauseOfSkew()
    {
        QFETCH(const QString, select);
        QFETCH(const QString, kinds);
        const std::string definition = "(k INT) CLUSTERED BY (k) INTO 8 BUCKETS";
        const TableCheck found = check(folderOf(definition, select.toStdString()), definition);
        QCOMPARE(problems(found), kinds);
        QVERIFY(!found.givesWrongAnswers());
        QVERIFY(!QString::fromStdString(htmlReport(found))
                     .contains(QRegularExpression("\\b(nan|inf)\\b",
                                                  QRegularExpression::CaseInsensitiveOption)));
    }

    void findsWhatGivesWrongAnswers()
    {
        const std::string spark =
            folderOf("(k INT, v INT) USING parquet CLUSTERED BY (k) INTO 8 BUCKETS", "n, -n");
        QCOMPARE(problems(check(
                     spark,
                     "(k INT, v INT) USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 8 BUCKETS")),
                 "");
        QCOMPARE(problems(check(
                     spark,
                     "(k INT, v INT) USING parquet CLUSTERED BY (k) SORTED BY (v) INTO 8 BUCKETS")),
                 "unsorted");
        QCOMPARE(problems(check(
                     spark, "(k INT, v INT) CLUSTERED BY (k) INTO 8 BUCKETS STORED AS PARQUET")),
                 "wrong-hash");
        QCOMPARE(
            problems(check(spark, "(k INT, v INT) USING parquet CLUSTERED BY (v) INTO 8 BUCKETS")),
            "misplaced-rows");
        for (const int count : {4, 16})
            QCOMPARE(problems(check(
                         spark, fmt::format(
                                    "(k INT, v INT) USING parquet CLUSTERED BY (k) INTO {} BUCKETS",
                                    count))),
                     "bucket-count-mismatch");
        std::filesystem::resize_file(spark + "/part-00000-bucketscope_00003.c000.parquet", 50);
        const TableCheck damaged = check(spark);
        QCOMPARE(problems(damaged), "unreadable-file");
        QVERIFY(damaged.givesWrongAnswers());
        VERIFY_CONTAINS(textReport(damaged).c_str(), "(partial)");
    }

    void seesAHotKeyBesideADamagedFile()
    {
        const std::string folder = folderOf("(k INT) CLUSTERED BY (k) INTO 8 BUCKETS STORED AS ORC",
                                            "if(n % 3 = 0, 5, n)");
        std::filesystem::resize_file(folder + "/000002_0", 50);
        QCOMPARE(problems(check(folder)), "unreadable-file hot-key");
    }

    void findsAPartitionWithAnotherCount()
    {
        const std::string folder = folderOf(
            "(k INT) PARTITIONED BY (p INT) CLUSTERED BY (k) INTO 8 BUCKETS", "n, n DIV 1000");
        std::filesystem::rename(
            folderOf("(k INT) CLUSTERED BY (k) INTO 3 BUCKETS", "n FROM numbers WHERE n < 1000"),
            folder + "/p=9");
        const TableCheck found = check(folder);
        QCOMPARE(problems(found), "bucket-count-mismatch");
        QCOMPARE(found.findings.front().details, std::vector<std::string>{"p=9: 3 buckets"});
    }

    void findsWhatSlowsATable()
    {
        const std::string definition = "(k INT) PARTITIONED BY (p INT)";
        QCOMPARE(problems(check(folderOf(definition, "n, n % 20"))), "");
        QCOMPARE(problems(check(folderOf(definition, "n, if(n < 3000, 0, n % 20)"))),
                 "partition-skew");
        QCOMPARE(problems(check(folderOf(definition, "n, n % 120"))), "small-files");
        QCOMPARE(problems(check(folderOf(definition, "n, n % 250"))),
                 "small-files too-many-partitions");
        QCOMPARE(problems(check(testPath("data/warehouses/pyarrow-partitioned"))), "schema-drift");
        QCOMPARE(problems(check(testPath("data/warehouses/duckdb-partitioned"))), "");
    }

    void letsQueriesRelyOnCheckedFilesOnly()
    {
        const std::string definition = "(k INT) CLUSTERED BY (k) INTO 4 BUCKETS";
        const std::string folder = folderOf(definition, "n");
        writeFile(folder + "/000000_0_copy_1", "5\n");
        TestWarehouse reader;
        must(reader.session().attach("t", folder, declaring(definition)));
        QCOMPARE(reader.rows("SELECT count(*) FROM t WHERE k = 5"), "2");
        QCOMPARE(reader.last().statistics.filesRead, 5);
        const TableCheck found = check(folder, definition);
        VERIFY_CONTAINS(found.findings.front().details.at(0).c_str(),
                        "000000_0_copy_1 (bucket 1): 1 misplaced row; row 1, with the key 5, "
                        "belongs in bucket 2");
        QCOMPARE(reader.rows("SELECT count(*) FROM t WHERE k = 5"), "2");
        QCOMPARE(reader.last().statistics.filesRead, 2);

        const auto reopened = [&] {
            return must(countRows(
                m_storage, must(openFolder(m_storage, folder, {}, declaring(definition))), {}));
        };
        QCOMPARE(textReport(*recallCheck(*m_storage, reopened())), textReport(found));
        writeFile(folder + "/000002_0", "5\n");
        QVERIFY(!recallCheck(*m_storage, reopened()));
        QCOMPARE(reader.rows("SELECT count(*) FROM t WHERE k = 5"), "3");
    }

    void keepsValuesAsTextInTheReport()
    {
        const std::string definition =
            "(k STRING) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 4 BUCKETS";
        const QString html =
            htmlReport(check(folderOf(definition,
                                      "if(n % 2 = 0, '<script>', n), if(n % 7 = 0, '<img>', 'b')"),
                             definition))
                .c_str();
        QVERIFY(html.contains("&#60;script&#62;"));
        QCOMPARE(html.count("<svg"), 2);
        QVERIFY(!html.contains("<script") && !html.contains("<img") && !html.contains("http"));
    }
};

REGISTER_TEST(CheckTest);
#include "CheckTest.moc"
