#include "core/formats/FileFacts.h"

#include "tests/support/TestWarehouse.h"

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

Result<FileFacts> factsOf(const std::string& path, std::optional<int> block = {})
{
    const auto storage = std::make_shared<Storage>();
    return readFileFacts(storage, path, must(storage->stat(path)).bytes, block);
}

QString textOf(const FileFacts& facts)
{
    QStringList lines;
    for (const auto& [column, range, nulls] : facts.columns) {
        lines << fmt::format("{} {}..{} {}", column.name, range.min.value_or(""),
                             range.max.value_or(""),
                             column.type.isNested() ? 0 : nulls.value_or(-1))
                     .c_str();
    }
    return lines.join("; ");
}

} // namespace

class FileFactsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void givesEachColumnsRangeAndNulls()
    {
        for (const std::string format : {"parquet", "orc"}) {
            TestWarehouse warehouse;
            warehouse.rows(
                "CREATE TABLE v (n INT, f FLOAT, m DECIMAL(5,2), s STRING, d DATE);"
                "INSERT INTO v VALUES (7, 0.1, 1.5, 'é', '2024-02-29'), (-2, 3, -4, 'a', NULL);"
                "CREATE TABLE t STORED AS " +
                format + " AS SELECT map(n, s) pairs, v.* FROM v");
            const FileFacts facts = must(factsOf(warehouse.path("t/000000_0")));
            QCOMPARE(formatName(facts.format), format);
            QCOMPARE(facts.blocks.at(0).rows, 2);
            QCOMPARE(textOf(facts),
                     "pairs .. 0; n -2..7 0; f 0.1..3.0 0; m -4.00..1.50 0; s a..é 0; "
                     "d 2024-02-29..2024-02-29 1");
            QCOMPARE(textOf(must(factsOf(warehouse.path("t/000000_0"), 0))), textOf(facts));
        }
    }

    void namesTheCodecAndWriterOfOthersFiles()
    {
        const std::string folder = testPath("data/warehouses/");
        const FileFacts spark =
            must(factsOf(must(Storage().list(folder + "spark-parquet-bucketed")).back().path));
        QCOMPARE(spark.codec, "snappy");
        QVERIFY(spark.writer.starts_with("parquet-mr"));
        const FileFacts hive = must(factsOf(folder + "hive2-orc-bucketed/000000_0"));
        QCOMPARE(hive.codec, "zlib");
        QCOMPARE(hive.blocks.at(0).rows, 70);
        QCOMPARE(must(factsOf(folder + "hive2-text-bucketed/000000_0")).codec, "uncompressed");
    }

    void aBoundOfNanGivesNoRange()
    {
        const auto files =
            must(Storage().list(testPath("data/warehouses/spark-parquet-all-types")));
        VERIFY_CONTAINS(textOf(must(factsOf(files.at(files.size() - 4).path))), "; c_float .. ");
    }

    void namesADamagedFile()
    {
        const TestWarehouse warehouse;
        writeFile(warehouse.path("cut.parquet"), "PAR1 and then nothing");
        VERIFY_CONTAINS(errorOf(factsOf(warehouse.path("cut.parquet"))), "cut.parquet");
    }
};

REGISTER_TEST(FileFactsTest);
#include "FileFactsTest.moc"
