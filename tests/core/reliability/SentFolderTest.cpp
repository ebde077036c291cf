#include "core/warehouse/Trash.h"
#include "tests/core/reliability/Changes.h"
#include "tests/core/reliability/Trials.h"
#include "tests/support/DiskImage.h"

#include <filesystem>

using namespace bucketscope;
using namespace bucketscope::testing;
namespace fs = std::filesystem;

namespace {

/// Names, sizes and times.
QStringList stateOf(const std::string& folder)
{
    QStringList lines;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        const Entry facts = must(Storage().stat(entry.path()));
        lines << fmt::format("{} {} {}", facts.path, facts.bytes, facts.modified).c_str();
    }
    lines.sort();
    return lines;
}

/// Each file and folder of the warehouse, and those that a change would make.
std::vector<std::string> placesIn(const TestWarehouse& warehouse)
{
    std::vector<std::string> places = {"d.db/t/.bucketscope-staging",
                                       "d.db/t/p=c",
                                       "d.db/_external",
                                       ".bucketscope-trash",
                                       "d.db/u",
                                       "e.db",
                                       "away"};
    for (const auto& entry : fs::recursive_directory_iterator(warehouse.path()))
        places.push_back(entry.path().lexically_relative(warehouse.path()));
    std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
    return places;
}

} // namespace

/// Nothing in a folder that someone sent, or in a statement, leads to a change outside it.
class SentFolderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Each place in turn is moved out of the warehouse, and a link to it is left behind.
    void changesNothingThroughALink()
    {
        std::mt19937 random = seededRandom();
        int count = 0;
        for (const Change& change : allChanges()) {
            TestWarehouse warehouse;
            change.prepare(warehouse);
            const std::string outside = warehouse.path("../outside");
            writeFile(outside + "/precious", "kept");
            const DiskImage start(warehouse.path(".."));
            const std::vector<std::string> places = placesIn(warehouse);
            for (const int point : pointsBelow(2 * static_cast<int>(places.size()), 4, random)) {
                start.restore();
                const fs::path place = childPath(warehouse.path(), places[point / 2]);
                const bool dangles = point % 2 == 1;
                const std::string target = outside + "/target";
                if (fs::exists(place))
                    fs::rename(place, target);
                else
                    writeFile(target + "/precious", "7\n");
                if (dangles)
                    fs::remove_all(target);
                fs::create_directories(place.parent_path());
                fs::create_symlink(target, place);
                const QStringList before = stateOf(outside);

                warehouse.reopen();
                std::ignore = change.make(warehouse, {});
                std::ignore = undoLast(warehouse);
                std::ignore = emptyTrash(warehouse.session().warehouse(), {});
                QVERIFY2(stateOf(outside) == before,
                         (change.name + " at " + place.string()).c_str());
                ++count;
            }
        }
        qInfo("%d trials", count);
    }

    void refusesAJournalThatLeavesTheTable_data()
    {
        QTest::addColumn<QString>("steps");
        QTest::newRow("dots") << R"("moves":[],"dropped_folders":["../../outside"])";
        QTest::newRow("from a staged link")
            << R"("moves":[["link/precious","x",true]],"dropped_folders":[])";
        QTest::newRow("a link that is moved into the way")
            << R"("moves":[["link","m",true],["000000_0","m/precious",false]],"dropped_folders":[])";
        QTest::newRow("a link with a slash")
            << R"("moves":[["link","m",true]],"dropped_folders":["m/"])";
    }

    void refusesAJournalThatLeavesTheTable()
    {
        QFETCH(const QString, steps);
        TestWarehouse warehouse;
        warehouse.rows("CREATE TABLE t AS SELECT 1 AS k");
        writeFile(warehouse.path("../outside/precious"), "kept");
        writeFile(warehouse.path("t/.bucketscope-staging/journal.json"),
                  R"({"new_folders":[],"retired_files":[],)" + steps.toStdString() + "}");
        fs::create_symlink(warehouse.path("../outside"),
                           warehouse.path("t/.bucketscope-staging/link"));
        warehouse.reopen();
        VERIFY_CONTAINS(warehouse.error("INSERT INTO t VALUES (1)"), "outside the");
        warehouse.rows("DROP TABLE t PURGE");
        QCOMPARE(warehouse.files("../outside"), "precious 4");
    }

    void keepsNamesAndLocationsInside()
    {
        TestWarehouse warehouse;
        writeFile(warehouse.path("../outside/precious"), "7\n");
        // A marker that someone sent must not make a folder outside ours.
        writeFile(warehouse.path("../outside/.bucketscope-owned"), "");
        const QStringList before = stateOf(warehouse.path("../outside"));
        warehouse.rows("CREATE TABLE t (k INT) PARTITIONED BY (p STRING);"
                       "INSERT INTO t VALUES (1, '../../outside'), (2, '..'), (3, '/')");
        QCOMPARE(warehouse.rows("SELECT p FROM t ORDER BY k"), "../../outside;..;/");
        const std::string outside = warehouse.path("../outside");
        for (const std::string& script :
             {std::string("CREATE TABLE `../outside/x` (k INT)"),
              std::string("CREATE DATABASE `../outside/x`"),
              std::string("ALTER TABLE t RENAME TO `../outside/x`"),
              std::string("CREATE TABLE u (k INT) LOCATION 't/p=x'"),
              "CREATE TABLE u (k INT) LOCATION '" + warehouse.path(".bucketscope-trash/x") + "'",
              "CREATE TABLE u (k INT) LOCATION '" + outside + "'",
              "CREATE TABLE v (k INT) LOCATION '" + outside + "/new'; INSERT INTO v VALUES (1)",
              "CREATE EXTERNAL TABLE x (k INT) LOCATION '" + outside +
                  "'; INSERT INTO x VALUES (1)",
              std::string("ALTER TABLE t ADD PARTITION (p = 'o') LOCATION '../../outside';"
                          "TRUNCATE TABLE t")})
            QVERIFY2(warehouse.error(script) != "no error", script.c_str());
        warehouse.rows("ALTER TABLE t DROP PARTITION (p = 'o'); DROP TABLE v; DROP TABLE x PURGE");
        QCOMPARE(stateOf(outside), before);
        QCOMPARE(std::distance(fs::directory_iterator(warehouse.path("..")), {}), 2);
    }
};

REGISTER_TEST(SentFolderTest);
#include "SentFolderTest.moc"
