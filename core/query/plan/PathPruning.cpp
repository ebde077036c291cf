#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/formats/ValueText.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/ScanPlanner.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// A condition on `ids` alone that holds wherever `condition` does. Null if there is none.
Result<ExpressionPtr> implied(const ExpressionPtr& condition, const ColumnIds& ids)
{
    if (condition->deterministic && usesOnly(condition, ids))
        return condition;
    if (!condition->isCall("and") && !condition->isCall("or"))
        return nullptr;
    Expressions parts;
    for (const ExpressionPtr& argument : condition->arguments) {
        ARROW_ASSIGN_OR_RAISE(ExpressionPtr part, implied(argument, ids));
        if (part)
            parts.push_back(std::move(part));
        else if (condition->isCall("or"))
            return nullptr;
    }
    return parts.empty() ? ExpressionPtr() : connect(condition->name, std::move(parts));
}

/// The partition columns and INPUT__FILE__NAME, with a row for each file.
Result<Batch> fileValues(const TableSnapshot& table)
{
    std::vector<int32_t> partitions;
    arrow::StringBuilder names;
    for (const DataFile& file : table.files) {
        partitions.push_back(file.partition);
        ARROW_RETURN_NOT_OK(names.Append(uriOfPath(file.location)));
    }
    ARROW_ASSIGN_OR_RAISE(Batch values, partitionValues(table));
    ARROW_ASSIGN_OR_RAISE(values, takeRows(values, toArray(std::move(partitions))));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr nameColumn, names.Finish());
    return sideBySide(values, makeBatch({nameColumn}, nameColumn->length()));
}

} // namespace

Result<Batch> partitionValues(const TableSnapshot& table)
{
    const Schema& columns = table.definition->partitionColumns;
    std::vector<ArrayPtr> arrays;
    Tally uncounted;
    for (size_t i = 0; i < columns.size(); ++i) {
        arrow::StringBuilder texts;
        for (const Partition& partition : table.partitions) {
            const auto& value = partition.values[i];
            ARROW_RETURN_NOT_OK(value ? texts.Append(*value) : texts.AppendNull());
        }
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr text, texts.Finish());
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), parseValues(text, columns[i].type, uncounted));
    }
    return makeBatch(std::move(arrays), std::ssize(table.partitions));
}

Result<Expressions> skipByPath(ScanStep& scan, bool useFileName)
{
    const TableSnapshot& table = *scan.plan.table;
    const Expressions known(scan.tableColumns.begin() + std::ssize(table.definition->columns),
                            scan.tableColumns.end() - (useFileName ? 0 : 1));
    Expressions tests;
    Expressions open;
    for (const ExpressionPtr& condition : scan.conditions) {
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr test, implied(condition, columnsOf(known)));
        const bool addsNothing =
            useFileName && !columnsOf({condition}).contains(known.back()->column);
        if (test && !addsNothing)
            tests.push_back(test);
        if (test != condition || addsNothing)
            open.push_back(condition);
    }
    if (tests.empty())
        return open;

    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr test, connect("and", tests));
    ARROW_ASSIGN_OR_RAISE(const Batch values,
                          useFileName ? fileValues(table) : partitionValues(table));
    Tally uncounted;
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr result,
                          evaluate(*positioned(test, known), values, uncounted));
    const auto& matches = static_cast<const arrow::BooleanArray&>(*result);
    int64_t skipped = 0;
    for (int64_t i = 0; i < std::ssize(table.files); ++i) {
        Verdict& verdict = scan.plan.files[i].verdict;
        if (verdict == Verdict::Read &&
            matches[useFileName ? i : table.files[i].partition] != true) {
            verdict = useFileName ? Verdict::OtherFile : Verdict::OtherPartition;
            ++skipped;
        }
    }
    if (useFileName) {
        scan.plan.reasons.push_back(fmt::format("{} skipped by name.", filesAre(skipped)));
    } else {
        scan.plan.reasons.push_back(fmt::format("{} skipped by partition: {} holds in {} of {}.",
                                                filesAre(skipped), describe(tests, " AND "),
                                                formatCount(matches.true_count()),
                                                counted(matches.length(), "partition")));
    }
    return open;
}

} // namespace bucketscope
