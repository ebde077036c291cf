#include "tests/support/FuzzTargets.h"

#include "core/base/Text.h"
#include "core/delta/DeltaLog.h"
#include "core/delta/StatisticsReader.h"
#include "core/formats/Detect.h"
#include "core/formats/FileReader.h"
#include "core/lessons/Course.h"
#include "core/query/Session.h"
#include "core/sql/Parser.h"
#include "core/sql/Printer.h"
#include "core/table/FileName.h"
#include "core/transfer/Import.h"
#include "core/warehouse/Acid.h"
#include "core/warehouse/Folders.h"
#include "core/warehouse/StoredTable.h"
#include "core/warehouse/delta/DeltaTable.h"
#include "tests/support/FaultyStorage.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>

#include <filesystem>
#include <numeric>

namespace bucketscope::testing {
namespace {

namespace fs = std::filesystem;

/// Every path is a file with the same bytes.
class OneFile : public Storage {
public:
    explicit OneFile(std::string_view bytes)
        : m_bytes(arrow::Buffer::FromString(std::string(bytes)))
    {
    }
    Result<Entry> stat(const std::string& path) override
    {
        return Entry{path, Entry::Kind::File, m_bytes->size()};
    }
    Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string&) override
    {
        return std::make_shared<arrow::io::BufferReader>(m_bytes);
    }

private:
    std::shared_ptr<arrow::Buffer> m_bytes;
};

/// A small warehouse in a temporary folder. Its storage lets no change out, whatever the engine
/// asks for, and remembers that it was asked.
class Sandbox {
public:
    Sandbox()
    {
        m_storage->watch([this](Call call, const std::string& path) {
            const std::string real =
                call == Call::OpenWrite || call == Call::MakeFolder || path.ends_with('/')
                    ? absolutePath(path)
                    : childPath(absolutePath(parentPath(path)), baseName(path));
            if (!isChange(call) || call == Call::Sync || real == root() ||
                (folders::isInside(real, root()) && !real.ends_with("/..")))
                return Status::OK();
            // What is remembered of a table's files belongs outside, and can be done without.
            m_escaped = m_escaped || path.find("/bucketscope/folders") == std::string::npos;
            return fail("Fenced off");
        });
        fs::create_directories(m_folder + "/outside");
        const Status filled = Session(open()).runScript(
            "CREATE TABLE t (k INT, s STRING, d DECIMAL(9,2), a ARRAY<INT>) PARTITIONED "
            "BY (p STRING) CLUSTERED BY (k) INTO 2 BUCKETS;"
            "INSERT INTO t SELECT 1, 'x', 1.5, array(1), 'a'",
            {.threads = 1});
        if (!filled.ok())
            filled.Abort();
    }
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox() { fs::remove_all(m_folder); }

