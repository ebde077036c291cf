#include "core/analysis/check/TableCheck.h"
#include "tests/core/reliability/Trials.h"

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;
namespace fs = std::filesystem;

namespace {

void swapFiles(const std::string& a, const std::string& b)
{
    fs::rename(a, a + "-aside");
    fs::rename(b, a);
    fs::rename(a + "-aside", b);
}

} // namespace

/// Another program changes a table's files while a session is open.
class OutsideChangeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void answersFromTheFilesAsTheyAre_data()
    {
        QTest::addColumn<QString>("rows");
        QTest::newRow("append") << "0;1;2;3;5";
        QTest::newRow("edit") << "0;1;3;5";
        QTest::newRow("add") << "0;1;2;3;5";
        QTest::newRow("delete") << "1;3";
        QTest::newRow("swap") << "0;1;2;3";
        QTest::newRow("copy over") << "1;1;3;3";
    }

    void answersFromTheFilesAsTheyAre()
    {
        QFETCH(const QString, rows);
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t (k INT) CLUSTERED BY (k) SORTED BY (k) INTO 2 BUCKETS;"
                       "INSERT INTO t VALUES (0), (1), (2), (3); CREATE TABLE u LIKE t;"
                       "INSERT INTO u VALUES (0), (1), (2), (3), (5); SELECT k FROM t WHERE k = 1");
        QCOMPARE(warehouse.last().statistics.filesRead, 1);
        const std::string even = warehouse.path("t/000000_0");
        const std::string odd = warehouse.path("t/000001_0");
        const std::map<std::string, std::function<void()>> changes = {
            {"append", [&] { writeFile(even, "0\n2\n5\n"); }},
            {"edit", [&] { writeFile(even, "5\n0\n"); }},
            {"add", [&] { writeFile(even + "_copy_1", "5\n"); }},
            {"delete", [&] { fs::remove(even); }},
            {"swap", [&] { swapFiles(even, odd); }},
            {"copy over", [&] {
                 fs::copy(odd, even, fs::copy_options::overwrite_existing);
                 fs::last_write_time(even, fs::last_write_time(odd));
             }}};
        changes.at(QTest::currentDataTag())();

        const QStringList expected = rows.split(';');
        QCOMPARE(warehouse.rows("SELECT k FROM t ORDER BY k"), rows);
        QCOMPARE(warehouse.rows("SELECT t.k FROM t JOIN u ON t.k = u.k ORDER BY t.k"), rows);
        QCOMPARE(warehouse.rows("SELECT count(*) FROM t").toInt(), expected.size());
        for (int k = 0; k <= 5; ++k) {
            QCOMPARE(warehouse.rows(fmt::format("SELECT count(*) FROM t WHERE k = {}", k)).toInt(),
                     expected.count(QString::number(k)));
        }
    }

    /// As in a folder from an archive, the files have one size and one time.
    void forgetsACheckOfFilesThatLookTheSame()
    {
        TestWarehouse warehouse;
        const std::string even = warehouse.path("../theirs/000000_0");
        const std::string odd = warehouse.path("../theirs/000001_0");
        writeFile(even, "0\n2\n");
        writeFile(odd, "1\n3\n");
        const auto time = fs::last_write_time(even);
        fs::last_write_time(odd, time);
        warehouse.rows(
            "CREATE EXTERNAL TABLE t (k INT) CLUSTERED BY (k) INTO 2 BUCKETS LOCATION '" +
            parentPath(even) + "'");
        Session& session = warehouse.session();
        must(checkTable(session.warehouse().storage(), must(session.openTable({"", "t"}, {})), {}));
        QCOMPARE(warehouse.rows("SELECT k FROM t WHERE k = 1"), "1");
        QCOMPARE(warehouse.last().statistics.filesRead, 1);

        // The system's clock for files moves in steps.
        const int64_t checked = must(Storage().stat(odd)).changed;
        while (must(Storage().stat(even)).changed <= checked) {
            writeFile(even, "555\n");
            fs::last_write_time(even, time);
        }
        QCOMPARE(warehouse.rows("SELECT count(*) FROM t"), "3");
        QCOMPARE(warehouse.rows("SELECT k FROM t WHERE k = 555"), "555");
    }
};

REGISTER_TEST(OutsideChangeTest);
#include "OutsideChangeTest.moc"
