#include "core/delta/DeltaLog.h"
#include "core/transfer/Inspection.h"
#include "tests/support/TestWarehouse.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>

using namespace bucketscope;
using namespace bucketscope::testing;
using nlohmann::json;

namespace {

std::string recorded(const std::string& name)
{
    return testPath("data/delta/" + name);
}

std::string commitName(int version)
{
    return fmt::format("_delta_log/{:020}.json", version);
}

json fieldOf(const std::string& name, const json& type, const json& metadata = json::object())
{
    return {{"name", name}, {"type", type}, {"nullable", true}, {"metadata", metadata}};
}

json structOf(const std::vector<json>& fields)
{
    return {{"type", "struct"}, {"fields", fields}};
}

json metadataOf(const std::vector<json>& fields, const std::vector<std::string>& partitions = {},
                const json& configuration = json::object())
{
    return {{"metaData",
             {{"id", "1"},
              {"schemaString", structOf(fields).dump()},
              {"partitionColumns", partitions},
              {"configuration", configuration}}}};
}

json protocolOf(int reader, const std::vector<std::string>& features = {})
{
    return {
        {"protocol",
         {{"minReaderVersion", reader}, {"minWriterVersion", 7}, {"readerFeatures", features}}}};
}

/// Someone else's table beside a warehouse, attached as t, whose log a test writes.
class ForeignTable : public TestWarehouse {
public:
    std::string at(const std::string& name = "") const { return childPath(path("../t"), name); }

    void copyOf(const std::string& name)
    {
        std::filesystem::copy(recorded(name), at(), std::filesystem::copy_options::recursive);
        must(session().attach("t", at()));
    }

    /// The action that adds a new file, which holds the query's rows.
    json add(const std::string& name, const std::string& query, const json& more = json::object())
    {
        rows("DROP TABLE IF EXISTS f; CREATE TABLE f STORED AS PARQUET AS " + query);
        const std::string content = readFile(path("f/000000_0"));
        writeFile(at(name), content);
        json action = {{"path", name}, {"size", content.size()}, {"dataChange", true}};
        action.update(more);
        return {{"add", action}};
    }

    void commit(int version, const std::vector<json>& actions)
    {
        std::string text;
        for (const json& action : actions)
            text += action.dump() + "\n";
        writeFile(at(commitName(version)), text);
        must(session().attach("t", at()));
    }
};

constexpr const char* plainSummary = "SELECT count(*), sum(order_id), sum(quantity), count(*) - "
                                     "count(region), sum(if(region = 'far east', 1, 0)) FROM t";
/// What delta-rs 1.5 gives at each version.
const QStringList plainAnswers = {"600,179700,15079,159,143", "1000,499500,25563,259,247",
                                  "834,447440,21131,259,205", "1034,667340,26154,318,250",
                                  "894,620777,22579,318,250", "1004,768672,25328,335,278"};

} // namespace

