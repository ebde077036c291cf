#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/base/s3/S3Path.h"
#include "core/hash/BucketHash.h"
#include "core/query/expression/Cast.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/ScanPlanner.h"

#include <arrow/array/builder_base.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

/// "bucket 3", "buckets 3 and 11", "40 buckets". People count them from 1.
std::string nameBuckets(const std::set<int>& buckets)
{
    constexpr size_t mostListed = 8;
    if (buckets.empty() || buckets.size() > mostListed)
        return counted(std::ssize(buckets), "bucket");
    std::vector<std::string> numbers;
    numbers.reserve(buckets.size());
    for (const int bucket : buckets)
        numbers.push_back(std::to_string(bucket + 1));
    if (numbers.size() == 1)
        return "bucket " + numbers[0];
    const std::string last = numbers.back();
    numbers.pop_back();
    return fmt::format("buckets {} and {}", joined(numbers, ", "), last);
}

/// Skips the other buckets' files. True when no file of unknown content is left to be read.
bool keepBuckets(ScanPlan& plan, const std::set<int>& buckets, const std::string& because)
{
    int64_t skipped = 0;
    int64_t unverified = 0;
    for (size_t i = 0; i < plan.files.size(); ++i) {
        const DataFile& file = plan.table->files[i];
        if (plan.files[i].verdict != Verdict::Read)
            continue;
        if (!file.verified) {
            ++unverified;
        } else if (!buckets.contains(*file.bucket)) {
            plan.files[i].verdict = Verdict::OtherBucket;
            ++skipped;
        }
    }
    if (unverified > 0 && isS3Path(plan.table->folder))
        plan.advice = "Check the table once, and from then on only the buckets that can match are "
                      "downloaded.";
    if (skipped > 0 || unverified == 0) {
        plan.reasons.push_back(fmt::format("{} skipped by bucket: {}, so only {} can match.",
                                           filesAre(skipped), because, nameBuckets(buckets)));
    }
    if (unverified > 0) {
        plan.reasons.push_back(fmt::format("{} read whatever the bucket: Bucketscope has neither "
                                           "written nor checked them as they are, and a "
                                           "file's name does not prove which rows it holds.",
                                           filesAre(unverified)));
    }
    return unverified == 0;
}

/// The constants, one of which `column` must equal for the condition to hold.
std::optional<Expressions> possibleValues(const ExpressionPtr& condition,
                                          const ExpressionPtr& column)
{
    const Expressions& arguments = condition->arguments;
    if (condition->isCall("and") || condition->isCall("or")) {
        Expressions all;
        for (const ExpressionPtr& argument : arguments) {
            auto values = possibleValues(argument, column);
            if (values.has_value() == condition->isCall("and"))
                return values;
            if (values)
                all.insert(all.end(), values->begin(), values->end());
        }
        return condition->isCall("or") ? std::optional(all) : std::nullopt;
    }
    const auto isKey = [&](const ExpressionPtr& value) {
        const bool unpads = value->isCall("cast") && value->type.is(TypeKind::String) &&
                            value->arguments[0]->type.is(TypeKind::Char);
        return sameExpression(unpads ? value->arguments[0] : withoutWidening(value), column);
    };
    if (condition->isCall("isnull") && isKey(arguments[0]))
        return Expressions{*makeLiteral({}, "")};
    const bool isEquality = condition->isCall("=") || condition->isCall("<=>");
    if (isEquality && isKey(arguments[1]) && arguments[0]->isConstant())
        return Expressions{arguments[0]};
    if ((isEquality || condition->isCall("in")) && isKey(arguments[0]) &&
        std::all_of(arguments.begin() + 1, arguments.end(), std::mem_fn(&Expression::isConstant)))
        return Expressions(arguments.begin() + 1, arguments.end());
    return std::nullopt;
}

