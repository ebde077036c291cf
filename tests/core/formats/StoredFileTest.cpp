#include "core/formats/Detect.h"
#include "tests/core/formats/Files.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

using namespace bucketscope;
using namespace bucketscope::testing;
using namespace bucketscope::testing::files;

namespace {

constexpr const char* allTypes =
    "id:int,b:boolean,ti:tinyint,si:smallint,bi:bigint,f:float,d:double,de:decimal(9,2),"
    "wide:decimal(38,10),s:string,vc:varchar(6),c:char(4),bin:binary,dt:date,ts:timestamp,"
    "a:array<int>,m:map<string,int>,st:struct<n:int,tags:array<string>>";
constexpr std::array columnarFormats = {FileFormat::Parquet, FileFormat::Orc};

std::string sample(const std::string& name)
{
    return testPath("data/formats/" + name);
}

/// What Hive printed for its files. Its Parquet file lacks the last row, as Hive cannot write an
/// empty array there.
QString hivesRows()
{
    return QString::fromStdString(readFile(sample("hive-rows.tsv"))).replace('\t', '|');
}

Result<TableDefinition> detected(const std::string& path)
{
    return detectTable(std::make_shared<Storage>(), path, std::ssize(readFile(path)));
}

QString typesOf(const TableDefinition& table)
{
    QStringList names;
    for (const Column& column : table.columns)
        names << column.type.name().c_str();
    return names.join(' ');
}

} // namespace

class StoredFileTest : public QObject {
    Q_OBJECT

    std::string written(const TableDefinition& table, const std::string& json) const
    {
        must(writeBatches(m_folder.path(), table, {batchOf(table, json)}));
        return m_folder.path();
    }

    Folder m_folder;

private Q_SLOTS:
    void readsHivesFiles()
    {
        QCOMPARE(rowsIn(sample("hive-text"), tableOf(FileFormat::Text, allTypes)), hivesRows());
        QCOMPARE(rowsIn(sample("hive-orc"), tableOf(FileFormat::Orc, allTypes)), hivesRows());
        QCOMPARE(rowsIn(sample("hive-parquet"), tableOf(FileFormat::Parquet, allTypes)),
                 hivesRows().section('\n', 0, 2) + '\n');
    }

    void writesHivesTextByteForByte()
    {
        const auto table = tableOf(FileFormat::Text, allTypes);
        must(writeBatches(m_folder.path(), table, must(readBatches(sample("hive-text"), table))));
        QCOMPARE(readFile(m_folder.path()), readFile(sample("hive-text")));
    }

    void readsSparksFiles()
    {
        const auto parquet =
            tableOf(FileFormat::Parquet, "row_id:int,c_char:char(4),c_decimal_18:decimal(18,4),"
                                         "c_timestamp:timestamp,c_map:map<string,int>");
        QCOMPARE(rowsIn(sample("spark.snappy.parquet"), parquet).section('\n', 1, 2),
                 "13|é   |NULL|NULL|{}\n"
                 "14|abcd|1113676820922.4882|1976-12-04 13:36:58.528157|{\"a\":14,\"b\":null}");
        const QString clicks =
            rowsIn(sample("spark.zstd.orc"), must(detected(sample("spark.zstd.orc"))));
        QCOMPARE(clicks.section('\n', 0, 1), "3044|3|/p/31\n3973|7|/p/56");
        QCOMPARE(clicks.count('\n'), 172);
        QCOMPARE(rowsIn(sample("spark.csv"), must(detected(sample("spark.csv")))),
                 "12|Bo 11|with, comma|2021-08-28\n13|Bo 12|NULL|2023-03-03\n14|Li 13||2022-08-26\n"
                 "18|Ana 17||2023-06-27\n25|Bo 24|with, comma|2023-01-21\n"
                 "37|Zoë 36|say \"hi\"|2021-02-19\n");
    }

