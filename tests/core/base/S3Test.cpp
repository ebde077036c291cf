#include "core/analysis/check/TableCheck.h"
#include "core/base/s3/S3File.h"
#include "core/base/s3/S3Storage.h"
#include "core/base/s3/Visit.h"
#include "tests/support/S3Server.h"
#include "tests/support/TestWarehouse.h"

#include <arrow/buffer.h>

#include <QDir>

#include <thread>

using namespace bucketscope;
using namespace bucketscope::testing;

namespace {

/// `wide` has more files than one page of a listing holds.
constexpr auto tables = R"(
    CREATE TABLE numbers AS SELECT pos AS id FROM (SELECT posexplode(split(space(39999), ' '))) t;
    CREATE TABLE wide (id INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 30 BUCKETS;
    INSERT INTO wide SELECT id, id % 35 FROM numbers WHERE id < 2100;
    CREATE TABLE text (id INT, s STRING) CLUSTERED BY (id) INTO 8 BUCKETS;
    INSERT INTO text SELECT id, md5(CAST(id AS STRING)) FROM numbers;
    CREATE TABLE columns (id INT, s STRING) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS PARQUET;
    INSERT INTO columns SELECT id, sha2(CAST(id AS STRING), 512) FROM numbers)";

} // namespace

class S3Test : public QObject {
    Q_OBJECT

    /// The rows of a query over the table `t`, or else its error.
    QString ask(const std::string& path, const std::string& query, const Job& job = {})
    {
        const Visit::Scope visit(job);
        TestWarehouse here(m_storage);
        std::string rows;
        Status status = here.session().attach("t", path);
        if (status.ok())
            status = here.run(query, rows, job);
        m_last = here.last().statistics;
        m_notes = here.last().notes;
        return status.ok() ? QString::fromStdString(rows).trimmed() : errorOf(status);
    }

    void reconnect(const std::function<void(S3Connection&)>& change = [](S3Connection&) {})
    {
        S3Connection connection = m_server->connection();
        change(connection);
        m_storage = std::make_shared<S3Storage>();
        m_storage->connect("", connection);
    }

    std::unique_ptr<S3Server> m_server;
    TestWarehouse m_local;
    std::shared_ptr<S3Storage> m_storage;
    Statistics m_last;
    std::vector<std::string> m_notes;

private Q_SLOTS:
    void initTestCase()
    {
        if (!S3Server::isInstalled())
            QSKIP("minio is not in PATH");
        m_server = std::make_unique<S3Server>();
        m_local.rows(tables);
        for (const std::string name : {"wide", "text", "columns"})
            m_server->upload(m_local.path(name), "ours/" + name);
    }

    void init() { reconnect(); }

    void listsPastOnePage()
    {
        QCOMPARE(ask("s3://lake/ours/wide", "SELECT count(*), sum(id), max(p) FROM t"),
                 "2100\t2203950\t34");
        QCOMPARE(m_last.filesTotal, 1050);
        QCOMPARE(ask("S3A://lake/ours/", "SHOW TABLES IN t"), "columns\ntext\nwide");
        QCOMPARE(ask("s3://lake/ours/wide/p=3", "SELECT count(*) FROM t"), "60");
        QCOMPARE(ask("s3://lake/ours/text", "SELECT INPUT__FILE__NAME FROM t WHERE id = 9"),
                 "s3://lake/ours/text/000001_0");
    }

    void aBucketMayItselfBeATable()
    {
        m_server->upload(m_local.path("text"), "");
        const auto definition = must(openFolder(m_storage, "s3://lake", {})).snapshot->definition;
        QCOMPARE(definition->bucketCount, 8);
        VERIFY_CONTAINS(errorOf(m_storage->stat(childPath(parentPath("s3://lake"), "other"))),
                        "names its bucket");
    }

    void readsWhatOtherEnginesWrote()
    {
        int compared = 0;
        for (const char* parent : {"data/warehouses", "data/delta"}) {
            const QDir folder(QString::fromStdString(testPath(parent)));
            for (const QString& name : folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
                const std::string local = folder.filePath(name).toStdString();
                const QString rows = ask(local, "SELECT * FROM t");
                if (m_last.filesRead == 0 || m_last.filesTotal > 40)
                    continue;
                m_server->upload(local, "theirs/" + name.toStdString());
                QCOMPARE(ask("s3://lake/theirs/" + name.toStdString(), "SELECT * FROM t"), rows);
                ++compared;
            }
        }
        QCOMPARE_GE(compared, 8);
    }