/// A constant that the column's type cannot hold matches no row, so its bucket does not matter.
Result<ArrayPtr> toColumn(const Expressions& constants, const Type& type)
{
    ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(type.toArrow()));
    for (const ExpressionPtr& constant : constants) {
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value, makeCast(constant, type));
        ARROW_RETURN_NOT_OK(builder->AppendScalar(*value->value));
    }
    return builder->Finish();
}

/// Every row of `keys` with every one of `values`.
Result<Batch> combinations(const Batch& keys, const ArrayPtr& values)
{
    std::vector<int32_t> keyRows;
    std::vector<int32_t> valueRows;
    for (int32_t key = 0; key < keys->num_rows(); ++key) {
        for (int32_t value = 0; value < values->length(); ++value) {
            keyRows.push_back(key);
            valueRows.push_back(value);
        }
    }
    ARROW_ASSIGN_OR_RAISE(const Batch left, takeRows(keys, toArray(std::move(keyRows))));
    ARROW_ASSIGN_OR_RAISE(const Batch right, takeRows(makeBatch({values}, values->length()),
                                                      toArray(std::move(valueRows))));
    return sideBySide(left, right);
}

} // namespace

bool skipByBucketSample(ScanStep& scan)
{
    const TableDefinition& table = *scan.plan.table->definition;
    const auto count = int64_t{table.bucketCount};
    const int64_t outOf = scan.sample->outOf;
    const auto readsAll = [&](const std::string& because) {
        scan.plan.reasons.push_back(because + ", so any file may hold rows of the sample.");
        return false;
    };
    if (scan.plan.table->origin == TableSnapshot::Origin::Files &&
        std::ranges::any_of(scan.plan.table->files,
                            [](const DataFile& file) { return file.bucket.has_value(); })) {
        scan.plan.advice = "The files' names claim buckets, but none are declared, so this sample "
                           "uses the hive1 hash. For the table's own buckets, give its DDL.";
    }
    if (!table.isBucketed())
        return readsAll("The table has no buckets");
    if (!scan.samplesBucketKey)
        return readsAll("The sample is not on the bucket key, " +
                        joined(table.bucketColumns, ", "));
    if (count % outOf != 0 && outOf % count != 0)
        return readsAll(
            fmt::format("Neither of {} and the {} buckets divides the other", outOf, count));

    std::set<int> buckets;
    for (int64_t bucket = (scan.sample->bucket - 1) % count; bucket < count; bucket += outOf)
        buckets.insert(static_cast<int>(bucket));
    std::string because = fmt::format("the table has {}", counted(count, "bucket"));
    if (outOf != count)
        because = fmt::format("{} divides {}", std::min(outOf, count), std::max(outOf, count));
    return keepBuckets(scan.plan, buckets, because) && outOf <= count;
}

Status skipByBucketKey(ScanStep& scan)
{
    constexpr int64_t mostKeys = 100'000;
    const TableDefinition& table = *scan.plan.table->definition;
    if (!table.isBucketed() || scan.conditions.empty())
        return Status::OK();
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr condition, connect("and", scan.conditions));
    Batch keys = makeBatch({}, 1);
    for (const int index : table.bucketIndices()) {
        const ExpressionPtr& column = scan.tableColumns[index];
        const auto constants = possibleValues(condition, column);
        // 0.0 equals -0.0, but Hive hashes them apart.
        if (!constants || column->type.isFloating() ||
            keys->num_rows() * std::ssize(*constants) > mostKeys)
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, toColumn(*constants, column->type));
        ARROW_ASSIGN_OR_RAISE(keys, combinations(keys, values));
    }
    ARROW_ASSIGN_OR_RAISE(const auto buckets, bucketIds(table.hash, table.bucketCount,
                                                        keys->columns(), table.bucketTypes()));
    keepBuckets(scan.plan, {buckets.begin(), buckets.end()},
                fmt::format("the query asks for {} of {}", counted(keys->num_rows(), "value"),
                            joined(table.bucketColumns, ", ")));
    return Status::OK();
}

} // namespace bucketscope