    void mapsTypesThatHiveLacks()
    {
        const Job job;
        const TableDefinition arrow = must(detected(sample("pyarrow.parquet")));
        QCOMPARE(typesOf(arrow), "smallint bigint decimal(20,0) float string string timestamp "
                                 "timestamp string string array<smallint> array<string> date");
        QCOMPARE(rowsIn(sample("pyarrow.parquet"), arrow, 1, job).section('\n', 0, 0),
                 "255|4294967295|18446744073709551615|1.5|a|x|1969-12-31 23:59:59.999999|"
                 "1970-01-01 00:00:01|01:02:03.000|NULL|[1,2]|[\"p\"]|1970-01-02");
        QCOMPARE(job.tally->cutTimestamps.load(), 1);
        const auto reader = must(openFile(sample("pyarrow.parquet"), arrow));
        QCOMPARE(reader->statistics(reader->blocks(1)[0], 1).max->ToString(), "4294967295");
        QCOMPARE(rowsIn(sample("duckdb.parquet"), must(detected(sample("duckdb.parquet")))),
                 "61616161-6161-6161-6161-616161616161|{\"a\":1}|b|12.5|01:02:03.500000|2024-03-01 "
                 "09:00:00|"
                 "{1:[{\"x\":2}]}\n");
        VERIFY_CONTAINS(errorOf(detected(sample("pyarrow-decimal256.parquet"))), "Column huge");
    }

    void readsInt96OnTheWritersClockAndCountsFineDigits()
    {
        const Job job;
        const std::string path = sample("pyarrow-int96.parquet");
        QCOMPARE(rowsIn(path, must(detected(path)), 1, job),
                 "1970-01-01 09:00:01\n1970-01-01 09:00:02\n");
        QCOMPARE(job.tally->cutTimestamps.load(), 1);
    }

    void roundTripsAllTypesInAnySlices()
    {
        const auto text = tableOf(FileFormat::Text, allTypes);
        const Batch few = must(readBatches(sample("hive-text"), text)).at(0);
        const Batch many = must(concatenate(std::vector(30, few)));
        auto random = seeded(5);
        for (const FileFormat format : {FileFormat::Text, FileFormat::Parquet, FileFormat::Orc}) {
            for (const char* compression : {"none", "snappy", "gzip", "zstd"}) {
                const auto table = tableOf(format, allTypes, {{"compression", compression}});
                std::vector<Batch> slices(5);
                for (Batch& slice : slices) {
                    const auto offset = static_cast<int64_t>(random() % 100);
                    slice = many->Slice(offset, 1 + static_cast<int64_t>(random() % 40));
                }
                must(writeBatches(m_folder.path(), table, slices));
                QCOMPARE(rowsIn(m_folder.path(), table), printed(table, slices));
                QCOMPARE(must(openFile(m_folder.path(), table))->blocks(1 << 30).size(),
                         format == FileFormat::Text ? 1 : slices.size());
            }
            must(writeBatches(m_folder.path(), tableOf(format, allTypes), {many->Slice(0, 0)}));
            QCOMPARE(
                must(must(openFile(m_folder.path(), tableOf(format, allTypes)))->countRows({})), 0);
        }
    }

    void ignoresLeftoversUnderNull()
    {
        for (const FileFormat format : columnarFormats) {
            const auto table = tableOf(format, "a:array<int>,s:struct<a:array<int>>");
            std::vector<ArrayPtr> columns =
                batchOf(table, "[[[1], [[1]]], [[2, 2], [[2]]], [[3], [[3]]]]")->columns();
            for (ArrayPtr& column : columns) {
                const auto data = column->data()->Copy();
                data->buffers[0] = arrow::Buffer::FromString("\5");
                data->null_count = 1;
                column = arrow::MakeArray(data);
            }
            must(writeBatches(m_folder.path(), table, {makeBatch(columns, 3)}));
            QCOMPARE(rowsIn(m_folder.path(), table),
                     "[1]|{\"a\":[1]}\nNULL|NULL\n[3]|{\"a\":[3]}\n");
        }
    }

