#include "core/lessons/Scratch.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/lessons/RationedStorage.h"
#include "core/sql/Parser.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace bucketscope::lessons {

namespace {

constexpr std::string_view numbersScript =
    "CREATE TABLE numbers AS SELECT n FROM (SELECT 1) one "
    "LATERAL VIEW posexplode(split(space(9999), ' ')) counted AS n, blank";

bool namesPath(const sql::Statement& statement)
{
    if (const auto* create = std::get_if<sql::CreateTable>(&statement))
        return !create->definition.location.empty();
    if (const auto* add = std::get_if<sql::AddPartitions>(&statement))
        return std::ranges::any_of(add->partitions,
                                   [](const auto& added) { return !added.location.empty(); });
    return std::holds_alternative<sql::Load>(statement) ||
           std::holds_alternative<sql::SetPartitionLocation>(statement);
}

Status checkAllowed(const sql::Statement& statement, bool mayChange)
{
    if (namesPath(statement))
        return fail("LOAD DATA and LOCATION are not allowed in a lesson, which can touch only its "
                    "own tables. Use INSERT");
    if (!mayChange && !std::holds_alternative<sql::Query>(statement) &&
        !std::holds_alternative<sql::Set>(statement))
        return fail("Only SELECT and SET are allowed here");
    return Status::OK();
}

std::string temporaryFolder()
{
    std::error_code ignored; // The folder is then made in the working one.
    return absolutePath(std::filesystem::temp_directory_path(ignored) /
                        ("bucketscope-lesson-" + uniqueToken()));
}

StoragePtr freshStorage(const std::string& folder)
{
    constexpr int64_t maxBytes = int64_t{256} << 20;
    return std::make_shared<RationedStorage>(folder, Scratch::maxFiles, maxBytes);
}

} // namespace

Scratch::Scratch() : m_folder(temporaryFolder()), m_warehouse(freshStorage(m_folder)) {}

Scratch::~Scratch()
{
    std::ignore = m_warehouse.storage()->remove(m_folder);
}

Status Scratch::reset(const Job& job)
{
    const StoragePtr storage = freshStorage(m_folder);
    ARROW_RETURN_NOT_OK(storage->remove(m_folder));
    ARROW_ASSIGN_OR_RAISE(m_warehouse, Warehouse::open(storage, childPath(m_folder, "warehouse")));
    return run(numbersScript, job).status();
}

Result<Results> Scratch::run(std::string_view script, const Job& job)
{
    return execute(script, true, job);
}

Result<StatementResult> Scratch::query(std::string_view script, const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(Results results, execute(script, false, job));
    if (results.empty() || !results.back().rows)
        return fail("A SELECT is needed here");
    return std::move(results.back());
}

Result<Results> Scratch::execute(std::string_view script, bool mayChange, const Job& job) const
{
    Session session(m_warehouse);
    Results results;
    // Not Session::runAt(), whose variables could change a statement after it was judged.
    for (const sql::Span span : sql::splitScript(script)) {
        ARROW_ASSIGN_OR_RAISE(const sql::Statement statement,
                              sql::at(span, sql::parseStatement(script, span)));
        ARROW_RETURN_NOT_OK(sql::at(span, checkAllowed(statement, mayChange)));
        ARROW_ASSIGN_OR_RAISE(results.emplace_back(), sql::at(span, session.run(statement, job)));
    }
    return results;
}

Result<SnapshotPtr> Scratch::table(std::string_view name, const Job& job) const
{
    const std::string table = lowerCase(trimmed(name));
    ARROW_RETURN_NOT_OK(checkObjectName("table", table));
    ARROW_ASSIGN_OR_RAISE(const OpenTable opened, m_warehouse.openTable({"default", table}, job));
    return countRows(m_warehouse.storage(), opened, job);
}

Result<TextRows> textRows(const ResultSet& rows, int64_t limit)
{
    if (rows.rowCount() == 0)
        return TextRows();
    ARROW_ASSIGN_OR_RAISE(const Batch batch, rows.rows(0, limit));
    TextRows texts(batch->num_rows());
    for (int column = 0; column < batch->num_columns(); ++column) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr printed,
                              formatValues(batch->column(column), rows.schema()[column].type));
        const auto& cells = static_cast<const arrow::StringArray&>(*printed);
        for (int64_t row = 0; row < cells.length(); ++row)
            texts[row].emplace_back(cells.IsNull(row) ? "NULL" : cells.GetView(row));
    }
    return texts;
}

} // namespace bucketscope::lessons
