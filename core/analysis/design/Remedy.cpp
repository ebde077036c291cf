#include "core/analysis/design/Remedy.h"

#include "core/analysis/design/Advice.h"
#include "core/base/Text.h"

#include <algorithm>
#include <array>
#include <bit>

namespace bucketscope {
namespace {

using Kind = Finding::Kind;
using Unit = PartitionLevel::Unit;

enum class Cure { None, OtherKey, OtherCount, Buckets, Rewrite, FewerFiles, Coarser };

Cure cureOf(Kind kind)
{
    switch (kind) {
    case Kind::Skew:
    case Kind::EmptyBuckets:
    case Kind::HotKey:
    case Kind::NullKeys:
    case Kind::FewKeys:
        return Cure::OtherKey;
    case Kind::PatternedKeys:
        return Cure::OtherCount;
    case Kind::NotBucketed:
    case Kind::PartitionSkew:
        return Cure::Buckets;
    case Kind::MisplacedRows:
    case Kind::WrongHash:
    case Kind::BucketCountMismatch:
    case Kind::Unsorted:
    case Kind::StrayFiles:
    case Kind::SchemaDrift:
        return Cure::Rewrite;
    case Kind::SmallFiles:
        return Cure::FewerFiles;
    case Kind::TooManyPartitions:
        return Cure::Coarser;
    default:
        return Cure::None;
    }
}

Result<Remedy> bestKey(const StoragePtr& storage, const OpenTable& table, Design design,
                       const AdviceRequest& request, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const Advice advice, advise(storage, table, request, job));
    if (advice.candidates.empty())
        return Remedy{std::move(design), advice.summary};
    const KeyCandidate& best = advice.candidates[0];
    std::string explanation =
        fmt::format("The best found is {} into {}. {}", joined(best.key, ", "),
                    counted(best.buckets, "bucket"), best.reason);
    if (!design.key.empty() && design.key != best.key)
        explanation += fmt::format(" Filters and joins on {} alone will no longer go by bucket.",
                                   joined(design.key, ", "));
    design.key = best.key;
    design.buckets = best.buckets;
    return Remedy{std::move(design), std::move(explanation)};
}

/// Months in place of days, or else one level less.
Remedy coarser(const TableSnapshot& table, Design design)
{
    if (design.partitions.empty())
        return {std::move(design), "The table has no partitions."};
    const PartitionLevel month{design.partitions.back().column, Unit::Month};
    if (std::ranges::count(partitionChoices(table), month) > 0) {
        design.partitions.back() = month;
        return {
            std::move(design),
            fmt::format("A folder for each month of {0}, which stays as a column.", month.column)};
    }
    design.partitions.pop_back();
    return {std::move(design),
            fmt::format("No folders for {}, which stays as a column.", month.column)};
}

Remedy fewerFiles(const TableSnapshot& table, Design design)
{
    constexpr int64_t fewFiles = 64;
    const auto partitions = std::max<int64_t>(1, std::ssize(table.partitions));
    const bool hasCopies = std::ssize(table.files) >= 2 * partitions * design.filesPerPartition();
    if (hasCopies && table.definition->delta)
        return {std::move(design), "OPTIMIZE merges this table's files in place. Rewrite makes a "
                                   "plain copy with one file a partition."};
    if (hasCopies)
        return {std::move(design), "The layout stays, and each bucket's files become one."};
    const int64_t wanted = std::max(fewFiles, table.bytes() / AdviceRequest().targetBytes);
    if (partitions * 2 > wanted || design.key.empty())
        return coarser(table, std::move(design));
    design.buckets = std::min<int>(design.buckets, std::bit_floor<uint64_t>(wanted / partitions));
    return {std::move(design), "Fewer buckets make fewer and larger files."};
}

} // namespace

std::string_view remedyCaption(Kind kind)
{
    constexpr std::array captions = {
        "",       "Try another key", "Try another count",   "Try buckets",
        "Repair", "Try fewer files", "Try fewer partitions"};
    return captions[static_cast<size_t>(cureOf(kind))];
}

Result<Remedy> remedyFor(const StoragePtr& storage, const OpenTable& table,
                         const TableSnapshot& drawn, Kind kind, const Job& job)
{
    const TableDefinition& declared = *table.snapshot->definition;
    Design design = Design::of(declared.isBucketed() ? declared : *drawn.definition);
    AdviceRequest request{.hash = design.hash};
    switch (cureOf(kind)) {
    case Cure::OtherKey:
        request.buckets = design.buckets;
        return bestKey(storage, table, design, request, job);
    case Cure::OtherCount:
        request.keys = {design.key};
        request.nearBuckets = design.buckets;
        return bestKey(storage, table, design, request, job);
    case Cure::Buckets:
        return bestKey(storage, table, design, request, job);
    case Cure::FewerFiles:
        return fewerFiles(*table.snapshot, design);
    case Cure::Coarser:
        return coarser(*table.snapshot, design);
    default:
        return Remedy{design, "The layout stays. A rewrite puts every row in its bucket and in "
                              "order, with the same columns in every file."};
    }
}

} // namespace bucketscope