    void matchesColumnsByNameAndWidensThem()
    {
        for (const FileFormat format : columnarFormats) {
            auto stored = tableOf(format, "n:int,s:string,p:struct<x:int,y:float>,d:decimal(3,1)");
            stored.columns[0].name = "N";
            const std::string path = written(stored, "[[300, \"abc\", [1, 2.5], \"1.5\"]]");
            QCOMPARE(rowsIn(path, tableOf(format, "d:decimal(9,3),p:struct<y:double,z:int>,"
                                                  "absent:date,s:char(2),n:decimal(5,1)")),
                     "1.500|{\"y\":2.5,\"z\":null}|NULL|ab|300.0\n");
            QCOMPARE(rowsIn(path, tableOf(format, "absent:int")), "NULL\n");
            VERIFY_CONTAINS(errorOf(readBatches(path, tableOf(format, "n:tinyint"))),
                            "file: Column n: A value does not fit tinyint");
            VERIFY_CONTAINS(errorOf(readBatches(path, tableOf(format, "s:int"))),
                            "has string where the table declares int");
        }
        const std::string old =
            written(tableOf(FileFormat::Orc, "`_col0`:int,`_col1`:int"), "[[1, 2]]");
        QCOMPARE(rowsIn(old, tableOf(FileFormat::Orc, "a:int,b:int,c:int")), "1|2|NULL\n");
    }

    void givesParquetsStatisticsInTheTablesTypes()
    {
        const std::string path = written(tableOf(FileFormat::Parquet, "n:int,d:double"),
                                         "[[7, NaN], [null, 1], [-2, 2]]");
        const auto reader = must(openFile(path, tableOf(FileFormat::Parquet, "d:double,n:bigint")));
        const ColumnStatistics n = reader->statistics(reader->blocks(1)[0], 1);
        QVERIFY(n.min->Equals(arrow::Int64Scalar(-2)) && n.max->Equals(arrow::Int64Scalar(7)));
        QCOMPARE(n.nulls, 1);
        QVERIFY(!reader->statistics(reader->blocks(1)[0], 0).max);
    }

    void refusesWhatOrcWouldGetWrong()
    {
        const auto table = tableOf(FileFormat::Orc, "t:timestamp");
        VERIFY_CONTAINS(errorOf(writeBatches(m_folder.path(), table, {batchOf(table, "[[-5]]")})),
                        "1969-12-31 23:59:59.999995");
        VERIFY_CONTAINS(errorOf(openFile(sample("hive-acid"), table)), "ACID");
    }

    void namesDamagedFiles()
    {
        auto random = seeded(9);
        for (const FileFormat format : columnarFormats) {
            const auto table = tableOf(format, allTypes);
            const std::string whole = readFile(sample("hive-" + std::string(formatName(format))));
            for (int i = 0; i < 20; ++i) {
                const std::string cut = whole.substr(0, 1 + random() % (whole.size() - 9));
                VERIFY_CONTAINS(errorOf(readBatches(m_folder.with(cut, "cut"), table)), "cut: ");
            }
            const std::string blanked = std::string(whole).replace(4, 900, 900, '\0');
            VERIFY_CONTAINS(errorOf(readBatches(m_folder.with(blanked, "bad"), table)), "bad: ");
        }
    }

    void tellsFormatsApart()
    {
        QCOMPARE(must(detected(sample("hive-parquet"))).format, FileFormat::Parquet);
        QCOMPARE(must(detected(sample("hive-orc"))).format, FileFormat::Orc);
        QCOMPARE(must(detected(sample("hive-text"))).columns.size(), 18);
        QCOMPARE(must(detected(testPath("conformance/data/packed.csv.gz"))).columns.size(), 3);
        QCOMPARE(must(detected(m_folder.with("1,\"a,b\"\n"))).format, FileFormat::Csv);
        const TableDefinition tabs = must(detected(m_folder.with("ORCHID\ta,b\nROSE\tc\n")));
        QCOMPARE(rowsIn(m_folder.path(), tabs), "ORCHID|a,b\nROSE|c\n");
        VERIFY_CONTAINS(errorOf(detected(m_folder.with("Obj\1"))), "Avro");
    }
};

REGISTER_TEST(StoredFileTest);
#include "StoredFileTest.moc"
