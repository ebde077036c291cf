#include "tests/core/reliability/Changes.h"

#include "core/analysis/design/Rewrite.h"
#include "core/transfer/Export.h"
#include "core/transfer/Import.h"
#include "tests/core/reliability/Trials.h"

namespace bucketscope::testing {
namespace {

const std::string bucketed = R"(
    CREATE DATABASE d COMMENT 'ours';
    CREATE TABLE d.t (k INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 2 BUCKETS
        ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
    INSERT INTO d.t VALUES (1, 'a'), (2, 'a'), (3, 'b');)";
const std::string located = R"(
    CREATE TABLE d.far (k INT, p STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
        LOCATION 'away';
    INSERT INTO d.far VALUES (7, 'x');)";
const std::string delta = bucketed + R"(
    CREATE TABLE d.z USING delta PARTITIONED BY (p) AS SELECT * FROM d.t;
    INSERT INTO d.z VALUES (4, 'a');
    DROP TABLE d.t PURGE;)";
const std::string overwrite =
    "INSERT OVERWRITE TABLE d.t SELECT k + 1, if(k = 1, 'c', p) FROM d.t;";

/// `${here}` is the folder beside the warehouse.
Change statement(const std::string& text, const std::string& setUp = bucketed)
{
    return {text, setUp, [text](TestWarehouse& warehouse, const Job& job) {
                return warehouse.session().runScript(
                    "SET hivevar:here=" + warehouse.path("..") + ";" + text, job);
            }};
}

Change undoOf(const std::string& text, const std::string& setUp = bucketed)
{
    return {"undo of " + text, setUp + text, undoLast, true};
}

Change importing(const std::string& name, const ImportRequest& base)
{
    return {name, bucketed, [base](TestWarehouse& warehouse, const Job& job) {
                ImportRequest request = base;
                request.path = warehouse.path("../rows.csv");
                return importFile(warehouse.session().warehouse(), request, job).status();
            }};
}

Change rewriting(const std::string& name, const std::string& setUp, const RewriteRequest& request)
{
    return {name, setUp, [request](TestWarehouse& warehouse, const Job& job) {
                const Warehouse& catalog = warehouse.session().warehouse();
                return rewriteTable(catalog, catalog, request, job).status();
            }};
}

Change exporting(const std::string& name, ResultFormat format)
{
    return {name, bucketed, [format](TestWarehouse& warehouse, const Job& job) {
                Session& session = warehouse.session();
                return session.runScript("SELECT * FROM d.t", job, [&](const StatementResult& it) {
                    return exportResult(session.warehouse().storage(), *it.rows,
                                        warehouse.path("../out.csv"), format, {}, job)
                        .status();
                });
            }};
}

} // namespace

void Change::prepare(TestWarehouse& warehouse) const
{
    writeFile(warehouse.path("../rows.csv"), "8,a\n9,e\n");
    writeFile(warehouse.path("../out.csv"), "older\n");
    warehouse.rows("SET bucketscope.threads=1;" + setUp);
}

const std::vector<Change>& allChanges()
{
    static const std::vector<Change> changes = {
        statement("INSERT INTO d.t VALUES (4, 'a'), (5, 'c')"),
        statement(overwrite),
        statement("INSERT OVERWRITE TABLE d.far SELECT * FROM d.t", bucketed + located),
        statement("LOAD DATA INPATH '${here}/rows.csv' INTO TABLE d.t"),
        statement("LOAD DATA INPATH '${here}/rows.csv' OVERWRITE INTO TABLE d.far",
                  bucketed + located),
        statement("TRUNCATE TABLE d.t"),
        statement("ALTER TABLE d.t ADD COLUMNS (v STRING)"),
        statement("ALTER TABLE d.t ADD PARTITION (p = 'z')"),
        statement("ALTER TABLE d.t DROP PARTITION (p = 'a')"),
        statement("ALTER TABLE d.t PARTITION (p = 'a') RENAME TO PARTITION (p = 'z')"),
        statement("ALTER TABLE d.t RENAME TO default.u"),
        statement("CREATE DATABASE e"),
        statement("CREATE TABLE d.u STORED AS ORC AS SELECT * FROM d.t"),
        statement("CREATE TABLE d.u (k INT) LOCATION 'away'"),
        statement("DROP TABLE d.t"),
        statement("DROP TABLE d.far", bucketed + located),
        statement("DROP TABLE d.t PURGE"),
        statement("DROP TABLE d.far PURGE", bucketed + located),
        statement("DROP DATABASE d CASCADE", bucketed + located),
        importing("import", {.csv = {.header = false},
                             .table = {"d", "u"},
                             .partitionBy = {"column_2"},
                             .clusterBy = {"column_1"},
                             .buckets = 2}),
        importing("append", {.csv = {.header = false}, .table = {"d", "t"}, .append = true}),
        rewriting("rewrite with no partitions", bucketed,
                  {{"d", "t"}, {.key = {"p"}, .buckets = 2}}),
        rewriting("rewrite with more partitions", bucketed + "ALTER TABLE d.t ADD COLUMNS (v INT)",
                  {{"d", "t"}, {.partitions = {{"p"}, {"k"}}}}),
        statement("ALTER TABLE d.t CONCATENATE", bucketed + "INSERT INTO d.t VALUES (4, 'a')"),
        statement("CREATE TABLE d.z USING delta AS SELECT * FROM d.t"),
        statement("INSERT OVERWRITE TABLE d.z SELECT k, if(k = 1, 'c', p) FROM d.z", delta),
        statement("OPTIMIZE d.z ZORDER BY (k)", delta),
        statement("SET spark.databricks.delta.retentionDurationCheck.enabled=false;"
                  "VACUUM d.z RETAIN 0 HOURS",
                  delta + "OPTIMIZE d.z"),
        statement("RESTORE TABLE d.z TO VERSION AS OF 0", delta),
        exporting("export of CSV", ResultFormat::Csv),
        exporting("export of Parquet", ResultFormat::Parquet),
        undoOf(overwrite),
        undoOf("TRUNCATE TABLE d.t; INSERT INTO d.t VALUES (6, 'a')"),
        undoOf("DROP TABLE d.far", bucketed + located),
    };
    return changes;
}

} // namespace bucketscope::testing
