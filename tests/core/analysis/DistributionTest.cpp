#include "core/analysis/FileGrid.h"
#include "core/analysis/Findings.h"
#include "core/analysis/Histogram.h"
#include "core/analysis/Treemap.h"
#include "core/sql/Printer.h"
#include "tests/support/Testing.h"

#include <random>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

using Counts = std::vector<int64_t>;

/// A partition for each list, with a file for each count. Rows are 10 bytes long.
std::shared_ptr<TableSnapshot> tableOf(const std::vector<Counts>& partitions, int buckets)
{
    TableDefinition definition{.columns = {{"id", {TypeKind::Int}}}, .bucketCount = buckets};
    if (buckets > 0)
        definition.bucketColumns = {"id"};
    if (partitions.size() > 1)
        definition.partitionColumns = {{"p", {TypeKind::Int}}};
    auto table = std::make_shared<TableSnapshot>();
    table->name = {"db", "t"};
    table->definition = std::make_shared<TableDefinition>(definition);
    for (int partition = 0; partition < std::ssize(partitions); ++partition) {
        const std::string folder = partitions.size() > 1 ? fmt::format("p={}", partition) : "";
        table->partitions.push_back({folder, {std::to_string(partition)}});
        for (int file = 0; file < std::ssize(partitions[partition]); ++file) {
            const int64_t rows = partitions[partition][file];
            const std::string path = fmt::format("{}{}{}", folder, folder.empty() ? "" : "/", file);
            table->files.push_back(
                {.path = path,
                 .location = "/w/" + path,
                 .partition = partition,
                 .bytes = rows * 10,
                 .bucket = buckets > 0 ? std::optional(file % buckets) : std::nullopt,
                 .rows = rows});
        }
    }
    return table;
}

QStringList warningsOf(const SnapshotPtr& table)
{
    QStringList titles;
    for (const Finding& finding : findingsOf(Distribution(table))) {
        if (finding.severity == Finding::Severity::Warning)
            titles << QString::fromStdString(finding.title);
    }
    return titles;
}

} // namespace

class DistributionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void addsUpABucketOverPartitionsAndCopies()
    {
        const Distribution shares(tableOf({{10, 20, 5}, {30, 15}}, 2));
        QCOMPARE(shares.shares()[0].rows, 45);
        QCOMPARE(shares.shares()[1].bytes, 350);
        QCOMPARE(shares.evenShare(Measure::Rows), 40.0);
        QCOMPARE(shares.skew(Measure::Rows), 1.125);
    }

    void fallsBackToPartitionsAndThenFiles()
    {
        const Distribution byPartition(tableOf({{1, 2}, {9}}, 0));
        QCOMPARE(byPartition.noun(), "partition");
        QCOMPARE(byPartition.part(1).folder, "p=1");
        QCOMPARE(byPartition.skew(Measure::Rows), 1.5);
        const Distribution byFile(tableOf({{1, 2}}, 0));
        QCOMPARE(byFile.shareOf(byFile.part(1)), 1);
    }

    void showsNumberedPartitionsInNumericOrder()
    {
        const auto table = tableOf({{1}, {2}}, 0);
        table->partitions = {{"p=10", {"10"}}, {"p=9", {"9"}}};
        const Distribution shares(table);
        QCOMPARE(shares.label(0), "9");
        QCOMPARE(shares.shares()[0].rows, 2);
        QCOMPARE(shares.shareOf({.folder = "p=10"}), 1);
        const FileGrid grid(table);
        QCOMPARE(grid.partitionAt(0).path, "p=9");
        QCOMPARE(grid.binned(2, 1, Measure::Rows).at(0, 0)->amount.rows, 2);
    }

    void hasNoSkewWithoutData()
    {
        for (const auto& table : {tableOf({{}}, 4), tableOf({{0, 0}}, 2), tableOf({{}}, 0)}) {
            QCOMPARE(formatSkew(Distribution(table).skew(Measure::Rows)), "no data");
            QCOMPARE(findingsOf(Distribution(table)).front().kind, Finding::Kind::NoRows);
        }
        const auto uncounted = tableOf({{900, 1}}, 2);
        uncounted->files[1].rows.reset();
        QVERIFY(!Distribution(uncounted).skew(Measure::Rows));
        QVERIFY(warningsOf(uncounted).isEmpty());
    }

    void findsSkewEmptyBucketsAndSmallFiles()
    {
        QCOMPARE(warningsOf(tableOf({{70, 35, 1}}, 3)), QStringList("Bucket 1 is skewed"));
        QCOMPARE(warningsOf(tableOf({{500, 500, 500, 0}}, 4)),
                 QStringList("1 of 4 buckets is empty"));
        QCOMPARE(warningsOf(tableOf({Counts(100, 50)}, 100)), QStringList("Files are small"));
        QVERIFY(warningsOf(tableOf({Counts(100, 200'000)}, 100)).isEmpty());
        const auto stray = tableOf({{5, 5, 5}}, 2);
        stray->files[2].bucket = 7;
        QCOMPARE(warningsOf(stray), QStringList("1 file in no bucket"));
    }

    void doesNotFlagChance()
    {

        for (const int buckets : {2, 16, 99}) {
            for (const int rows : {1, 3, 20, 100, 500, 5000}) {
                std::mt19937 random(buckets + rows);
                Counts counts(buckets);
                for (int row = 0; row < rows; ++row)
                    ++counts[random() % buckets];
                QCOMPARE(warningsOf(tableOf({counts}, buckets)), QStringList());
            }
        }
    }

    void binningKeepsALoneOutlier()
    {
        std::vector<Counts> partitions(50, Counts(1000, 1));
        partitions[37][777] = 5000;
        const auto table = tableOf(partitions, 1000);
        const Bins bins = Bins::atMost(128, 1000);
        QCOMPARE(Distribution(table).peaks(bins, Measure::Rows)[bins.of(777)], 777);

        const FileGrid grid(table);
        const FileGrid::Binned binned = grid.binned(7, 30, Measure::Rows);
        QVERIFY(binned.rows.count() <= 7 && binned.columns.count() <= 30);
        const auto* cell = binned.at(binned.rows.of(37), binned.columns.of(777));
        QCOMPARE(grid.part(*cell).file, "p=37/777");
    }

    void binningKeepsALoneFileThatIsRead()
    {
        std::vector<PlannedFile> planned(4, {Verdict::OtherBucket});
        planned[3].verdict = Verdict::Read;
        const FileGrid grid(tableOf({{9, 9}, {9, 1}}, 2), planned);
        QCOMPARE(grid.binned(1, 1, Measure::Rows).at(0, 0)->firstFile, 3);
    }

    void squarifiesAsThePaperDoes()
    {
        const std::vector<double> sizes = {6, 6, 4, 3, 2, 2, 1};
        QStringList shapes;
        for (const Box& box : squarify(sizes, {0, 0, 6, 4}))
            shapes << fmt::format("{:.2f}x{:.2f}", box.width, box.height).c_str();
        QCOMPARE(shapes.join(' '),
                 "3.00x2.00 3.00x2.00 1.71x2.33 1.29x2.33 1.20x1.67 1.20x1.67 0.60x1.67");
    }

    void tilesNestAndKeepTheirProportions()
    {
        const auto table = tableOf({{100, 200}, {0}, {700}}, 0);
        const auto tiles = treemapOf(*table, Measure::Rows, {0, 0, 500, 200}, 14);
        QCOMPARE(tiles.size(), 4);
        const Box folder = tileOf(tiles, *table, {"p=0"})->box;
        const Box small = tileOf(tiles, *table, {.file = "p=0/0"})->box;
        QCOMPARE(folder.area(), 30'000.0);
        QCOMPARE(tileOf(tiles, *table, {.file = "p=0/1"})->box.area(), 2 * small.area());
        QVERIFY(small.x > folder.x && small.y + small.height < folder.y + folder.height);
        QVERIFY(!tileOf(tiles, *table, {"p=1"}) && !tileOf(tiles, *table, {}));
    }

    void tinyFilesShareTilesAndAnOutlierKeepsItsOwn()
    {
        Counts counts(100'000, 1);
        counts[777] = 5000;
        const auto table = tableOf({counts}, 0);
        const auto tiles = treemapOf(*table, Measure::Bytes, {0, 0, 600, 200}, 14);
        QVERIFY(tiles.size() <= 801);
        QCOMPARE(tiles.front().label, "777");
        int64_t files = 0;
        for (const Tile& tile : tiles)
            files += tile.amount.files;
        QCOMPARE(files, 100'000);
        QVERIFY(tileOf(tiles, *table, {.file = "54321"})->isRun);
    }

    void binsFileSizesByDoubling()
    {
        QStringList bars;
        for (const HistogramBar& bar : fileSizeHistogram(*tableOf({{0, 102, 103, 204, 500}}, 0)))
            bars << fmt::format("{}:{}", bar.label, bar.count).c_str();
        QCOMPARE(bars.join(' '), "empty:1 256 B:0 512 B:1 1 kB:2 2 kB:0 4 kB:1 8 kB:0");
        QVERIFY(fileSizeHistogram(*tableOf({{}}, 0)).empty());
    }

    void roundBinsCoverAnyRange()
    {
        const RoundBins tenths = RoundBins::covering(-0.25, 0.7, 10, 0);
        QCOMPARE(tenths.count, 11);
        QCOMPARE(tenths.edge(tenths.of(0.3)), 0.3);
        for (const auto& [low, high] :
             {std::pair(-1.7e308, 1.7e308), {5, 5}, {0, 5e-324}, {9e18, 9e18 + 1024}}) {
            const RoundBins bins = RoundBins::covering(low, high, 24, 0);
            QVERIFY(bins.count >= 1 && bins.count <= 26);
            QCOMPARE(bins.of(high), bins.count - 1);
        }
    }

    void bucketsOutOfSightAreNotEmpty()
    {
        const auto damaged = tableOf({{500, 500, 500, 0}}, 4);
        damaged->files[3].rows.reset();
        damaged->files[3].problem = "/w/3: cut short";
        QVERIFY(!warningsOf(damaged).contains("1 of 4 buckets is empty"));
        QCOMPARE(amountOf(*damaged, {}).text(Measure::Rows), "at least 1,500 rows");
        QCOMPARE(fileNamedBy(*damaged, damaged->files[3].problem), &damaged->files[3]);
        QVERIFY(!fileNamedBy(*damaged, "31 (bucket 2)"));

        const auto lone = tableOf({{500}}, 4);
        lone->part = "0";
        QCOMPARE(Distribution(lone).skew(Measure::Rows), 1.0);
        QVERIFY(findingsOf(Distribution(lone)).empty());
    }

    void shortensOnlySparksNames()
    {
        const std::string start = "p=a_b/part-00001-3f89d7c4-08a8-4ad1-b37f-2600a92cac53";
        QCOMPARE(withoutUuid(start + "_00005.c000.orc"), "p=a_b/part-00001…_00005.c000.orc");
        QCOMPARE(withoutUuid(start + "-c001.csv"), "p=a_b/part-00001…-c001.csv");
        for (const std::string name :
             {"", "part-0.orc", "part-r-00000.gz", "part-00000", "000001_0"})
            QCOMPARE(withoutUuid(name), name);
    }

    void aFolderIsNotAPrefixOfItsNeighbours()
    {
        const auto table = tableOf(std::vector<Counts>(12, {1, 2}), 2);
        QCOMPARE(amountOf(*table, {.folder = "p=1"}).files, 2);
        VERIFY_CONTAINS(sql::print(rowsQuery(*table, {"p=1", 1})).c_str(), "IN ('file:/w/p=1/1')");
    }
};

REGISTER_TEST(DistributionTest);
#include "DistributionTest.moc"