    void aBucketSampleFetchesOnlyItsFilesOnceTheyAreChecked()
    {
        const std::string path = "s3://lake/ours/text";
        const auto sample = "SELECT count(s), min(id) FROM t TABLESAMPLE(BUCKET 3 OUT OF 8)";
        QCOMPARE(ask(path, sample), "5000\t2");
        QCOMPARE(m_last.filesRead, 8);
        VERIFY_CONTAINS(m_notes.at(0).c_str(), "Check the table once");
        must(checkTable(m_storage, must(openFolder(m_storage, path, {})), {}));

        reconnect();
        QCOMPARE(ask(path, sample), "5000\t2");
        const auto sizeOf = [&](const char* file) {
            return std::ssize(readFile(m_local.path(file)));
        };
        QCOMPARE_GE(m_storage->bytesFetched(), sizeOf("text/000002_0"));
        QCOMPARE_LE(m_storage->bytesFetched(),
                    sizeOf("text/000002_0") + 2 * sizeOf("text/_bucketscope.json"));
    }

    void saysWhenASampleIsNotOfTheFilesOwnBuckets()
    {
        const std::string path = testPath("data/warehouses/spark-parquet-bucketed");
        VERIFY_CONTAINS(ask(path, "SELECT * FROM t TABLESAMPLE(BUCKET 1 OUT OF 8)"), "--ddl");
        ask(path, "SELECT count(*) FROM t TABLESAMPLE(BUCKET 1 OUT OF 8 ON customer_id)");
        VERIFY_CONTAINS(m_notes.at(0).c_str(), "uses the hive1 hash");
    }

    void fetchesFootersAndColumnsByRange()
    {
        const int64_t size =
            must(openFolder(m_storage, m_local.path("columns"), {})).snapshot->bytes();
        QCOMPARE(ask("s3://lake/ours/columns", "SELECT sum(id) FROM t"), "799980000");
        QCOMPARE_LT(m_storage->bytesFetched(), size / 5);
    }

