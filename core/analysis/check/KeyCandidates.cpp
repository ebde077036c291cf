#include "core/analysis/check/KeyCandidates.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/formats/FileReader.h"
#include "core/formats/ValueText.h"
#include "core/table/FileName.h"
#include "core/table/StatedColumns.h"

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <random>

namespace bucketscope {
namespace {

constexpr size_t mostFiles = 64;
constexpr int64_t wantedRows = 8192;
constexpr int mostColumns = 300;

/// Spread over the file's first batch, because a sorted file may start with a long run of one key.
Result<Batch> someRows(const StoragePtr& storage, const TableSnapshot& table, size_t file,
                       const std::vector<int>& columns, int64_t count, const Job& job)
{
    constexpr int64_t textBytes = 1 << 20;
    ARROW_ASSIGN_OR_RAISE(const auto reader, table.openFile(storage, file));
    Pieces blocks;
    for (const Block& block : reader->blocks(textBytes))
        blocks.push_back(reader->read(block, columns, job));
    const auto same = [](const Batch& batch) { return batch; };
    ARROW_ASSIGN_OR_RAISE(Batch batch, mapped(chained(std::move(blocks)), same)());
    if (!batch)
        return batch;
    std::vector<int32_t> rows = rowNumbers(std::min(count, batch->num_rows()));
    for (int32_t& row : rows)
        row = static_cast<int32_t>(row * batch->num_rows() / std::ssize(rows));
    return takeRows(batch, toArray(std::move(rows)));
}

int longestFraction(const ArrayPtr& texts)
{
    size_t digits = 0;
    for (const auto text : static_cast<const arrow::StringArray&>(*texts)) {
        if (const size_t point = text ? text->find('.') : std::string::npos;
            point != std::string::npos)
            digits = std::max(digits, text->size() - point - 1);
    }
    return static_cast<int>(std::min<size_t>(digits, 17));
}

/// The types that a string column may have had when it was hashed.
std::vector<Type> possibleTypes(const ArrayPtr& texts, bool typeIsUnknown)
{
    constexpr int longestVarchar = 65535;
    std::vector<Type> types;
    const int scale = longestFraction(texts);
    if (typeIsUnknown && scale == 0)
        types = {{TypeKind::Int}, {TypeKind::BigInt}, {TypeKind::Date}, {TypeKind::Boolean}};
    if (typeIsUnknown && scale > 0)
        types = {Type::decimal(18, scale), {TypeKind::Double}, {TypeKind::Float}};
    if (typeIsUnknown)
        types.push_back({TypeKind::Timestamp});
    types.insert(types.end(), {{TypeKind::String}, {TypeKind::Varchar, longestVarchar}});
    if (typeIsUnknown && scale == 0)
        types.insert(types.end(), {{TypeKind::SmallInt}, {TypeKind::TinyInt}});
    return types;
}

Status addCandidates(RowSample& sample, const Column& column, const ArrayPtr& values,
                     const TableSnapshot& table)
{
    // Parquet and ORC files often call a VARCHAR a string.
    if (!column.type.is(TypeKind::String) || table.origin != TableSnapshot::Origin::Files) {
        sample.candidates.push_back({{column.name, column.type}, values});
        return Status::OK();
    }
    const FileFormat format = table.definition->format;
    int rank = 0;
    for (const Type& type : possibleTypes(values, !isColumnar(format))) {
        Tally tally;
        ARROW_ASSIGN_OR_RAISE(ArrayPtr typed, parseValues(values, type, tally));
        if (tally.nullified == 0 && (type.isText() || typed->null_count() < typed->length()))
            sample.candidates.push_back({{column.name, type}, std::move(typed), rank++});
    }
    return Status::OK();
}

} // namespace

Result<RowSample> sampleRows(const StoragePtr& storage, const TableSnapshot& table, const Job& job)
{
    std::vector<size_t> named;
    for (size_t i = 0; i < table.files.size(); ++i) {
        const DataFile& file = table.files[i];
        if (claimedBucket(baseName(file.path)) && file.rows != 0 && file.bytes > 0 &&
            file.problem.empty())
            named.push_back(i);
    }
    std::vector<size_t> chosen;
    std::mt19937 fixed(named.size());
    std::ranges::sample(named, std::back_inserter(chosen), mostFiles, fixed);
    const Schema& schema = table.definition->columns;
    std::vector<int> columns;
    for (int i = 0; i < std::ssize(schema) && std::ssize(columns) < mostColumns; ++i) {
        if (!schema[i].type.isNested())
            columns.push_back(i);
    }

    std::vector<Batch> batches(chosen.size());
    job.progress->begin("Looking for the bucket key", std::ssize(chosen));
    ARROW_RETURN_NOT_OK(parallelFor(chosen.size(), job, [&](size_t i) {
        batches[i] =
            someRows(storage, table, chosen[i], columns, wantedRows / std::ssize(chosen), job)
                .ValueOr(nullptr);
        job.progress->advance(1);
        return job.check();
    }));
    std::vector<int32_t> claims;
    for (size_t i = 0; i < chosen.size(); ++i) {
        const int claimed = *claimedBucket(baseName(table.files[chosen[i]].path));
        claims.insert(claims.end(), batches[i] ? batches[i]->num_rows() : 0, claimed);
    }
    std::erase(batches, nullptr);
    RowSample sample;
    if (batches.empty())
        return sample;
    sample.claims = toArray(std::move(claims));
    ARROW_ASSIGN_OR_RAISE(const Batch rows, concatenate(batches));
    for (int i = 0; i < std::ssize(columns); ++i)
        ARROW_RETURN_NOT_OK(addCandidates(sample, schema[columns[i]], rows->column(i), table));
    return sample;
}

} // namespace bucketscope
