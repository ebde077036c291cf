#include "core/base/Text.h"
#include "core/formats/columnar/ParquetOutline.h"
#include "core/transfer/Inspection.h"
#include "tests/support/GatedStorage.h"
#include "tests/support/TestWarehouse.h"

#include <nlohmann/json.hpp>

#include <QDir>

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

std::string engineFolder(const std::string& name)
{
    return testPath("data/warehouses/" + name);
}

void copyTree(const std::string& from, const std::string& to)
{
    std::filesystem::create_directories(parentPath(to));
    std::filesystem::copy(from, to, std::filesystem::copy_options::recursive);
}

} // namespace

/// tests/data/warehouses holds folders that real engines wrote, each with that engine's own counts.
class ForeignFoldersTest : public QObject {
    Q_OBJECT

    /// The rows of a query on `path`, which is attached as t.
    static QString query(const std::string& path, const std::string& text)
    {
        TestWarehouse warehouse;
        must(warehouse.session().attach("t", path));
        return warehouse.rows(text);
    }

    /// Writes an ORC file of these columns and rows at a path beside the warehouse.
    static void writeOrc(TestWarehouse& scratch, const std::string& path,
                         const std::string& columns, const std::string& select)
    {
        scratch.rows(fmt::format(
            "DROP TABLE IF EXISTS f; CREATE TABLE f ({}) STORED AS ORC; INSERT INTO f {}", columns,
            select));
        copyTree(scratch.path("f/000000_0"), scratch.path("../" + path));
    }

private Q_SLOTS:
    void givesEachEnginesOwnCounts_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("declared");
        for (const QString& name :
             QDir(engineFolder("").c_str()).entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            QTest::newRow(qPrintable(name)) << name << false;
            QTest::newRow(qPrintable(name + " with DDL")) << name << true;
        }
    }

    void givesEachEnginesOwnCounts()
    {
        QFETCH(const QString, name);
        QFETCH(const bool, declared);
        const std::string folder = engineFolder(name.toStdString());
        const auto expected = nlohmann::json::parse(readFile(folder + ".json"));
        const auto definition = declared ? std::make_shared<TableDefinition>(
                                               must(definitionFromDdl(readFile(folder + ".ddl"))))
                                         : nullptr;
        const auto storage = std::make_shared<Storage>();
        const SnapshotPtr table =
            must(countRows(storage, must(openFolder(storage, folder, {}, definition)), {}));
        QCOMPARE(table->rows(), expected["rows"].get<int64_t>());
        QCOMPARE(formatName(table->definition->format), expected["format"].get<std::string>());
        QCOMPARE(columnNames(table->definition->partitionColumns),
                 expected["partition_columns"].get<std::vector<std::string>>());

        TestWarehouse warehouse;
        must(warehouse.session().attach("t", folder, definition));
        QCOMPARE(warehouse.rows("SELECT count(hash(*)) FROM t").toInt(),
                 expected["rows"].get<int>());
        if (expected.contains("transactional"))
            return;
        QCOMPARE(table->files.size(), expected["files"].size());
        for (const auto& file : expected["files"]) {
            const auto found =
                std::ranges::find(table->files, file["path"].get<std::string>(), &DataFile::path);
            QVERIFY(found != table->files.end());
            QCOMPARE(found->rows, file["rows"].get<int64_t>());
            QCOMPARE(found->bucket.value_or(-1),
                     file["bucket"].is_null() ? -1 : file["bucket"].get<int>());
            for (size_t i = 0; file.contains("partition") && i < file["partition"].size(); ++i) {
                const auto& value = table->partitions[found->partition].values[i];
                QVERIFY(file["partition"][table->definition->partitionColumns[i].name] ==
                        (value ? nlohmann::json(*value) : nlohmann::json()));
            }
        }
    }

    void readsColumnsThatOnlySomeFilesHave()
    {
        QCOMPARE(query(engineFolder("pyarrow-partitioned"),
                       "SELECT INPUT__FILE__NAME LIKE '%batch1%', count(*), count(browser) > 0 "
                       "FROM t GROUP BY 1"),
                 "false,700,false;true,400,true");
    }

    void neverAltersAPartitionValue()
    {
        const TestWarehouse scratch;
        for (const char* value :
             {"007", "01", "1", "NULL", "a+b", "100%", "a%252Fb", "__HIVE_DEFAULT_PARTITION__"})
            writeFile(scratch.path(fmt::format("../t/v={}/000000_0", value)), "x\n");
        QCOMPARE(query(scratch.path("../t"), "SELECT concat('[', v, ']') FROM t ORDER BY v"),
                 "NULL;[007];[01];[1];[100%];[NULL];[a%2Fb];[a+b]");
    }

    void opensAWarehouseADatabaseAPartitionOrAFile()
    {
        const TestWarehouse scratch;
        copyTree(engineFolder("duckdb-partitioned"), scratch.path("../w/shop.db/My-Visits"));
        copyTree(engineFolder("hive2-text-bucketed"), scratch.path("../w/events"));
        const QString before = scratch.files("../w");
        Session session(
            must(Warehouse::openOrBrowse(std::make_shared<Storage>(), scratch.path("../w"), {})));
        QCOMPARE(must(session.warehouse().tables("shop")), std::vector<std::string>{"my_visits"});
        QCOMPARE(must(session.warehouse().tables("default")), std::vector<std::string>{"events"});
        for (const char* change :
             {"CREATE TABLE x (a INT)", "DROP TABLE events", "DROP DATABASE shop CASCADE",
              "CREATE DATABASE d", "INSERT INTO events SELECT * FROM events"})
            VERIFY_CONTAINS(errorOf(session.runScript(change, {})), "read-only");

        QCOMPARE(
            query(scratch.path("../w"), "SELECT count(*) FROM shop.my_visits; SHOW TABLES IN t"),
            "1500;events");
        QCOMPARE(query(scratch.path("../w/shop.db"), "USE t; SELECT count(*) FROM my_visits"),
                 "1500");
        const std::string partition = scratch.path("../w/shop.db/My-Visits/city=100%25");
        QCOMPARE(query(partition, "SELECT city, year, count(*) FROM t GROUP BY city, year"),
                 "100%,2023,76;100%,2024,72");
        QCOMPARE(
            query(partition + "/year=2024/data_0.parquet", "SELECT max(year), count(*) FROM t"),
            "2024,72");
        QCOMPARE(scratch.files("../w"), before);
    }

    void takesAHeaderOnlyWhereThereIsOne()
    {
        const TestWarehouse scratch;
        writeFile(scratch.path("../t/a.csv"), "Id,Name\n1,\"say \"\"hi\"\"\"\n2,back\\slash\n");
        writeFile(scratch.path("../t/b.csv"), "Id,Name\n3,c\n");
        QCOMPARE(query(scratch.path("../t"), "SELECT id, name FROM t"),
                 "1,say \"hi\";2,back\\slash;3,c");
        writeFile(scratch.path("../years/a.csv"), "country,2023\nDE,1\n");
        writeFile(scratch.path("../years/b.csv"), "country,2023\nFR,2\n");
        QCOMPARE(query(scratch.path("../years"), "SELECT sum(`2023`) FROM t"), "3.0");
        writeFile(scratch.path("../one/data_0.csv"), "n\n1\n\n3\n");
        QCOMPARE(query(scratch.path("../one"), "SELECT n FROM t"), "1;NULL;3");
        writeFile(scratch.path("../hive/000000_0"), "NA,a\n1,b\n2,c\n");
        QCOMPARE(query(scratch.path("../hive"), "SELECT count(*) FROM t"), "3");
        writeFile(scratch.path("../spark/part-00000-x.csv"), "NA,a\n1,b\n2,c\n");
        writeFile(scratch.path("../spark/part-00001-x.csv"), "3,d\n");
        QCOMPARE(query(scratch.path("../spark"), "SELECT count(*) FROM t"), "4");
        writeFile(scratch.path("../drift/part-00000-x.csv"), "id,a\n1,b\n");
        writeFile(scratch.path("../drift/part-00001-x.csv"), "a,id\nc,2\n");
        VERIFY_CONTAINS(
            errorOf(openFolder(std::make_shared<Storage>(), scratch.path("../drift"), {})),
            "different headers");
        writeFile(scratch.path("../u/part-00000-x.csv"), "a,b\nc,d\n");
        QCOMPARE(query(scratch.path("../u"), "SELECT _c1 FROM t"), "b;d");
        writeFile(scratch.path("../t/c.csv"), "Name,Id\nd,4\n");
        VERIFY_CONTAINS(errorOf(openFolder(std::make_shared<Storage>(), scratch.path("../t"), {})),
                        "different headers");
    }

    void marksADamagedFile()
    {
        TestWarehouse warehouse;
        copyTree(engineFolder("duckdb-partitioned"), warehouse.path("../t"));
        std::filesystem::resize_file(warehouse.path("../t/city=100%25/year=2023/data_0.parquet"),
                                     100);
        const auto storage = std::make_shared<Storage>();
        const SnapshotPtr table =
            must(countRows(storage, must(openFolder(storage, warehouse.path("../t"), {})), {}));
        QVERIFY(table->isCounted() && !table->rows());
        QCOMPARE(table->damagedFiles(), 1);
        QCOMPARE(table->knownRows(), 1500 - 76);
        must(warehouse.session().attach("t", warehouse.path("../t")));
        VERIFY_CONTAINS(warehouse.error("SELECT count(*) FROM t"), "year=2023/data_0.parquet");
        QCOMPARE(warehouse.rows("SELECT count(*) FROM t WHERE city = '100%' AND year = '2024'"),
                 "72");
    }

    void marksFilesThatAreNotTheTablesData()
    {
        const TestWarehouse scratch;
        for (const char* path : {"p=1/000000_0", "p=1/README.txt", "p=1/old/000000_0", "loose"})
            writeFile(scratch.path(fmt::format("../t/{}", path)), "1\n");
        writeFile(scratch.path("../t/p=1/failed.parquet"), "");
        const auto storage = std::make_shared<Storage>();
        const SnapshotPtr table =
            must(countRows(storage, must(openFolder(storage, scratch.path("../t"), {})), {}));
        QCOMPARE(table->knownRows(), 1);
        QCOMPARE(table->damagedFiles(), 4);
    }

    void widensColumnsWhoseTypeChanged()
    {
        TestWarehouse scratch;
        writeOrc(scratch, "t/a", "id INT, seen DATE", "VALUES (1, '2024-03-01')");
        writeOrc(scratch, "t/b", "id STRING, seen TIMESTAMP",
                 "VALUES ('x', '2024-03-02 10:00:00')");
        QCOMPARE(query(scratch.path("../t"), "SELECT * FROM t"),
                 "1,2024-03-01 00:00:00;x,2024-03-02 10:00:00");
    }

    void refusesTheDdlOfAnotherTable()
    {
        const auto open = [](const char* name, const std::string& ddl) {
            return errorOf(
                openFolder(std::make_shared<Storage>(), engineFolder(name), {},
                           std::make_shared<TableDefinition>(must(definitionFromDdl(ddl)))));
        };
        VERIFY_CONTAINS(
            open("spark-parquet-bucketed", readFile(engineFolder("hive2-parquet-bucketed.ddl"))),
            "bucket key, user_id");
        VERIFY_CONTAINS(
            open("duckdb-partitioned",
                 "CREATE TABLE t (a INT) PARTITIONED BY (city INT, year INT) STORED AS PARQUET"),
            "in which city is int");
    }

    void refusesOtherTableFormatsByName()
    {
        const TestWarehouse scratch;
        const auto storage = std::make_shared<Storage>();
        for (const auto& [format, marker] :
             std::map<std::string, std::string>{{"Delta", "_delta_log/0.json"},
                                                {"Hudi", ".hoodie/hoodie.properties"},
                                                {"Iceberg", "metadata/v1.metadata.json"}}) {
            const std::string folder = scratch.path("../" + format);
            const std::string partition =
                childPath(folder, format == "Iceberg" ? "data/p=1" : "p=1");
            writeFile(childPath(folder, marker), "{}");
            writeFile(partition + "/part-0", "1\n");
            QCOMPARE(
                must(Warehouse::browse(storage, folder, {})).pathOf({"default", lowerCase(format)}),
                folder);
            for (const std::string& path : {folder, partition})
                VERIFY_CONTAINS(errorOf(openFolder(storage, path, {})),
                                (format + " table").c_str());
        }
    }

    void opensEachParquetFileOnce()
    {
        const TestWarehouse scratch;
        const std::string folder = scratch.path("../t");
        const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, folder);
        for (int file = 0; file < 50; ++file)
            copyTree(testPath("data/formats/duckdb.parquet"), fmt::format("{}/{}", folder, file));
        const Job job{.threads = 1};
        const OpenTable table = must(openFolder(storage, folder, job));
        QCOMPARE(must(countRows(storage, table, job))->rows(), 50);
        // The first is opened twice more, to tell its format and to decode its columns.
        QCOMPARE(storage->arrivals(), 52);
    }

    void outlinesAFooterOrPassesItOver()
    {
        const TestWarehouse scratch;
        Storage storage;
        const auto outlineOf = [&](const std::string& content) {
            writeFile(scratch.path("../file"), content);
            return outlineParquet(storage, scratch.path("../file"), std::ssize(content));
        };
        const std::string whole = readFile(testPath("data/formats/duckdb.parquet"));
        const ParquetOutline sound = outlineOf(whole).value_or(ParquetOutline());
        const ParquetOutline other =
            outlineOf(readFile(testPath("data/formats/pyarrow.parquet"))).value_or(sound);
        QCOMPARE(sound.rows, 1);
        QVERIFY(sound.columns != other.columns);
        for (size_t at = 0; at < whole.size(); ++at) {
            std::string damaged = whole;
            damaged[at] = static_cast<char>(~damaged[at]);
            QCOMPARE(outlineOf(damaged).value_or(sound).rows, 1);
        }
        for (const char* text : {"PAR1", "a line that ends in PAR1"})
            QVERIFY(!outlineOf(text));
    }

    void readsNoUnchangedFileAgain()
    {
        const TestWarehouse scratch;
        for (const char* name : {"spark-csv-bucketed", "hive2-acid", "hive2-text-bucketed",
                                 "spark-parquet-bucketed"}) {
            const std::string folder = scratch.path(fmt::format("../{}", name));
            const auto storage = std::make_shared<GatedStorage>(Call::OpenRead, folder);
            copyTree(engineFolder(name), folder);
            const auto count = [&] {
                return must(countRows(storage, must(openFolder(storage, folder, {})), {}))->rows();
            };
            const auto rows = count();
            QVERIFY(storage->takeArrivals() > 0);
            QCOMPARE(count(), rows);
            QCOMPARE(storage->arrivals(), 0);
        }
        writeFile(scratch.path("../changing/000000_0"), "1\n");
        QCOMPARE(query(scratch.path("../changing"), "SELECT count(*) FROM t"), "1");
        writeFile(scratch.path("../changing/000000_0"), "1\n2\n");
        QCOMPARE(query(scratch.path("../changing"), "SELECT count(*) FROM t"), "2");
    }

    void readsTheLiveRowsOfHive2Acid()
    {
        QCOMPARE(query(engineFolder("hive2-acid"),
                       "SELECT count(*), count(DISTINCT id) FROM t GROUP BY id % 2"),
                 "34,34;41,41");
    }

    /// No Hive 3 wrote these files: they are built to the format's description.
    void readsTheLiveRowsOfHive3Acid()
    {
        TestWarehouse scratch;
        const auto events = [&](const std::string& folder, const std::string& rows) {
            writeOrc(scratch, "t/p=1/" + folder + "/bucket_00001",
                     "operation INT, originalTransaction BIGINT, `bucket` INT, rowId BIGINT, "
                     "currentTransaction BIGINT, `row` STRUCT<name:STRING>",
                     "VALUES " + rows);
        };
        constexpr int bucket1 = 536936448;
        const auto insert = [&](int write, int row, const char* name, int statement = 0) {
            return fmt::format("(0, {0}, {1}, {2}, {0}, named_struct('name', '{3}'))", write,
                               bucket1 + statement, row, name);
        };
        const auto erase = [&](int write, int row, int now) {
            return fmt::format("(2, {}, {}, {}, {}, NULL)", write, bucket1, row, now);
        };
        const auto names = [&] {
            return query(scratch.path("../t"), "SELECT name FROM t ORDER BY name");
        };

        writeOrc(scratch, "t/p=1/000001_0", "name STRING", "VALUES ('old0'), ('old1')");
        writeOrc(scratch, "t/p=1/000001_0_copy_1", "name STRING", "VALUES ('old2'), ('old3')");
        events("delta_0000001_0000001_0000", insert(1, 0, "a") + "," + insert(1, 1, "b"));
        events("delta_0000001_0000001_0001", insert(1, 0, "c", 1));
        events("delete_delta_0000002_0000002_0000", erase(0, 2, 2) + "," + erase(1, 0, 2));
        events("delta_0000002_0000002_0000", insert(2, 0, "a2"));
        QCOMPARE(names(), "a2;b;c;old0;old1;old3");

        events("delta_0000001_0000002_v0000009", insert(1, 0, "a") + "," + insert(1, 1, "b") + "," +
                                                     insert(1, 0, "c", 1) + "," +
                                                     insert(2, 0, "a2"));
        events("delete_delta_0000001_0000002_v0000009", erase(0, 2, 2) + "," + erase(1, 0, 2));
        QCOMPARE(names(), "a2;b;c;old0;old1;old3");

        events("base_0000002_v0000012", insert(1, 1, "b") + "," + insert(2, 0, "a2"));
        events("delete_delta_0000003_0000003_0000", erase(1, 1, 3));
        QCOMPARE(names(), "a2");
    }
};

REGISTER_TEST(ForeignFoldersTest);
#include "ForeignFoldersTest.moc"
