#include "tests/core/reliability/Trials.h"
#include "tests/support/DiskImage.h"

#include <QElapsedTimer>

#include <csignal>
#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

QStringList sqlCall(const TestWarehouse& warehouse, const QString& script)
{
    return {"sql", "-w", QString::fromStdString(warehouse.path()), "-e", script};
}

/// Each prints one line when it is done.
const QStringList writes = {"CREATE DATABASE d",
                            "INSERT OVERWRITE TABLE t SELECT k, v + 1, p FROM t",
                            "CREATE TABLE d.u STORED AS PARQUET AS SELECT * FROM t",
                            "INSERT INTO t SELECT k + 9, v, concat(p, 'x') FROM d.u",
                            "ALTER TABLE t PARTITION (p = 'a') RENAME TO PARTITION (p = 'z')",
                            "ALTER TABLE t DROP PARTITION (p = 'b')",
                            "ALTER TABLE d.u RENAME TO d.w",
                            "TRUNCATE TABLE t",
                            "DROP DATABASE d CASCADE",
                            "DROP TABLE t"};

constexpr std::string_view counters = R"(
    CREATE TABLE t (k INT, v INT) PARTITIONED BY (p STRING) CLUSTERED BY (k) INTO 3 BUCKETS;
    INSERT INTO t VALUES (0, 0, 'a'), (1, 0, 'a'), (2, 0, 'b'))";

} // namespace

/// Real processes, with real locks and syncs.
class ProcessesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aKilledWriterLeavesTheOldOrTheNew()
    {
        TestWarehouse warehouse;
        warehouse.rows(counters);
        const DiskImage start(warehouse.path());
        std::vector<std::pair<QString, QStringList>> states;
        const auto state = [&] {
            QStringList names = namesIn(warehouse);
            names.removeAll(".bucketscope-trash/");
            return std::pair(contentsOf(warehouse), names);
        };
        for (const QString& write : writes) {
            states.push_back(state());
            warehouse.rows(write.toStdString());
        }
        states.push_back(state());

        // How long a statement takes here, so that the moments are spread over one.
        start.restore();
        QProcess rehearsal;
        startCommand(rehearsal, sqlCall(warehouse, writes.join(';')));
        rehearsal.waitForReadyRead();
        QElapsedTimer timer;
        timer.start();
        finishCommand(rehearsal);
        const int64_t microseconds = timer.nsecsElapsed() / 1000 / writes.size() + 1;

        std::mt19937 random = seededRandom();
        int interrupted = 0;
        for (int kills = 0; kills < trials(8, 200);) {
            start.restore();
            QProcess writer;
            startCommand(writer, sqlCall(warehouse, writes.join(';')));
            QByteArray said;
            const auto lines = static_cast<int>(1 + random() % (writes.size() - 1));
            while (said.count('\n') < lines && writer.waitForReadyRead())
                said += writer.readAll();
            std::this_thread::sleep_for(std::chrono::microseconds(random() % microseconds));
            writer.kill();
            writer.waitForFinished();
            kills += writer.exitStatus() == QProcess::CrashExit ? 1 : 0;
            const size_t done = (said + writer.readAll()).count('\n');

            const auto wreck = state();
            warehouse.reopen();
            const bool isAhead = wreck.first != states.at(done).first;
            QCOMPARE(wreck.first, states.at(done + (isAhead ? 1 : 0)).first);
            QCOMPARE(state(), states.at(done + (isAhead ? 1 : 0)));
            interrupted += wreck == state() ? 0 : 1;
            // This would wait for good if the dead writer still held a lock.
            warehouse.rows("DROP TABLE IF EXISTS t; CREATE TABLE t (k INT)");
        }
        qInfo("%d of the kills left work for recovery", interrupted);
    }

    void twoProcessesLoseNoWriteAndShowNoMixture()
    {
        TestWarehouse warehouse;
        warehouse.rows(counters);
        const QString increment = "INSERT OVERWRITE TABLE t SELECT k, v + 1, p FROM t;";
        const QString look = "SELECT count(*), max(v) - min(v) FROM t;";
        const int each = trials(10, 500);
        QProcess other;
        startCommand(other, sqlCall(warehouse, (increment + look).repeated(each)));
        other.waitForReadyRead();
        for (int i = 0; i < each; ++i) {
            QCOMPARE(warehouse.rows((look + increment).toStdString()), "3,0");
            if (i % 4 == 0)
                warehouse.reopen(); // Recovery must leave a live writer alone.
        }
        QCOMPARE(finishCommand(other).count("3\t0\n"), each);
        QCOMPARE(warehouse.rows("SELECT DISTINCT v FROM t"), QString::number(2 * each));
    }

    void everyLongJobStopsSoon_data()
    {
        QTest::addColumn<QString>("call");
        for (const char* call :
             {"sql|-w|w|-e|INSERT INTO sorted SELECT * FROM big",
              "sql|-w|w|-e|INSERT INTO many SELECT id, s, id % 300 FROM big",
              "sql|-w|w|-e|SELECT * FROM big ORDER BY s|-o|out.csv",
              "sql|-w|w|-e|SELECT * FROM big|-o|out.parquet",
              "sql|-w|w|-e|SELECT count(DISTINCT id % 1000000) FROM big",
              "sql|-w|w|-e|SELECT s, count(*) FROM big GROUP BY s|-o|out.csv",
              "sql|-w|w|-e|SELECT count(*) FROM big a JOIN big b ON a.s = b.s",
              "sql|-w|w|-e|SELECT count(*) FROM big a JOIN ten b ON a.s > b.k + a.id",
              "sql|-w|w|-e|SELECT rank() OVER (PARTITION BY id%50 ORDER BY s) FROM big|-o|o.csv",
              "import|big.csv|-w|w|--table|fresh|--cluster-by|id|--buckets|64|--sort-by|s",
              "check|w/big"})
            QTest::newRow(call) << call;
    }

    void everyLongJobStopsSoon()
    {
        if (!isSoak())
            QSKIP("This one watches the clock, so only a soak runs it.");
        QFETCH(const QString, call);
        QProcess process;
        process.setWorkingDirectory(bigFolder());
        const auto startAfresh = [&] {
            qputenv("XDG_CACHE_HOME", (bigFolder() + "/" + uniqueToken().c_str()).toUtf8());
            startCommand(process, {"sql", "-w", "w", "-e", "DROP TABLE IF EXISTS fresh PURGE"});
            finishCommand(process);
            startCommand(process, call.split('|'));
        };
        QElapsedTimer timer;
        startAfresh();
        timer.start();
        finishCommand(process);
        const int64_t whole = timer.elapsed();
        std::mt19937 random = seededRandom();
        int64_t longest = 0;
        for (int trial = 0; trial < 5; ++trial) {
            startAfresh();
            if (process.waitForFinished(static_cast<int>(100 + random() % whole)))
                continue;
            ::kill(static_cast<pid_t>(process.processId()), SIGINT);
            timer.start();
            process.waitForFinished(-1);
            longest = std::max<int64_t>(longest, timer.elapsed());
            QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        }
        qInfo("Of a job of %ld ms, the slowest stop took %ld ms", whole, longest);
        QCOMPARE_LT(longest, 1500);
    }