/// tests/data/delta holds tables that delta-rs wrote, with its own counts.
class DeltaReadingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesTheRecordedRowsAtEveryVersion()
    {
        for (const std::string name : {"delta-plain", "delta-zordered"}) {
            TestWarehouse warehouse;
            must(warehouse.session().attach("t", recorded(name)));
            const json expected = json::parse(readFile(recorded(name) + ".json"));
            for (const auto& [version, rows] : expected["rows_by_version"].items()) {
                const std::string count = "SELECT count(*) FROM t VERSION AS OF " + version;
                QCOMPARE(warehouse.rows(count).toInt(), rows.get<int>());
                QCOMPARE(warehouse
                             .rows("SET bucketscope.shortcuts=false;" + count +
                                   "; SET bucketscope.shortcuts=true")
                             .toInt(),
                         rows.get<int>());
            }
        }
        ForeignTable table;
        table.copyOf("delta-plain");
        for (int version = 0; version < plainAnswers.size(); ++version)
            QCOMPARE(table.rows(fmt::format("{} VERSION AS OF {}", plainSummary, version)),
                     plainAnswers[version]);
        QCOMPARE(table.rows(plainSummary), plainAnswers.back());
        VERIFY_CONTAINS(table.error("SELECT * FROM t VERSION AS OF 6"), "The newest is 5");
    }

    void inspectListsLiveFilesOnly()
    {
        for (const std::string name : {"delta-plain", "delta-zordered"}) {
            const json expected = json::parse(readFile(recorded(name) + ".json"));
            for (const bool checks : {false, true}) {
                InspectionRequest request{.path = recorded(name)};
                request.json = true;
                request.checksRows = checks;
                const Inspection result = must(inspect(std::make_shared<Storage>(), request, {}));
                QVERIFY2(!result.hasErrors, result.output.c_str());
                const json found = json::parse(result.output);
                for (const char* key :
                     {"format", "partition_columns", "rows", "bucket_count", "version"})
                    QCOMPARE(found[key].dump(), expected[key].dump());
                const auto filesOf = [](const json& table) {
                    std::set<std::string> files;
                    for (const json& file : table["files"])
                        files.insert(file["path"].dump() + file["bucket"].dump() +
                                     file["rows"].dump());
                    return files;
                };
                QCOMPARE(filesOf(found), filesOf(expected));
            }
        }
    }

    void tellsTheHistory()
    {
        ForeignTable table;
        table.copyOf("delta-plain");
        QCOMPARE(table.rows("DESCRIBE HISTORY t").count("delta-rs:py"), 6);
        VERIFY_CONTAINS(table.rows("DESCRIBE HISTORY t"), "2,2027-01-02 09:17:44.887,DELETE");
        QVERIFY(table.rows("DESCRIBE HISTORY t LIMIT 1").startsWith("5,"));
        QCOMPARE(table.rows("SELECT count(*) FROM t TIMESTAMP AS OF '2027-01-02 09:17:44.9'"),
                 "834");
        VERIFY_CONTAINS(table.error("SELECT * FROM t TIMESTAMP AS OF '2020-01-01'"),
                        "no commit from");
        table.rows("CREATE TABLE h (a INT)");
        VERIFY_CONTAINS(table.error("DESCRIBE HISTORY h"), "is for Delta tables");
        VERIFY_CONTAINS(table.error("SELECT * FROM h VERSION AS OF 0"), "is for Delta tables");
    }

    void startsFromAnyKindOfCheckpoint()
    {
        namespace fs = std::filesystem;
        ForeignTable table;
        table.copyOf("delta-plain");
        const std::string stem = table.at("_delta_log/00000000000000000003.checkpoint.");
        const std::string classic = readFile(stem + "parquet");
        writeFile(stem + "parquet", "damaged");
        QCOMPARE(table.rows(plainSummary), plainAnswers.back());

        for (int version = 0; version <= 3; ++version)
            fs::remove(table.at(commitName(version)));
        VERIFY_CONTAINS(table.error(plainSummary), "checkpoint.parquet");
        writeFile(stem + "parquet", classic);
        QCOMPARE(table.rows(plainSummary), plainAnswers.back());
        QCOMPARE(table.rows(std::string(plainSummary) + " VERSION AS OF 3"), plainAnswers[3]);
        VERIFY_CONTAINS(table.error("SELECT * FROM t VERSION AS OF 2"), "lacks commit 0");

        fs::remove(stem + "parquet");
        fs::copy(recorded("checkpoint-parts"), table.at("_delta_log"));
        QCOMPARE(table.rows(plainSummary), plainAnswers.back());
        fs::remove(stem + "0000000001.0000000002.parquet");
        VERIFY_CONTAINS(table.error(plainSummary), "lacks commit 0");

        writeFile(stem + "80a083e8-7026-4e79-81be-64bd76c43a11.json",
                  R"({"checkpointMetadata":{"version":3}})"
                  "\n"
                  R"({"sidecar":{"path":"a.parquet"}})");
        VERIFY_CONTAINS(table.error(plainSummary), "a.parquet is missing");
        writeFile(table.at("_delta_log/_sidecars/a.parquet"), classic);
        QCOMPARE(table.rows(plainSummary), plainAnswers.back());

        fs::remove(table.at(commitName(4)));
        VERIFY_CONTAINS(table.error(plainSummary), "lacks commit 4");
    }

    void refusesWhatItCouldMisread()
    {
        ForeignTable table;
        const json columns = metadataOf({fieldOf("a", "integer")});
        const json file = table.add("a.parquet", "SELECT 1 AS a");
        const auto errorWith = [&](const std::vector<json>& actions) {
            table.commit(0, actions);
            return table.error("SELECT * FROM t");
        };
        VERIFY_CONTAINS(errorWith({protocolOf(4), columns}), "reader version 4");
        for (const char* feature : {"typeWidening", "variantType", "catalogManaged", "unheardOf"})
            VERIFY_CONTAINS(errorWith({protocolOf(3, {feature}), columns}), feature);
        VERIFY_CONTAINS(errorWith({protocolOf(1), metadataOf({fieldOf("a", "variant")})}),
                        "variant");
        VERIFY_CONTAINS(
            errorWith({protocolOf(2), metadataOf({fieldOf("a", "integer")}, {},
                                                 {{"delta.columnMapping.mode", "id"}})}),
            "columnMapping by id");
        VERIFY_CONTAINS(errorWith({columns, file}), "no protocol");
        VERIFY_CONTAINS(errorWith({protocolOf(1), columns, {{"add", {{"path", "s3://b/a"}}}}}),
                        "s3://b/a");
        VERIFY_CONTAINS(errorWith({protocolOf(1), columns, {{"add", {{"path", "gone"}}}}}),
                        "not on disk");
        VERIFY_CONTAINS(errorWith({protocolOf(1), columns, {{"add", 7}}}), "Line 3 is damaged");
        VERIFY_CONTAINS(errorOf(parseDeltaCommit("{\"commitInfo\":" + std::string(100'000, '['))),
                        "nested");

        table.commit(0, {protocolOf(3, {"deletionVectors"}), columns, file, {{"newAction", 1}}});
        QCOMPARE(table.rows("SELECT * FROM t"), "1");
        json marked = file["add"];
        marked["deletionVector"] = {{"storageType", "i"}, {"pathOrInlineDv", "x"}};
        table.commit(1, {{{"add", marked}}, {{"remove", file["add"]}}});
        VERIFY_CONTAINS(table.error("SELECT count(*) FROM t"), "deletionVectors");
        table.commit(2, {{{"remove", marked}}, table.add("b.parquet", "SELECT 2 AS a")});
        QCOMPARE(table.rows("SELECT * FROM t"), "2");
    }

    void takesPartitionValuesFromTheLog()
    {
        ForeignTable table;
        const auto add = [&](const std::string& name, const json& time, const json& text) {
            return table.add(name, "SELECT 1 AS a",
                             {{"partitionValues", {{"At", time}, {"s", text}}}});
        };
        table.commit(0, {protocolOf(1),
                         metadataOf({fieldOf("At", "timestamp"), fieldOf("A", "long"),
                                     fieldOf("s", "string")},
                                    {"s", "At"}),
                         add("s=wrong/1", "2020-01-31T10:00:00.123456Z", "a+b/c"),
                         add("2", "2020-01-31 10:00:00", ""), add("3", nullptr, "x")});
        QCOMPARE(table.rows("SELECT * FROM t ORDER BY at"),
                 "NULL,1,x;2020-01-31 10:00:00,1,NULL;2020-01-31 10:00:00.123456,1,a+b/c");
        table.commit(1, {add("4", "soon", "x")});
        VERIFY_CONTAINS(table.error("SELECT * FROM t"), "'soon', which is no timestamp");
    }

    void followsColumnMappingByName()
    {
        ForeignTable table;
        const auto mapped = [](const std::string& name, const json& type,
                               const std::string& stored) {
            return fieldOf(name, type, {{"delta.columnMapping.physicalName", stored}});
        };
        // Two columns have swapped names since the file was written.
        table.commit(
            0,
            {protocolOf(2),
             metadataOf({mapped("a", "integer", "b"), mapped("b", "integer", "a"),
                         mapped("s", structOf({mapped("inner", "string", "c4")}), "c3"),
                         mapped("p", "integer", "c5")},
                        {"p"}, {{"delta.columnMapping.mode", "name"}}),
             table.add("f", "SELECT 1 AS a, 2 AS b, named_struct('c4', 'x') AS c3",
                       {{"partitionValues", {{"c5", "9"}}},
                        {"stats", R"({"minValues":{"a":1,"b":2},"maxValues":{"a":1,"b":2}})"}})});
        QCOMPARE(table.rows("SELECT a, b, s, s.inner, p FROM t WHERE a = 2"),
                 R"(2,1,{"inner":"x"},x,9)");
    }

    void neverSkipsAMatchByAnotherWritersBounds_data()
    {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("bound");
        QTest::addColumn<QString>("above");
        QTest::newRow("cut string") << "string" << "'abcdef'" << R"("abc")" << "'abd'";
        QTest::newRow("milliseconds")
            << "timestamp" << "TIMESTAMP '2025-08-09 14:44:18.184999'"
            << R"("2025-08-09T14:44:18.184Z")" << "TIMESTAMP '2025-08-09 14:44:18.186'";
        QTest::newRow("zone") << "timestamp" << "TIMESTAMP '2025-08-09 14:44:18'"
                              << R"("2025-08-09T07:44:18.000-07:00")"
                              << "TIMESTAMP '2025-08-09 14:44:19'";
        QTest::newRow("decimal as double")
            << "decimal(22,2)" << "12345678901234567890.12BD"
            << "1.2345678901234567e19" << "12345678999999999999.00BD";
        QTest::newRow("small decimal")
            << "decimal(3,2)" << "0.29BD" << "0.29000000000000004" << "0.30BD";
        QTest::newRow("float") << "float" << "CAST(0.1 AS FLOAT)" << "0.1" << "CAST(0.2 AS FLOAT)";
        QTest::newRow("bigint") << "long" << "9007199254740993" << "9007199254740993"
                                << "9007199254740994";
        QTest::newRow("nonsense") << "integer" << "5" << "99999999999" << "";
    }

    void neverSkipsAMatchByAnotherWritersBounds()
    {
        QFETCH(const QString, type);
        QFETCH(const QString, value);
        QFETCH(const QString, bound);
        QFETCH(const QString, above);
        ForeignTable table;
        const QString statistics = R"({"numRecords":1,"minValues":{"a":%1},"maxValues":{"a":%1}})";
        table.commit(0, {protocolOf(1), metadataOf({fieldOf("a", type.toStdString())}),
                         table.add("f", "SELECT " + value.toStdString() + " AS a",
                                   {{"stats", statistics.arg(bound).toStdString()}})});
        for (const char* comparison : {"=", "<=", ">="})
            QCOMPARE(table.rows(fmt::format("SELECT count(*) FROM t WHERE a {} {}", comparison,
                                            value.toStdString())),
                     "1");
        if (!above.isEmpty())
            VERIFY_CONTAINS(table.rows("EXPLAIN SELECT * FROM t WHERE a = " + above.toStdString()),
                            "1 file is skipped by statistics");
    }

    void findsNaNAboveAnotherWritersMaximum()
    {
        ForeignTable table;
        table.commit(0, {protocolOf(1), metadataOf({fieldOf("a", "double")}),
                         table.add("f", "SELECT explode(array(1.0D, CAST('NaN' AS DOUBLE))) AS a",
                                   {{"stats", R"({"minValues":{"a":1},"maxValues":{"a":1}})"}})});
        QCOMPARE(table.rows("SELECT * FROM t WHERE a > 5"), "NaN");
    }

    void checkFindsAWrongLog()
    {
        ForeignTable table;
        table.commit(0, {protocolOf(1), metadataOf({fieldOf("a", "integer")}),
                         table.add("f", "SELECT explode(array(1, 9)) AS a",
                                   {{"stats", R"({"numRecords":3,"maxValues":{"a":8}})"}})});
        InspectionRequest request{.path = table.at()};
        request.checksRows = true;
        const Inspection result = must(inspect(std::make_shared<Storage>(), request, {}));
        QVERIFY(result.hasErrors);
        VERIFY_CONTAINS(result.output.c_str(),
                        "f: it has 2 rows, not 3; a has values above the stated maximum");
    }

    void neverWritesToAnothersTable()
    {
        ForeignTable table;
        table.copyOf("delta-plain");
        const QString before = table.files("../t");
        table.rows("CREATE TABLE e USING DELTA LOCATION '" + table.at() + "'");
        QCOMPARE(table.rows("SELECT count(*) FROM e WHERE region = 'far east'"), "278");
        for (const char* name : {"t", "e"}) {
            for (const char* statement :
                 {"OPTIMIZE {}", "VACUUM {}", "TRUNCATE TABLE {}", "RESTORE {} VERSION AS OF 1",
                  "INSERT INTO {} VALUES (1, 1, 'a', 'b')",
                  "ALTER TABLE {} SET TBLPROPERTIES ('a'='b')"})
                VERIFY_CONTAINS(table.error(fmt::format(fmt::runtime(statement), name)),
                                "read-only");
        }
        table.rows("DROP TABLE e");
        QCOMPARE(table.files("../t"), before);
    }
};

REGISTER_TEST(DeltaReadingTest);
#include "DeltaReadingTest.moc"
