#include "core/cluster/Handover.h"
#include "core/cluster/Outgoing.h"
#include "core/cluster/Wire.h"
#include "core/formats/ValueText.h"
#include "core/sql/BucketFilter.h"
#include "core/sql/Printer.h"
#include "core/transfer/Export.h"
#include "tests/support/TestWarehouse.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

/// With a stand-in for beeline. tests/interop/cluster.py has the real one, and real servers.
class ClusterTest : public QObject {
    Q_OBJECT

    static ClusterConnection connection(const std::string& password = "hush-é")
    {
        return {"jdbc:hive2://127.0.0.1:1/default;trustStorePassword=mum", "tester", password,
                testPath("data/cluster/beeline")};
    }

    /// As JSON lines, or else the error.
    QString run(Cluster& cluster, const std::string& script, const Job& job = {})
    {
        std::string text;
        const auto print = [&](const Schema& schema, Pieces rows, const Job& own) {
            const auto append = [&](std::string_view more) {
                text += more;
                return Status::OK();
            };
            return writeResult(schema, std::move(rows), ResultFormat::Jsonl, {}, append, own)
                .status();
        };
        const Status status = cluster.runScript(script, m_here.session(), job, {}, print);
        return status.ok() ? QString::fromStdString(text) : errorOf(status);
    }

    QString log() const { return QString::fromStdString(readFile(m_here.path("../log"))); }

    QString spelled(const std::string& statement, Engine engine)
    {
        const auto result = sql::spellOutBuckets(statement, engine, [&](const TableName& name) {
            return *must(m_here.session().openTable(name, {})).snapshot->definition;
        });
        return result.ok() ? QString::fromStdString(result->statement) : errorOf(result);
    }

    QString registration(const std::string& table, Engine engine)
    {
        const SnapshotPtr opened = must(m_here.session().openTable({"", table}, {})).snapshot;
        const auto script = registrationScript(*opened, {{"db", table}, "hdfs:///it's"}, engine);
        return script.ok() ? QString::fromStdString(*script) : errorOf(script);
    }