    std::string root() const { return m_folder + "/warehouse"; }
    Warehouse open() const { return Warehouse::open(m_storage, root()).ValueOrDie(); }
    Status verdict()
    {
        return m_escaped.exchange(false) ? fail("A change led outside the warehouse")
                                         : Status::OK();
    }

private:
    std::string m_folder = absolutePath(fs::temp_directory_path() / ("fuzz-" + uniqueToken()));
    std::shared_ptr<FaultyStorage> m_storage = std::make_shared<FaultyStorage>();
    std::atomic<bool> m_escaped = false;
};

/// What is printed must parse, and print the same again.
Status checkPrintsBack(const sql::Statement& statement)
{
    const std::string printed = sql::print(statement);
    if (sql::splitScript(printed).size() != 1)
        return fail("{} is not one statement", printed);
    const auto parsed = sql::parseStatement(printed, {0, printed.size()});
    if (!parsed.ok())
        return about(printed, parsed.status());
    const std::string again = sql::print(*parsed);
    return again == printed ? Status::OK() : fail("{}\ncame back as\n{}", printed, again);
}

Status hiveQl(std::string_view script)
{
    static const Sandbox sandbox;
    static const Session session(sandbox.open());
    for (const sql::Span span : sql::splitScript(script)) {
        const auto statement = sql::parseStatement(script, span);
        if (!statement.ok()) {
            std::ignore = sql::describeError(statement.status(), script);
            continue;
        }
        ARROW_RETURN_NOT_OK(checkPrintsBack(*statement));
        if (const auto* query = std::get_if<sql::Query>(&*statement))
            std::ignore = session.plan(*query, {.threads = 1});
    }
    return Status::OK();
}

std::vector<std::shared_ptr<const TableDefinition>> textTables()
{
    constexpr std::string_view flat = "(i INT, s STRING, d DOUBLE, m DECIMAL(12,3), b BOOLEAN, "
                                      "y DATE, t TIMESTAMP, c CHAR(3), w DECIMAL(38,9), l BIGINT)";
    constexpr std::string_view nested = "(a ARRAY<TINYINT>, m MAP<STRING,ARRAY<FLOAT>>, r "
                                        "STRUCT<x:BINARY,y:MAP<DATE,VARCHAR(2)>>, s STRING)";
    constexpr std::string_view commas = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','";
    std::vector<std::shared_ptr<const TableDefinition>> tables;
    for (const std::string& rest :
         {fmt::format("{} {}", flat, commas), std::string(nested),
          fmt::format(R"({} {} ESCAPED BY '\\')", nested, commas),
          fmt::format("{} {} TBLPROPERTIES ('skip.header.line.count'='1', 'skip.footer.line.count'"
                      "='2', 'serialization.last.column.takes.rest'='true')",
                      flat, commas),
          fmt::format("{} USING csv OPTIONS (header 'true')", flat),
          fmt::format("{} ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'", flat)}) {
        const std::string ddl = "CREATE TABLE t " + rest;
        const sql::Statement create = sql::parseStatement(ddl, {0, ddl.size()}).ValueOrDie();
        tables.push_back(std::make_shared<TableDefinition>(
            asRead(std::get<sql::CreateTable>(create).definition)));
    }
    return tables;
}

/// The first byte picks the table and the size of a block. Reading in blocks must give sound
/// batches, and as many rows as counting does.
Status hiveText(std::string_view bytes)
{
    static const auto tables = textTables();
    if (bytes.empty())
        return Status::OK();
    const auto choice = static_cast<unsigned char>(bytes[0]);
    const auto& table = tables[choice % tables.size()];
    bytes.remove_prefix(1);
    const auto storage = std::make_shared<OneFile>(bytes);
    std::ignore = detectTable(storage, "/f", std::ssize(bytes));
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          FileReader::open(storage, "/f", std::ssize(bytes), table));
    std::vector<int> columns;
    for (int i = choice / 128; i < std::ssize(table->columns); i += 1 + choice / 128)
        columns.push_back(i);
    int64_t rows = 0;
    Status soundness;
    const Job job{.threads = 1};
    for (const Block& block : reader->blocks(std::ssize(bytes) / (choice % 5 + 1) + 1)) {
        const Status read = forEachBatch(reader->read(block, columns, job), [&](const Batch& b) {
            rows += b->num_rows();
            soundness &= b->Validate();
            return Status::OK();
        });
        if (!read.ok())
            return soundness;
    }
    ARROW_RETURN_NOT_OK(soundness);
    ARROW_ASSIGN_OR_RAISE(const int64_t count, reader->countRows(job));
    return count == rows ? Status::OK() : fail("{} rows were read, and {} counted", rows, count);
}

