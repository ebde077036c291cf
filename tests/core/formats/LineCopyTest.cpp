#include "core/base/Text.h"
#include "tests/core/formats/Files.h"
#include "tests/support/TestWarehouse.h"

using namespace bucketscope;
using namespace bucketscope::testing;

/// Copying the lines of one text table to another must give the bytes that parsing and printing do.
class LineCopyTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view columns =
        "t TINYINT, s SMALLINT, k INT, b BIGINT, d DOUBLE, m DECIMAL(5,2), f DECIMAL(2,2), "
        "w DECIMAL(3,0), day DATE, at TIMESTAMP, flag BOOLEAN, name STRING";

    /// Rows of values at the edges of what prints as it is, each with one small change or none.
    static std::string nearlyPlainLines(int rows)
    {
        const std::vector<std::vector<std::string>> values = {
            {"0", "-7", "99", "127", "-128"},
            {"5", "29999", "32767", "-32768"},
            {"1", "42", "1999999999", "2147483647", "-10"},
            {"8999999999999999999", "9223372036854775807", "-12"},
            {"0.0", "-0.0", "1.5", "0.001", "9999999.0", "1234567.12345678", "0.30000000000001"},
            {"0.00", "-0.10", "999.99", "-12.50"},
            {"0.05", "-0.99"},
            {"0", "999", "-45"},
            {"2024-02-29", "2023-02-28", "0001-01-01", "9999-12-31", "1582-10-10", "2020-11-30"},
            {"2024-03-01 23:59:59", "1969-12-31 00:00:00.00001", "2020-10-20 10:20:30.5"},
            {"true", "false"},
            {"", "plain", " padded ", "\\\\N"}};
        constexpr std::string_view noise = "0000112399--..+ eE:T,";
        auto random = files::seeded(3);
        std::string text;
        for (int row = 0; row < rows; ++row) {
            std::vector<std::string> fields;
            fields.reserve(values.size());
            for (const auto& choices : values)
                fields.push_back(choices[random() % choices.size()]);
            std::string& changed = fields[random() % fields.size()];
            const size_t at = random() % (changed.size() + 1);
            if (const auto change = random() % 8; change < 6)
                changed.replace(at, change % 2, change < 4 ? 1 : 0, noise[random() % noise.size()]);
            else if (change == 6)
                changed = "\\N";
            fields.resize(fields.size() - (random() % 50 == 0 ? 2 : 0));
            text += joined(fields, ",") + (row % 7 == 0 ? "\r\n" : "\n");
        }
        return text;
    }

    static void declareSource(TestWarehouse& warehouse, std::string_view declared,
                              std::string_view text)
    {
        writeFile(warehouse.path("../source/rows"), text);
        warehouse.rows(fmt::format("CREATE EXTERNAL TABLE source ({}) ROW FORMAT DELIMITED FIELDS "
                                   "TERMINATED BY ',' LOCATION '{}'",
                                   declared, warehouse.path("../source")));
    }

private Q_SLOTS:
    void givesTheSameBytesAsParsing_data()
    {
        QTest::addColumn<QString>("format");
        QTest::newRow("same delimiter") << "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
        QTest::newRow("other delimiter") << "";
    }

    void givesTheSameBytesAsParsing()
    {
        QFETCH(const QString, format);
        TestWarehouse warehouse;
        declareSource(warehouse, columns, nearlyPlainLines(60'000));
        std::vector<std::vector<std::string>> written;
        for (const std::string_view shortcuts : {"true", "false"}) {
            warehouse.rows(fmt::format("SET bucketscope.shortcuts={0}; CREATE TABLE to_{0} ({1}) "
                                       "CLUSTERED BY (k) INTO 2 BUCKETS {2};"
                                       "INSERT INTO to_{0} SELECT * FROM source",
                                       shortcuts, columns, format.toStdString()));
            written.push_back({readFile(warehouse.path(fmt::format("to_{}/000000_0", shortcuts))),
                               readFile(warehouse.path(fmt::format("to_{}/000001_0", shortcuts))),
                               joined(warehouse.last().notes, " ")});
        }
        VERIFY_CONTAINS(QString::fromStdString(written[0][2]), "NULL");
        QCOMPARE(written[0][2], written[1][2]);
        QVERIFY(written[0] == written[1]);
    }

    void spellsValuesAsHiveDoesAndLeavesOutOtherFields()
    {
        TestWarehouse warehouse;
        declareSource(warehouse, "k INT, d DOUBLE, p STRING, secret STRING",
                      "007,1.50,a,x\n8,2.5,a,y\nnine,1e7,a\n");
        warehouse.rows("CREATE TABLE t (k INT, d DOUBLE) PARTITIONED BY (p STRING);"
                       "INSERT INTO t PARTITION (p) SELECT k, d, p FROM source");
        QCOMPARE(
            QString::fromStdString(readFile(warehouse.path("t/p=a/000000_0"))).replace('\1', '|'),
            "7|1.5\n8|2.5\n\\N|1.0E7\n");
    }

    void refusesAValueThatHoldsTheNewDelimiter()
    {
        TestWarehouse warehouse;
        declareSource(warehouse, "k INT, name STRING", "1,a|b\n");
        VERIFY_CONTAINS(
            warehouse.error("CREATE TABLE t (k INT, name STRING) ROW FORMAT DELIMITED "
                            "FIELDS TERMINATED BY '|'; INSERT INTO t SELECT * FROM source"),
            "holds the delimiter");
    }
};

REGISTER_TEST(LineCopyTest);
#include "LineCopyTest.moc"
