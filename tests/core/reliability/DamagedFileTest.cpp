#include "tests/core/reliability/Trials.h"

#include <arrow/util/compression.h>

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

std::string gzipped(const std::string& text)
{
    const auto codec = must(arrow::util::Codec::Create(arrow::Compression::GZIP));
    const auto* input = reinterpret_cast<const uint8_t*>(text.data());
    std::string packed(codec->MaxCompressedLen(std::ssize(text), input), 0);
    packed.resize(must(codec->Compress(std::ssize(text), input, std::ssize(packed),
                                       reinterpret_cast<uint8_t*>(packed.data()))));
    return packed;
}

/// A table of one file, which is replaced by damaged forms of itself.
class Victim {
public:
    explicit Victim(const std::string& format)
    {
        m_warehouse.rows(fmt::format(
            "SET bucketscope.threads=1; CREATE TABLE t STORED AS {} AS SELECT a * 8 + b AS k, "
            "concat('row ', b) AS s, CAST(a / 3 AS DECIMAL(9,2)) AS d, array(a, NULL) AS l, "
            "CAST(a * 1000 AS TIMESTAMP) AS t FROM (SELECT explode(array(0, 1, 2, 3, 4)) AS a) x "
            "LATERAL VIEW explode(array(0, 1, 2, 3, 4, 5, 6, 7)) y AS b",
            format == "gzip" ? "TEXTFILE" : format));
        m_rows = m_warehouse.rows("SELECT * FROM t");
        m_path = m_warehouse.path("t/000000_0");
        m_bytes = readFile(m_path);
        if (format == "gzip") {
            std::filesystem::remove(std::exchange(m_path, m_path + ".gz"));
            m_bytes = gzipped(m_bytes);
        }
    }

    const std::string& bytes() const { return m_bytes; }

    /// "refused", if the error names the file; "harmless"; "unnoticed"; or else the error.
    QString read(const std::string& damaged)
    {
        writeFile(m_path, damaged);
        std::string output;
        const Status status = m_warehouse.run("SELECT * FROM t", output);
        if (!status.ok())
            return status.message().find(m_path) == std::string::npos ? errorOf(status) : "refused";
        const QString rows = QString::fromStdString(output).removeLast().replace('\t', ',');
        return QString(rows).replace('\n', ';') == m_rows ? "harmless" : "unnoticed";
    }

private:
    TestWarehouse m_warehouse;
    std::string m_path;
    std::string m_bytes;
    QString m_rows;
};

} // namespace

class DamagedFileTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("format");
        for (const char* format : {"parquet", "orc", "gzip"})
            QTest::newRow(format) << format;
    }

    void refusesEveryTruncation()
    {
        QFETCH_GLOBAL(const QString, format);
        Victim victim(format.toStdString());
        QCOMPARE(victim.read(victim.bytes()), "harmless");
        std::mt19937 random = seededRandom();
        // Hive writes files of no bytes for empty buckets, so one byte is the least.
        const auto points = pointsBelow(static_cast<int>(victim.bytes().size()) - 1, 40, random);
        for (const int point : points)
            QCOMPARE(victim.read(victim.bytes().substr(0, point + 1)), "refused");
        qInfo("%zu lengths", points.size());
    }

    void survivesEveryFlippedBit()
    {
        QFETCH_GLOBAL(const QString, format);
        Victim victim(format.toStdString());
        std::mt19937 random = seededRandom();
        // Checksums cover all of gzip's data, and Parquet's pages without their headers.
        QMap<QString, int> outcomes;
        for (const int bit :
             pointsBelow(8 * static_cast<int>(victim.bytes().size()), 150, random)) {
            std::string damaged = victim.bytes();
            damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << bit % 8));
            ++outcomes[victim.read(damaged)];
        }
        qInfo() << outcomes;
        QVERIFY(outcomes.remove("refused"));
        outcomes.remove("harmless");
        if (format != "gzip")
            outcomes.remove("unnoticed");
        QCOMPARE(outcomes.keys(), QStringList());
    }
};

REGISTER_TEST(DamagedFileTest);
#include "DamagedFileTest.moc"