private:
    /// Ten million rows, as a table in the warehouse `w` and as a file.
    QString bigFolder()
    {
        if (m_big)
            return m_big->path();
        QProcess process;
        process.setWorkingDirectory(m_big.emplace().path());
        startCommand(process, {"sql", "-w", "w", "-o", "big.csv", "-e", R"(
            CREATE TABLE ten AS SELECT explode(array(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)) AS k;
            CREATE TABLE thousand AS SELECT a.k * 100 + b.k * 10 + c.k AS k FROM ten a, ten b, ten c;
            CREATE TABLE big (id INT, s STRING) CLUSTERED BY (id) INTO 8 BUCKETS STORED AS PARQUET;
            INSERT INTO big SELECT id, md5(CAST(id AS STRING)) FROM
                (SELECT a.k * 10000 + b.k * 10 + c.k AS id FROM thousand a, thousand b, ten c) ids;
            CREATE TABLE sorted (id INT, s STRING) CLUSTERED BY (id) SORTED BY (s) INTO 1 BUCKETS
                STORED AS ORC;
            CREATE TABLE many (id INT, s STRING) PARTITIONED BY (p INT)
                CLUSTERED BY (s) INTO 32 BUCKETS;
            SELECT * FROM big)"});
        finishCommand(process);
        return m_big->path();
    }

    std::optional<QTemporaryDir> m_big;
};

REGISTER_TEST(ProcessesTest);
#include "ProcessesTest.moc"