/// Most of the work is Arrow's, but flat columns are decoded by us.
Status parquet(std::string_view bytes)
{
    const auto storage = std::make_shared<OneFile>(bytes);
    const auto table = detectTable(storage, "/f.parquet", std::ssize(bytes));
    if (!table.ok())
        return Status::OK();
    const auto reader = FileReader::open(storage, "/f.parquet", std::ssize(bytes),
                                         std::make_shared<TableDefinition>(*table));
    if (!reader.ok())
        return Status::OK();
    std::vector<int> columns(table->columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    Status soundness;
    for (const Block& block : (*reader)->blocks(INT32_MAX)) {
        const BatchStream rows =
            limited((*reader)->read(block, columns, {.threads = 1}), batchRows);
        std::ignore =
            forEachBatch(rows, [&](const Batch& b) { return soundness &= b->Validate(); });
    }
    return soundness;
}

Status importSniffing(std::string_view bytes)
{
    const auto preview = previewImport(std::make_shared<OneFile>(bytes), "/f.csv", {});
    if (!preview.ok())
        return Status::OK();
    for (const auto& row : preview->rows) {
        if (row.size() != preview->columns.size())
            return fail("A row of the preview does not fit its columns");
    }
    TableDefinition table;
    for (const ImportColumn& column : preview->columns)
        table.columns.push_back({column.name, column.type});
    return table.validate();
}

/// Any value must make one folder's name, and come back from it.
Status names(std::string_view text)
{
    std::ignore = claimedBucket(text);
    std::ignore = namedBy(text);
    std::ignore = AcidFolder::parse(text);
    std::ignore = parsePartitionFolder(text);
    std::ignore = copyName(text, 1);
    ARROW_RETURN_NOT_OK(checkObjectName("table", suggestTableName(text)));
    if (text.empty() || text == defaultPartitionName)
        return Status::OK();
    const std::string folder = partitionPath({{"p"}}, {std::string(text)});
    const auto parsed = parsePartitionFolder(folder);
    if (folder.find_first_of(std::string_view("/\0", 2)) != std::string::npos || !parsed ||
        parsed->value != text)
        return fail("The folder {} does not stand for its value", folder);
    const sql::PartitionSpec spec = {{"p", sql::Expr::string(std::string(text))}};
    return checkPrintsBack(sql::Truncate{{{"d", "t"}}, spec});
}

Status tableFile(std::string_view bytes)
{
    OneFile storage(bytes);
    Result<TableFile> file = readTableFile(storage, "/t/f");
    if (!file.ok())
        return file.status().message().starts_with("/t/f") ? Status::OK() : file.status();
    std::ignore = stateOf(*file);
    std::ignore = checkFormatSettings(file->definition);
    std::ignore =
        sql::print(sql::CreateTable{.table = {{"d", "t"}}, .definition = file->definition});
    std::ignore = StoredTable{.file = std::move(*file)}.outline({"d", "t"});
    return Status::OK();
}

/// As the journal and the trash label of a folder that someone sent, with links in it.
Status journal(std::string_view bytes)
{
    static Sandbox sandbox;
    static const DiskImage start(sandbox.root());
    const fs::path root = sandbox.root();
    start.restore();
    const std::string entry = childPath(root / folders::trash, "9000000000000000000-a");
    const std::string staging = root / "t" / folders::staging;
    for (const std::string& path : {staging + "/journal.json", entry + "/dropping.json"}) {
        fs::create_directories(parentPath(path));
        ARROW_RETURN_NOT_OK(FaultyStorage().writeText(path, bytes));
    }
    fs::create_directory(entry + "/table-t");
    for (const std::string& link : {staging + "/l", (root / "t/l").string(), (root / "l").string()})
        fs::create_directory_symlink(root.parent_path() / "outside", link);
    std::ignore = sandbox.open().openTable({"default", "t"}, {.threads = 1});
    return sandbox.verdict();
}

/// As the first version of a table. No data file is opened.
Status deltaLog(std::string_view text)
{
    const Result<DeltaCommit> commit = parseDeltaCommit(text);
    if (!commit.ok() || !commit->metadata)
        return Status::OK();
    if (const auto printed = printDeltaCommit(*commit); printed.ok())
        ARROW_RETURN_NOT_OK(parseDeltaCommit(*printed));
    std::ignore = commit->operation.time ? commit->operation.timeText() : "";
    DeltaState state{0, commit->protocol.value_or(DeltaProtocol()), *commit->metadata};
    if (!readDeltaSchema(state.protocol, state.metadata).Value(&state.schema).ok())
        return Status::OK();
    for (const DeltaFile& file : commit->added) {
        std::ignore = readLoggedStatistics(file, state.schema.stored->columns);
        state.files[file.path()] = file;
    }
    std::ignore = snapshotOfState({{"d", "t"}, std::make_shared<TableDefinition>(), "/t"}, state);
    return Status::OK();
}

Status lesson(std::string_view text)
{
    const auto file = lessons::CourseFile::of("f.lesson", text);
    return file.lesson || file.problem.starts_with(file.name)
               ? Status::OK()
               : fail("The refusal does not name the file: {}", file.problem);
}

} // namespace

const std::map<std::string, FuzzTarget>& fuzzTargets()
{
    static const std::map<std::string, FuzzTarget> targets = {
        {"hiveql", hiveQl},      {"hive-text", hiveText},   {"import", importSniffing},
        {"names", names},        {"table-file", tableFile}, {"journal", journal},
        {"delta-log", deltaLog}, {"lesson", lesson},        {"parquet", parquet}};
    return targets;
}

} // namespace bucketscope::testing

/// libFuzzer's way in. `./run fuzz` names the target in the environment.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size)
{
    static const auto target = bucketscope::testing::fuzzTargets().at(std::getenv("FUZZ_TARGET"));
    if (const arrow::Status broken = target({bytes, size}); !broken.ok())
        broken.Abort();
    return 0;
}