    void readsAheadOnlyOfSteadyReads()
    {
        std::string content(100'000, ' ');
        std::ranges::generate(content, [n = 0]() mutable { return static_cast<char>(n++ % 251); });
        int requests = 0;
        int64_t fetched = 0;
        S3File file(std::ssize(content), [&](int64_t offset, int64_t bytes) {
            ++requests;
            fetched += bytes;
            return arrow::Buffer::FromString(content.substr(offset, bytes));
        });
        QCOMPARE(must(file.ReadAt(500, 70))->ToString(), content.substr(500, 70));
        QCOMPARE(must(file.ReadAt(570, 30))->ToString(), content.substr(570, 30));
        QCOMPARE(fetched, 100);
        std::string whole;
        while (whole.size() < content.size())
            whole += must(file.Read(999))->ToString();
        QCOMPARE(whole, content);
        QCOMPARE_LT(requests, 12);
        QCOMPARE(fetched, 100'100);
    }

    void asksBeforeALargeDownload()
    {
        std::vector<std::string> questions;
        Status answer = fail("Declined");
        const auto noteQuestion = [&](const std::string& question, const std::stop_token&) {
            questions.push_back(question);
            return answer;
        };
        m_storage->askBeyond(500'000, noteQuestion);
        const std::string path = "s3://lake/ours/text";
        VERIFY_CONTAINS(ask(path, "SELECT count(DISTINCT s) FROM t"), "Declined");
        QCOMPARE_LT(m_storage->bytesFetched(), 10'000);
        answer = Status::OK();
        QCOMPARE(ask(path, "SELECT count(DISTINCT s) FROM t"), "40000");
        QCOMPARE(questions.size(), 2);
        QCOMPARE(questions[0], "This will download up to 1.5 MB from s3://lake/ours/text.");
        reconnect();
        m_storage->askBeyond(500'000, noteQuestion);
        QCOMPARE(ask(path, "SELECT count(s) FROM (SELECT s FROM t LIMIT 0) head"), "0");
        QCOMPARE(questions.size(), 2);
        // A LIMIT may end it early, so it is asked only when it turns out not to.
        ask(path, "SELECT * FROM t WHERE s LIKE 'z%' LIMIT 1");
        QCOMPARE(questions.size(), 3);
        VERIFY_CONTAINS(questions.at(2).c_str(), "more than 488 kB");
    }

    void isOnlyRead()
    {
        TestWarehouse here(m_storage);
        here.rows("CREATE EXTERNAL TABLE e (id INT, s STRING) LOCATION 's3a://lake/ours/text'");
        QCOMPARE(here.rows("CREATE TABLE copy AS SELECT * FROM e; SELECT count(*) FROM copy"),
                 "40000");
        VERIFY_CONTAINS(here.error("INSERT INTO e SELECT 1, 'a'"), "read-only");
        VERIFY_CONTAINS(here.error("CREATE TABLE m (id INT) LOCATION 's3://lake/m'"), "only reads");
        VERIFY_CONTAINS(errorOf(Warehouse::open(m_storage, "s3://lake/new")), "only reads");
        here.rows("DROP TABLE e");
        QCOMPARE(ask("s3://lake/ours/text", "SELECT count(*) FROM t"), "40000");
    }

    void takesKeysFromAProfile()
    {
        const S3Connection& server = m_server->connection();
        writeFile(m_local.path("../config"),
                  fmt::format("[profile work]\nregion = {}\nendpoint_url = {}\n", server.region,
                              server.endpoint));
        writeFile(m_local.path("../keys"),
                  fmt::format("[work]\naws_access_key_id = {}\naws_secret_access_key = {}\n",
                              server.accessKey, server.secretKey));
        qputenv("AWS_CONFIG_FILE", m_local.path("../config").c_str());
        qputenv("AWS_SHARED_CREDENTIALS_FILE", m_local.path("../keys").c_str());
        m_storage->connect("lake", {server.endpoint, server.region, "work"});
        QCOMPARE(ask("s3://lake/ours/columns", "SELECT count(*) FROM t"), "40000");
        m_storage->connect("lake", {server.endpoint, server.region, "play"});
        VERIFY_CONTAINS(ask("s3://lake/ours/columns", "SELECT 1"), "no profile named play");
    }

    void explainsMistakesAndRepeatsNoSecret()
    {
        VERIFY_CONTAINS(ask("s3://pond/t", "SELECT 1"), "There is no S3 bucket named pond at http");
        VERIFY_CONTAINS(ask("s3://lake/none", "SELECT 1"), "no folder or file at s3://lake/none");
        const QString inPath = ask("s3://tester:hush/hush@lake/ours", "SELECT 1");
        QVERIFY2(inPath.contains("Keys") && !inPath.contains("hush"), qPrintable(inPath));
        reconnect([](S3Connection& connection) { connection.secretKey = "hush-hush"; });
        const QString refused = ask("s3://lake/ours", "SELECT 1");
        QVERIFY2(refused.contains("refused access") && !refused.contains("hush"),
                 qPrintable(refused));
    }

    void aStalledServerIsNamedAndCanBeCancelled()
    {
        reconnect([](S3Connection& connection) { connection.patienceSeconds = 3600; });
        m_server->setStalled(true);
        const auto resume = qScopeGuard([this] { m_server->setStalled(false); });
        std::stop_source stop;
        const std::jthread canceller([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            stop.request_stop();
        });
        QCOMPARE(ask("s3://lake/ours/text", "SELECT 1", {.stop = stop.get_token()}), "Cancelled");
        m_server->setStalled(false);
        reconnect([](S3Connection& connection) { connection.patienceSeconds = 1; });
        QCOMPARE(ask("s3://lake/ours/text", "SELECT 1"), "1");
        m_server->setStalled(true);
        VERIFY_CONTAINS(ask("s3://lake/ours/text", "SELECT 1"), "has stopped answering");
    }

    /// Last, since the server stays away.
    void aServerThatGoesAwayDamagesNoFile()
    {
        const Job job;
        const Visit::Scope visit(job);
        const OpenTable table = must(openFolder(m_storage, "s3://lake/ours/wide", job));
        m_server->kill();
        VERIFY_CONTAINS(errorOf(checkTable(m_storage, table, job)),
                        "Cannot reach http://127.0.0.1");
        // Blanking such a key must not hide what kind of failure it is.
        reconnect(
            [](S3Connection& connection) { connection.accessKey = connection.secretKey = "C"; });
        VERIFY_CONTAINS(ask("s3://lake/ours", "SELECT 1"), "Cannot reach");
    }
};

REGISTER_TEST(S3Test);
#include "S3Test.moc"
