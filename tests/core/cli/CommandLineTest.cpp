#include "tests/support/Testing.h"

#include <nlohmann/json.hpp>

#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <QTemporaryDir>

#include <csignal>

using namespace bucketscope::testing;

namespace {

QString program()
{
    return QFileInfo("/proc/self/exe").canonicalPath() + "/bucketscope-cli";
}

struct Outcome {
    int status = -1;
    QString out;
    QString err;
};

/// Far more output than a pipe holds.
const QString longQuery = "SELECT * FROM sales a, sales b, sales c, sales d";

} // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

    Outcome run(const QStringList& arguments, const QByteArray& input = {},
                const QString& command = program())
    {
        QProcess process;
        process.setWorkingDirectory(m_scratch.path());
        process.start(command, arguments);
        process.write(input);
        process.closeWriteChannel();
        if (!process.waitForFinished() || process.exitStatus() != QProcess::NormalExit)
            return {};
        return {process.exitCode(), process.readAllStandardOutput(),
                process.readAllStandardError()};
    }

    std::string path(const char* name) const { return m_scratch.filePath(name).toStdString(); }

    QTemporaryDir m_scratch;

private Q_SLOTS:
    void writesNothingIntoWhatItOnlyReads()
    {
        writeFile(path("theirs/a.csv"), "n\n1\n2\n");
        for (const QStringList& call :
             {QStringList{"sql", "-t", "t=theirs/a.csv", "-e", "SELECT * FROM t LIMIT 1", "-o",
                          "theirs/a.csv"},
              QStringList{"check", "theirs", "--report", "theirs/report.html"}})
            VERIFY_CONTAINS(run(call).err, "open read-only");
        QCOMPARE(run({"sql", "-t", "t=theirs", "-e", "SELECT n FROM t"}).out, "1\n2\n");
    }

    void initTestCase()
    {
        std::string text = "ID,Region,Note\n";
        for (int id = 0; id < 100; ++id)
            text += fmt::format("{},{},=A{}\n", id, id < 60 ? "east" : "west", id);
        writeFile(path("sales.csv"), text);
        const Outcome done =
            run({"import", "sales.csv", "-w", "w", "--table", "sales", "--partition-by", "region",
                 "--cluster-by", "id", "--buckets", "4", "--sort-by", "id"});
        QCOMPARE(done.err, "Imported 100 rows into default.sales, in 8 files.\n");
        QCOMPARE(done.status, 0);
    }

    void inspectsATable()
    {
        const auto json =
            nlohmann::json::parse(run({"inspect", "w/sales", "--json"}).out.toStdString());
        QCOMPARE(nlohmann::json::array({json["format"], json["partition_columns"],
                                        json["bucket_columns"], json["bucket_count"], json["hash"],
                                        json["rows"]})
                     .dump(),
                 R"(["parquet",["region"],["id"],4,"hive1",100])");
        const auto& file = json["files"][5];
        QVERIFY(file["path"] == "region=west/000001_0" && file["bucket"] == 1 &&
                file["rows"] == 10);
        VERIFY_CONTAINS(run({"inspect", "w/sales"}).out.simplified(), "region=west/000001_0 2 10");
    }

    void advisesOnKeys()
    {
        const Outcome done = run({"advise", "w/sales", "--cluster-by", "ID", "--cluster-by",
                                  "note,id", "--buckets", "3", "--json"});
        const auto best = nlohmann::json::parse(done.out.toStdString())["candidates"][0];
        QCOMPARE(nlohmann::json::array({best["bucket_columns"], best["bucket_count"], best["hash"],
                                        best["rows_per_bucket"]})
                     .dump(),
                 R"([["id"],3,"hive1",[34,33,33]])");
        VERIFY_CONTAINS(run({"advise", "w/sales", "--target-size", "1GB"}).out, "Do not bucket");
        QCOMPARE(run({"advise", "w/sales", "--cluster-by", "nothing"}).status, 1);
        QCOMPARE(run({"advise", "w/sales", "--buckets", "0"}).status, 2);
    }

    void inspectsAForeignFolderByItsDdl()
    {
        writeFile(path("foreign/day=1/000001_0"), "1\n3\n");
        const Outcome done =
            run({"inspect", "foreign", "--ddl", "-"},
                "CREATE TABLE f (a INT) PARTITIONED BY (day INT) CLUSTERED BY (a) INTO 2 BUCKETS");
        VERIFY_CONTAINS(done.out.simplified(), "day=1/000001_0 2 2 4");
    }

    void samplesAnAttachedFolderWithStatistics()
    {
        const Outcome done = run({"sql", "-t", "s=w/sales", "--stats", "-f", "-"},
                                 "SELECT id, NULL FROM s TABLESAMPLE(BUCKET 2 OUT OF 4) WHERE "
                                 "region = 'west' AND id < 66;");
        QCOMPARE(done.out, "61\tNULL\n65\tNULL\n");
        const auto stats = nlohmann::json::parse(done.err.toStdString());
        QVERIFY(stats["files_total"] == 8 && stats["files_read"] == 1 && stats["rows_read"] == 10);
        QVERIFY(stats["bytes_read"] > 0 && stats["seconds"] > 0);
    }

    void printsJsonThatAnyParserReads()
    {
        QCOMPARE(
            run({"sql", "--format", "jsonl", "-e",
                 "SELECT map(1, array('a')) a, CAST('NaN' AS DOUBLE) b, CAST('x' AS BINARY) b"})
                .out,
            R"({"a":{"1":["a"]},"b":"NaN","b_2":"eA=="})"
            "\n");
    }

    void writesAFileWholeOrNotAtAll()
    {
        const QString query = "SELECT id, note FROM sales WHERE id = 7";
        VERIFY_CONTAINS(run({"sql", "-w", "w", "-e", query, "-o", "out.csv"}).err, "1 cell");
        QCOMPARE(readFile(path("out.csv")), "id,note\r\n7,'=A7\r\n");
        const Outcome failed = run({"sql", "-w", "w", "-e", "SELECT 1;\nSELCT 2", "-o", "out.csv"});
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.err, "Line 2, column 1");
        QCOMPARE(readFile(path("out.csv")), "id,note\r\n7,'=A7\r\n");
        QCOMPARE(run({"sql", "-w", "w", "-e", query, "--format", "csv", "--exact"}).out,
                 "\"id\",note\r\n7,\"=A7\"\r\n");
    }

    void writesAndImportsParquet()
    {
        const QString query = "SELECT id, note FROM sales WHERE id = 7;";
        for (const QString& script : {query + query, QString("USE default")}) {
            QCOMPARE(run({"sql", "-w", "w", "-e", script, "-o", "out.parquet"}).status, 1);
            QVERIFY(!QFileInfo::exists(m_scratch.filePath("out.parquet")));
        }
        QCOMPARE(run({"sql", "-w", "w", "-e", query, "-o", "out.parquet"}).err, "1 row\n");
        QVERIFY(readFile(path("out.parquet")).ends_with("PAR1"));
        QCOMPARE(run({"import", "out.parquet", "-w", "w", "--table", "back"}).status, 0);
        QCOMPARE(run({"sql", "-w", "w", "-e", "SELECT * FROM back"}).out, "7\t=A7\n");
    }

    void namesTheFlagForEachChoice()
    {
        writeFile(path("open.csv"), "day,p\n01/02/2025,\"\"\n");
        QStringList call = QString("import open.csv -w w --table open --partition-by p").split(' ');
        VERIFY_CONTAINS(run(call).err, "accept NULL (--empty-partition-as-null).");
        call << "--empty-partition-as-null";
        VERIFY_CONTAINS(run(call).err, "choose the order (--date-order dmy or mdy).");
        VERIFY_CONTAINS(run(call).err, "(--append)");
    }

    void tellsWrongCallsFromErrors()
    {
        for (const char* call :
             {"", "frob", "sql", "sql -e 1 -f x", "sql -e 1 --format xml", "sql -e 1 -t x",
              "inspect", "import sales.csv -w w", "import sales.csv -w w --table t --buckets 4"}) {
            const Outcome done = run(QString(call).split(' ', Qt::SkipEmptyParts));
            QVERIFY2(done.status == 2 && done.out.isEmpty() && !done.err.isEmpty(), call);
        }
        for (const char* call :
             {"sql -f none.hql", "inspect none", "import none.csv -w new --table t",
              "import sales.csv -w new --table t --partition-by none"}) {
            const Outcome done = run(QString(call).split(' '));
            QVERIFY2(done.status == 1 && done.err.contains("none"), call);
        }
        QVERIFY(!QFileInfo::exists(m_scratch.filePath("new")));
        VERIFY_CONTAINS(run({"import", "--help"}).out, "Examples:");
        VERIFY_CONTAINS(run({"--version"}).out, BUCKETSCOPE_VERSION);
    }

    void endsQuietlyWhenThePipeCloses()
    {
        const Outcome done = run(
            {"-o", "pipefail", "-c", R"("$0" sql -w w -e "$1" | head -n 1)", program(), longQuery},
            {}, "bash");
        QCOMPARE(done.status, 0);
        QCOMPARE(done.out.count('\n'), 1);
        QCOMPARE(done.err, "");
    }

    void cancelsOnCtrlC()
    {
        const QDir folder(m_scratch.filePath("cancelled"));
        QVERIFY(folder.mkpath("."));
        const auto files = [&] {
            return QDir(folder.path()).entryList(QDir::Files | QDir::Hidden).size();
        };
        QProcess process;
        process.start(program(), {"sql", "-w", m_scratch.filePath("w"), "-e", longQuery, "-o",
                                  folder.filePath("out")});
        QTRY_COMPARE(files(), 1);
        ::kill(static_cast<pid_t>(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 1);
        VERIFY_CONTAINS(process.readAllStandardError(), "Cancelled");
        QCOMPARE(files(), 0);
    }
};

REGISTER_TEST(CommandLineTest);
#include "CommandLineTest.moc"
