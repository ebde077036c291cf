#include "core/base/Text.h"
#include "core/table/FileName.h"
#include "core/table/PartitionPath.h"
#include "tests/support/Testing.h"

using namespace bucketscope;
using namespace bucketscope::testing;

class NamesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void escapesPartitionValuesAsHiveDoes()
    {
        const Schema columns = {{"v", {TypeKind::String}}};
        for (const auto& [value, folder] :
             std::map<std::string, std::string>{{"[x]{y}", "v=%5Bx%5D%7By}"},
                                                {"10:30", "v=10%3A30"},
                                                {"a%2Fb", "v=a%252Fb"},
                                                {"a+b&c d", "v=a+b&c d"},
                                                {"../x\n", "v=..%2Fx%0A"},
                                                {"東京", "v=東京"}}) {
            QCOMPARE(partitionPath(columns, {value}), folder);
            QCOMPARE(*parsePartitionFolder(folder)->value, value);
        }
        QCOMPARE(partitionPath(columns, {""}), "v=__HIVE_DEFAULT_PARTITION__");
        QVERIFY(!parsePartitionFolder("v=__HIVE_DEFAULT_PARTITION__")->value);
        QCOMPARE(*parsePartitionFolder("v=100%")->value, "100%");
    }

    void readsTheBucketFromEachWritersNames()
    {
        for (const char* name : {"000003_0", "000003_1_copy_12.gz", "bucket_00003",
                                 "00003_0_part-7", "part-00007-1a-2b_00003.c000.snappy.parquet",
                                 "20180101_123456_00001_abcde_bucket-00003"})
            QCOMPARE(claimedBucket(name), 3);
        for (const char* name : {"data_0.parquet", "part-00003-1a.c000.csv", "2024.csv"})
            QVERIFY(!claimedBucket(name));
    }

    void tellsWhatNamedAFile()
    {
        for (const char* name : {"000003_0", "000003_1_copy_12.gz", "bucket_00003"})
            QCOMPARE(namedBy(name), NamedBy::Hive);
        for (const char* name : {"part-00000", "part-01200-1a.c000.csv", "part-r-00000.gz"})
            QCOMPARE(namedBy(name), NamedBy::Spark);
        for (const char* name : {"part-0.csv", "part-001.csv", "part-", "data_0.parquet"})
            QCOMPARE(namedBy(name), NamedBy::Library);
        for (const char* name : {"sales.csv", "2024.csv", "parts.csv"})
            QCOMPARE(namedBy(name), NamedBy::Person);
    }

    void namesFilesForTheirHash()
    {
        TableDefinition table{.bucketCount = 4, .format = FileFormat::Parquet};
        QCOMPARE(dataFileName(table, 3, 2), "000003_0_copy_2");
        table.hash = HashScheme::Spark;
        QCOMPARE(dataFileName(table, 3, 2), "part-00002-bucketscope_00003.c000.parquet");
        QCOMPARE(copyName("right.csv", 1), "right_copy_1.csv");
    }

    void suggestsOnlyNearNames()
    {
        QCOMPARE(didYouMean("SELCET", {"set", "select"}), " Did you mean select?");
        QCOMPARE(didYouMean("price", {"country", "id"}), "");
        VERIFY_CONTAINS(errorOf(checkObjectName("table", "../x")), "cannot be a table name");
    }

    void formatsNumbersForPeople()
    {
        QCOMPARE(counted(1'200'000, "row"), "1,200,000 rows");
        QCOMPARE(formatBytes(912), "912 B");
        QCOMPARE(formatBytes(29'779'558), "28.4 MB");
    }
};

REGISTER_TEST(NamesTest);
#include "NamesTest.moc"
