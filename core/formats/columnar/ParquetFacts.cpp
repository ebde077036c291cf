#include "core/base/Text.h"
#include "core/formats/FileFacts.h"
#include "core/formats/columnar/Conform.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/reader.h>
#include <parquet/statistics.h>

#include <set>

namespace bucketscope {
namespace {

using Groups = std::vector<std::unique_ptr<parquet::RowGroupMetaData>>;

Result<ValueRange> rangeIn(const Groups& groups, int leaf, const Type& type)
{
    Tally unused;
    std::vector<ArrayPtr> bounds;
    for (const auto& group : groups) {
        const auto stored = group->ColumnChunk(leaf)->statistics();
        if (stored && stored->HasNullCount() && stored->null_count() == group->num_rows())
            continue;
        if (!stored || !stored->HasMinMax() || stored->descr()->logical_type()->is_UUID())
            return ValueRange();
        ScalarPtr min;
        ScalarPtr max;
        ARROW_RETURN_NOT_OK(parquet::arrow::StatisticsAsScalars(*stored, &min, &max));
        for (const ScalarPtr& bound : {min, max}) {
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr value, arrow::MakeArrayFromScalar(*bound, 1));
            if (!value->Equals(value))
                return ValueRange(); // A bound of NaN says nothing of the numbers.
            ARROW_ASSIGN_OR_RAISE(bounds.emplace_back(), conform(value, type, unused));
        }
    }
    return bounds.empty() ? ValueRange() : rangeOf(bounds, type);
}

std::optional<int64_t> nullsIn(const Groups& groups, int leaf)
{
    int64_t nulls = 0;
    for (const auto& group : groups) {
        const auto stored = group->ColumnChunk(leaf)->statistics();
        if (!stored || !stored->HasNullCount())
            return std::nullopt;
        nulls += stored->null_count();
    }
    return nulls;
}

} // namespace

Result<FileFacts> parquetFacts(const SourceFile& file, std::optional<int> block)
{
    ARROW_ASSIGN_OR_RAISE(const Schema columns, parquetColumns(file));
    ARROW_ASSIGN_OR_RAISE(const auto input, file.storage->openRead(file.path));
    const auto footer = parquet::ReadMetaData(input);
    FileFacts facts{.format = FileFormat::Parquet, .writer = footer->created_by()};
    Groups chosen;
    std::set<std::string> codecs;
    for (int index = 0; index < footer->num_row_groups(); ++index) {
        auto group = footer->RowGroup(index);
        facts.blocks.push_back({.index = index, .rows = group->num_rows()});
        for (int leaf = 0; leaf < group->num_columns(); ++leaf) {
            const auto chunk = group->ColumnChunk(leaf);
            facts.blocks.back().bytes += chunk->total_compressed_size();
            codecs.insert(arrow::util::Codec::GetCodecAsString(chunk->compression()));
        }
        if (block.value_or(index) == index)
            chosen.push_back(std::move(group));
    }
    if (!codecs.empty())
        facts.codec = joined({codecs.begin(), codecs.end()}, ", ");

    const parquet::SchemaDescriptor& schema = *footer->schema();
    for (int index = 0; index < std::ssize(columns); ++index) {
        FileFacts::StoredColumn& stored = facts.columns.emplace_back(columns[index]);
        if (stored.column.type.isNested())
            continue;
        const int leaf = schema.ColumnIndex(*schema.group_node()->field(index));
        stored.range = rangeIn(chosen, leaf, stored.column.type).ValueOr(ValueRange());
        stored.nulls = nullsIn(chosen, leaf);
    }
    return facts;
}

} // namespace bucketscope
