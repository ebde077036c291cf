#include "core/analysis/check/KeyCensus.h"

#include "core/base/Columns.h"
#include "core/base/Parallel.h"
#include "core/hash/BucketHash.h"
#include "core/query/TableQuery.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

constexpr size_t topKeys = 8;

/// Takes in rows of distinct keys, each followed by its count.
Status addGroups(KeyCensus& census, const Batch& groups, const BucketLayout& layout)
{
    const Batch keys = columnsOf(groups, 0, groups->num_columns() - 1);
    const int64_t* counts = groups->column_data().back()->GetValues<int64_t>(1);
    ARROW_ASSIGN_OR_RAISE(const auto buckets, bucketIds(layout.hash, layout.count, keys->columns(),
                                                        columnTypes(layout.key)));
    for (int64_t row = 0; row < groups->num_rows(); ++row) {
        const int64_t rows = counts[row];
        const bool isNull =
            std::ranges::all_of(keys->columns(), [&](const ArrayPtr& c) { return c->IsNull(row); });
        KeyCensus::Bucket& bucket = census.buckets[buckets[row]];
        bucket.rows += rows;
        ++bucket.keys;
        census.rows += rows;
        ++census.keys;
        census.squares += static_cast<double>(rows) * static_cast<double>(rows);
        if (isNull) {
            census.nullRows = rows;
            census.nullBucket = buckets[row];
        }
        if (bucket.top.size() == topKeys && rows <= bucket.top.back().rows)
            continue;
        ARROW_ASSIGN_OR_RAISE(auto text, keyTexts(keys->Slice(row, 1), layout.key));
        bucket.top.insert(
            std::ranges::upper_bound(bucket.top, rows, std::greater(), &KeyCensus::TopKey::rows),
            {std::move(text[0]), rows, isNull});
        bucket.top.resize(std::min(bucket.top.size(), topKeys));
    }
    return Status::OK();
}

} // namespace

Result<KeyCensus> takeCensus(const StoragePtr& storage, const TableSnapshot& table, const Job& job)
{
    const BucketLayout layout = *BucketLayout::declaredBy(*table.definition);
    auto readable = std::make_shared<TableSnapshot>(table);
    std::erase_if(readable->files, [](const DataFile& file) { return !file.problem.empty(); });
    sql::Select select{.from = sql::Source{{"", "t"}}};
    for (const Column& column : layout.key) {
        select.groupBy.push_back(sql::Expr::name(column.name));
        select.items.push_back({select.groupBy.back()});
    }
    select.items.push_back({sql::Expr::call("count", {})});

    job.progress->begin("Counting keys", readable->bytes());
    KeyCensus census;
    census.buckets.resize(layout.count);
    ARROW_ASSIGN_OR_RAISE(Pieces groups,
                          queryTable(storage, {readable}, {.body = std::move(select)}, job));
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(groups), job), [&](const Batch& batch) {
        return addGroups(census, batch, layout);
    }));
    return census;
}

} // namespace bucketscope
