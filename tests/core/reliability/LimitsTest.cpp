#include "tests/core/reliability/Trials.h"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

QString capped(const QString& limits = {})
{
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    return limits; // A sanitizer reserves terabytes.
#else
    return "-v 2097152 " + limits;
#endif
}

QString columns(int count)
{
    QStringList list;
    for (int i = 0; i < count; ++i)
        list << QString("c%1 INT").arg(i);
    return list.join(',');
}

/// A subquery of the numbers `n` from 0 to below `count`.
QString numbers(int count)
{
    return QString("(SELECT n FROM (SELECT 1) one LATERAL VIEW posexplode(split(repeat('x,', %1), "
                   "',')) v AS n, x WHERE n < %1)")
        .arg(count);
}

/// Unpacks to one line of 400 MB.
void writeBomb(const std::string& path)
{
    const auto codec = must(arrow::util::Codec::Create(arrow::Compression::GZIP));
    const auto packed = must(arrow::io::CompressedOutputStream::Make(
        codec.get(), must(arrow::io::FileOutputStream::Open(path))));
    must(packed->Write(std::string(4 << 20, 'x')));
    must(packed->Close());
    writeFile(path, QByteArray::fromStdString(readFile(path)).repeated(100).toStdString());
}

} // namespace

/// Each runs the command line with 2 GB of address space.
class LimitsTest : public QObject {
    Q_OBJECT

    static QString run(const TestWarehouse& warehouse, const QString& script, int status,
                       const QString& limits = {})
    {
        writeFile(warehouse.path("../script.hql"), script.toStdString());
        QProcess process;
        process.setWorkingDirectory(warehouse.path("..").c_str());
        startCommand(process, {"sql", "-w", "warehouse", "-f", "script.hql"}, capped(limits));
        return finishCommand(process, status);
    }

private Q_SLOTS:
    void refusesWhatIsPastALimit_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("refusal");
        QTest::newRow("buckets") << "CREATE TABLE t (k INT) CLUSTERED BY (k) INTO 100001 BUCKETS"
                                 << "100,000";
        QTest::newRow("columns") << "CREATE TABLE t (" + columns(10'001) + ")" << "10,000";
        QTest::newRow("partitions")
            << "CREATE TABLE t (k INT) PARTITIONED BY (p INT); INSERT INTO t SELECT n, n FROM " +
                   numbers(20'001) + " a"
            << "20,000";
        QTest::newRow("files") << "CREATE TABLE t (k INT) PARTITIONED BY (p INT) CLUSTERED BY (k) "
                                  "INTO 100000 BUCKETS; INSERT INTO t SELECT n, n FROM " +
                                      numbers(6) + " a"
                               << "500,000";
        QTest::newRow("partition value")
            << "CREATE TABLE t (k INT) PARTITIONED BY (p STRING); INSERT INTO t SELECT 1, "
               "repeat('x', 300)"
            << "255 bytes";
        QTest::newRow("expression") << "SELECT " + QString("(").repeated(1'000'000) << "500";
        QTest::newRow("type") << "CREATE TABLE t (k " + QString("ARRAY<").repeated(1'000'000)
                              << "500";
        QTest::newRow("text value") << "SELECT repeat('x', 2000000000)" << "64";
    }

    void refusesWhatIsPastALimit()
    {
        QFETCH(const QString, script);
        QFETCH(const QString, refusal);
        VERIFY_CONTAINS(run(TestWarehouse(), script, 1), refusal);
    }

    void refusesALineThatUnpacksWithoutEnd()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (s STRING)");
        writeBomb(warehouse.path("t/bomb.gz"));
        for (const char* query : {"SELECT * FROM t", "SELECT count(*) FROM t"}) {
            QString error = run(warehouse, query, 1);
            VERIFY_CONTAINS(error, "bomb.gz");
            VERIFY_CONTAINS(error, "64");
        }
        QProcess process;
        startCommand(process,
                     {"import", warehouse.path("t/bomb.gz").c_str(), "-w", warehouse.path().c_str(),
                      "--table", "u"},
                     capped());
        VERIFY_CONTAINS(finishCommand(process, 1), "500 times its size");
    }

    void refusesAColumnThatUnpacksWithoutEnd_data()
    {
        QTest::addColumn<QString>("refusal");
        QTest::newRow("one-megabyte-60000-times.parquet") << "2 GB";
        QTest::newRow("one-megabyte-60000-times-nested.parquet") << "unpacks to more than 512";
        QTest::newRow("70-kilobytes-65000-times.orc") << "2 GB";
    }

    void refusesAColumnThatUnpacksWithoutEnd()
    {
        QFETCH(const QString, refusal);
        const QString path = testPath("data/formats/").c_str() + QString(QTest::currentDataTag());
        QProcess process;
        startCommand(process, {"sql", "-t", "t=" + path, "-e", "SELECT * FROM t"}, capped());
        QString error = finishCommand(process, 1);
        VERIFY_CONTAINS(error, path);
        VERIFY_CONTAINS(error, refusal);
    }

    void refusesJsonOfOursThatNestsWithoutEnd()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT)");
        const std::string path = warehouse.path("t/_bucketscope.json");
        const std::string deep = std::string(500'000, '[') + std::string(500'000, ']');
        std::string text = readFile(path);
        text.replace(text.find(R"("hive1")"), 7, deep);
        writeFile(path, text);
        VERIFY_CONTAINS(run(warehouse, "SELECT * FROM t", 1), "_bucketscope.json");
    }

    void refusesANumberOfOursPast64Bits()
    {
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT)");
        writeFile(warehouse.path("t/_bucketscope.json"),
                  readFile(testPath("data/fuzz/table-file/generation-past-64-bits")));
        VERIFY_CONTAINS(warehouse.error("SELECT * FROM t"), "is not a whole number");
    }

    void takesTheWidestTable()
    {
        for (const QString& format : QStringList{"TEXTFILE", "PARQUET", "ORC"}) {
            // ORC's writer reserves a megabyte or more for each column.
            const int count = format == "ORC" ? 1000 : trials(1000, 10'000);
            VERIFY_CONTAINS(run(TestWarehouse(),
                                QString("CREATE TABLE t (%1) STORED AS %2; INSERT INTO t (c7) "
                                        "VALUES (42); INSERT INTO t SELECT * FROM t;"
                                        "SELECT sum(c7), count(c8) FROM t")
                                    .arg(columns(count), format),
                                0),
                            "84\t0\n");
        }
    }

    void writesManyFilesWithFewHandles()
    {
        const int partitions = trials(20, 5000);
        const int64_t rows = partitions * 64;
        QString output =
            run(TestWarehouse(),
                QString("CREATE TABLE t (k INT) PARTITIONED BY (p INT) CLUSTERED BY (k) INTO 32 "
                        "BUCKETS STORED AS PARQUET; INSERT INTO t SELECT a.n, b.n FROM %1 a, %2 b;"
                        "SELECT count(*), sum(k), count(DISTINCT INPUT__FILE__NAME) FROM t")
                    .arg(numbers(64), numbers(partitions)),
                0, "-n 256");
        VERIFY_CONTAINS(output, fmt::format("{}\t{}\t{}\n", rows, rows * 63 / 2, rows / 2).c_str());
    }
};

REGISTER_TEST(LimitsTest);
#include "LimitsTest.moc"