    TestWarehouse m_here;

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("BEELINE_LOG", m_here.path("../log").c_str());
        m_here.rows(R"(
            CREATE TABLE h (k INT, s STRING) PARTITIONED BY (p INT) CLUSTERED BY (k) INTO 4 BUCKETS
                TBLPROPERTIES ('auto.purge'='true');
            INSERT INTO h SELECT pos - 20, 'x', 1 FROM (SELECT posexplode(split(space(40), ' '))) t;
            CREATE TABLE s (k INT) USING parquet CLUSTERED BY (k) SORTED BY (k) INTO 4 BUCKETS)");
    }

    void init() { writeFile(m_here.path("../log"), ""); }

    void rowsKeepLineBreaksAndNulls()
    {
        Cluster cluster(connection());
        QCOMPARE(run(cluster, "SELECT * FROM t"),
                 "{\"id\":1,\"note\":\"a\\nb\"}\n{\"id\":null,\"note\":\"NULL\"}\n");
        const QString arguments = log().section('\n', 0, 0);
        QVERIFY2(!arguments.contains("hush") && !arguments.contains("jdbc"), qPrintable(arguments));
        VERIFY_CONTAINS(log(), "password=hush-é");
    }

    void failuresAreTheServersOwn()
    {
        Cluster cluster(connection());
        QCOMPARE(run(cluster, "SELECT * FROM missing"),
                 "Spark: [TABLE_OR_VIEW_NOT_FOUND] No `missing` here.");
        VERIFY_CONTAINS(run(cluster, "DROP TABLE vanish"), "beeline has ended");
        VERIFY_CONTAINS(run(cluster, "SELECT 1"), "note");

        Cluster refused(connection("wrong"));
        QCOMPARE(run(refused, "SELECT 1"), "Cannot connect to 127.0.0.1:1: Could not open client "
                                           "transport: Error validating the login ***");
        Cluster absent({"jdbc:hive2://127.0.0.1:1", "", "", "/no/beeline"});
        VERIFY_CONTAINS(run(absent, "SELECT 1"), "Cannot start /no/beeline");
        QVERIFY(!ClusterConnection{"jdbc:hive2://"}.validate().ok());
        QCOMPARE(connection().publicUrl(), "jdbc:hive2://127.0.0.1:1/default");
    }

    void aCancelKeepsTheSessionsSettings()
    {
        Cluster cluster(connection());
        std::stop_source stop;
        const std::jthread canceller([&](const std::stop_token& ending) {
            while (!log().contains("forever") && !ending.stop_requested())
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            stop.request_stop();
        });
        QCOMPARE(run(cluster, "USE shop; SELECT forever", {.stop = stop.get_token()}), "Cancelled");
        VERIFY_CONTAINS(run(cluster, "SELECT 1"), "note");
        QCOMPARE(log().count("USE shop;"), 2);
    }

    void onlySqlReachesBeeline()
    {
        const auto line = [](std::string_view statement) {
            return QString::fromStdString(must(Outgoing::of(statement)).line());
        };
        QCOMPARE(line("-- why\nSELECT /*+ A(\n1) */ 'a;\n!sh--b\\;' -- c;\nFROM t"),
                 "SELECT /*+ A( 1) */ 'a\\073\\012!sh-\\055b\\073'   FROM t");
        for (const char* refused : {"!sh ls", "/* */ !quit", "source /etc/passwd", "SELECT `a;!sh`",
                                    "SELECT r'a;b'", "SELECT 1) x", "EXECUTE IMMEDIATE 'SELECT 1'"})
            QVERIFY2(!Outgoing::of(refused).ok(), refused);
        const Outgoing query =
            must(Outgoing::of("WITH a AS (SELECT 1) SELECT * FROM a ORDER BY 1"));
        QCOMPARE(query.with, "WITH a AS (SELECT 1) ");
        QVERIFY(query.kind == Outgoing::Kind::Query && query.isSortedWhole);
        QVERIFY(must(Outgoing::of("FROM a INSERT INTO b SELECT *")).kind == Outgoing::Kind::Change);
    }

    void nestedValuesComeBackWhole()
    {
        const Type type =
            must(wire::typeNamed("map<string,struct<A b:array<decimal(4,1)>,t:timestamp_ntz>>"));
        QCOMPARE(sql::printType(type), "MAP<STRING,STRUCT<`a b`:ARRAY<DECIMAL(4,1)>,t:TIMESTAMP>>");
        Tally tally;
        const Batch rows = must(
            wire::decode({"\t[2C,[[1.5,NULL,],2020-01-02 03:04:05,],,NULL,]", "\tNULL", "\t[]"},
                         {{"m", type}}, tally));
        must(rows->column(0)->ValidateFull());
        const ArrayPtr texts = must(formatValues(rows->column(0), type));
        QCOMPARE(must(texts->GetScalar(0))->ToString(),
                 R"({",":{"a b":[1.5,null],"t":"2020-01-02 03:04:05"},"":null})");
        QVERIFY(texts->IsNull(1));
        QCOMPARE(must(texts->GetScalar(2))->ToString(), "{}");

        VERIFY_CONTAINS(errorOf(wire::typeNamed("interval day")), "without loss");
        VERIFY_CONTAINS(errorOf(wire::encoded("m", type, Engine::Hive)), "without loss");
        VERIFY_CONTAINS(errorOf(wire::decode({"\t1\t2"}, {{"i", {TypeKind::Int}}}, tally)),
                        "not whole");
        VERIFY_CONTAINS(errorOf(wire::decode({"\t2020-01-01 00:00:00.000000001"},
                                             {{"t", {TypeKind::Timestamp}}}, tally)),
                        "Column t holds a value");
    }

    void aBucketSampleBecomesAFilter()
    {
        const std::string query =
            "SELECT a.k FROM h TABLESAMPLE(BUCKET 2 OUT OF 3) a JOIN default.h "
            "TABLESAMPLE (BUCKET 1 OUT OF 2 ON k) ON a.k = h.k ORDER BY 1";
        for (const Engine engine : {Engine::Hive, Engine::Spark}) {
            QVERIFY(!spelled(query, engine).contains("TABLESAMPLE"));
            QCOMPARE(m_here.rows(spelled(query, engine).toStdString()), "-16;-10;-4;4;10;16");
        }
        const std::string ofSpark = "SELECT * FROM s TABLESAMPLE(BUCKET 2 OUT OF 4)";
        VERIFY_CONTAINS(spelled(ofSpark, Engine::Hive), "Hive lacks the spark hash");
        VERIFY_CONTAINS(spelled("SELECT * FROM s x TABLESAMPLE(BUCKET 2 OUT OF 4)", Engine::Spark),
                        "any alias comes after it");
        Cluster cluster(connection());
        run(cluster, "SELECT * FROM r TABLESAMPLE(BUCKET 2 OUT OF 4)");
        VERIFY_CONTAINS(log(), "(SELECT * FROM r WHERE pmod(hash(k), 4) = 1) r");
    }

    void theServerMayNotWriteOverOurFiles()
    {
        Cluster cluster(connection());
        for (const char* write :
             {"INSERT OVERWRITE TABLE db.`lent` SELECT 1", "insert into db . `lent` values (1)",
              "FROM a INSERT INTO b SELECT * INSERT OVERWRITE db.`lent` SELECT *",
              "LOAD DATA INPATH 'a' OVERWRITE INTO TABLE db.`lent`", "TRUNCATE TABLE db.`lent`",
              "ALTER TABLE db.`lent` CONCATENATE"})
            VERIFY_CONTAINS(run(cluster, write), "with no undo");
        QCOMPARE(run(cluster, "INSERT INTO b SELECT * FROM db.`lent`; DROP TABLE db.`lent`"), "");
    }

    void registersOnlyBucketsThatHoldThere()
    {
        const QString onHive = registration("h", Engine::Hive);
        VERIFY_CONTAINS(onHive, "CREATE EXTERNAL TABLE db.h");
        VERIFY_CONTAINS(onHive, "INTO 4 BUCKETS");
        VERIFY_CONTAINS(onHive, "LOCATION 'hdfs:///it\\'s'");
        VERIFY_CONTAINS(onHive, "MSCK REPAIR TABLE db.h");
        QVERIFY(!onHive.contains("purge"));
        VERIFY_CONTAINS(registration("s", Engine::Spark),
                        "USING parquet\nCLUSTERED BY (k) SORTED BY");
        QVERIFY(!registration("s", Engine::Hive).contains("CLUSTERED"));

        m_here.rows("INSERT INTO h SELECT 1, 'y', 1");
        VERIFY_CONTAINS(registration("h", Engine::Hive), "CONCATENATE");
        writeFile(m_here.path("h/p=1/000000_0"), "1\1x\n");
        VERIFY_CONTAINS(registration("h", Engine::Spark), "Check the table first");
    }
};

REGISTER_TEST(ClusterTest);
#include "ClusterTest.moc"
