#include "core/transfer/Export.h"
#include "core/transfer/Import.h"
#include "tests/support/TestWarehouse.h"

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

struct Bench : TestWarehouse {
    ImportRequest request{.table = {"", "t"}};

    Result<ImportSummary> load(const std::string& file)
    {
        request.path = file;
        return importFile(session().warehouse(), request, {});
    }

    /// A Parquet file of the query's rows.
    std::string saved(const std::string& query)
    {
        rows(query);
        must(exportResult(session().warehouse().storage(), *last().rows, path("../in.parquet"),
                          ResultFormat::Parquet, {}, {}));
        return path("../in.parquet");
    }
};

std::string sample(const std::string& name)
{
    return testPath("data/formats/" + name);
}

} // namespace

class ColumnarImportTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesTheRowsThatTheFileHas()
    {
        for (const char* name : {"hive-orc", "hive-parquet", "spark.zstd.orc",
                                 "spark.snappy.parquet", "duckdb.parquet"}) {
            Bench bench;
            writeFile(bench.path("../folder/part"), readFile(sample(name)));
            must(bench.session().attach("original", bench.path("../folder")));
            const ImportSummary summary = must(bench.load(sample(name)));
            QVERIFY(summary.written.rows > 0);
            QCOMPARE(bench.rows("SELECT * FROM t"), bench.rows("SELECT * FROM original"));
        }
    }

    void previewsTypesAndRows()
    {
        Bench bench;
        const auto file = bench.saved("SELECT 7L AS `Order Id`, NULL AS n, array('a') AS n");
        const auto storage = std::make_shared<Storage>();
        const ImportPreview preview = must(previewImport(storage, file, {}));
        QCOMPARE(preview.format, FileFormat::Parquet);
        QStringList columns;
        for (const ImportColumn& column : preview.columns)
            columns << QString::fromStdString(column.name + ":" + column.type.name());
        QCOMPARE(columns.join(' '), "order_id:bigint n:string n_2:array<string>");
        QVERIFY(preview.rows == decltype(preview.rows)({{"7", std::nullopt, "[\"a\"]"}}));
        VERIFY_CONTAINS(errorOf(previewImport(storage, file, {.separator = ';'})), "do not apply");
        writeFile(file, readFile(file).substr(0, 100));
        VERIFY_CONTAINS(errorOf(bench.load(file)), "in.parquet");
    }

    void appendsByNameAndLosesNothing()
    {
        Bench bench;
        bench.rows(
            "CREATE TABLE t (id INT, price DECIMAL(5,2), f FLOAT, d DOUBLE, code VARCHAR(2), "
            "tags ARRAY<INT>) STORED AS ORC");
        bench.request.append = true;
        must(bench.load(bench.saved("SELECT array(1) tags, 1.5D price, 7L ID, 0.1D f, 'ab' code")));
        for (const auto& [query, message] : std::map<std::string, const char*>{
                 {"SELECT 3000000000 id", "Row 1, column id: '3000000000' does not fit"},
                 {"SELECT '' id", "'' does not fit"},
                 {"SELECT 1.005BD price", "'1.005' does not fit"},
                 {"SELECT 0.123456789012D f", "does not fit the type FLOAT"},
                 {"SELECT 9007199254740993 d", "does not fit the type DOUBLE"},
                 {"SELECT 'abc' code", "'abc' does not fit"},
                 {"SELECT array('1') tags", "does not turn into array<int>"},
                 {"SELECT 1 prize", "Did you mean price?"}})
            VERIFY_CONTAINS(errorOf(bench.load(bench.saved(query))), message);
        QCOMPARE(bench.rows("SELECT * FROM t"), "7,1.50,0.1,NULL,ab,[1]");
    }

    void cutsNanosecondsOnlyWhenTold()
    {
        Bench bench;
        VERIFY_CONTAINS(
            QString::fromStdString(must(bench.load(sample("pyarrow.parquet"))).notes.at(0).text),
            "so it is text");
        VERIFY_CONTAINS(bench.rows("SELECT * FROM t"), "1969-12-31 23:59:59.999999999");

        bench.request.table.table = "old";
        const std::string int96 = sample("pyarrow-int96.parquet");
        QCOMPARE(choiceAskedBy(bench.load(int96).status()), ImportChoice::CutTimestamps);
        bench.request.cutTimestamps = true;
        VERIFY_CONTAINS(QString::fromStdString(must(bench.load(int96)).notes.at(0).text),
                        "were cut");
        QCOMPARE(bench.rows("SELECT * FROM old"), "1970-01-01 09:00:01;1970-01-01 09:00:02");
    }
};

REGISTER_TEST(ColumnarImportTest);
#include "ColumnarImportTest.moc"
