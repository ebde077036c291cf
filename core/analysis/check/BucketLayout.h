#pragma once

#include "core/base/Batch.h"
#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// How rows are assigned to bucket files.
struct BucketLayout {
    /// With the types that are hashed, which for a text file need not be those it is shown in.
    Schema key;
    int count = 0;
    HashScheme hash = HashScheme::Hive1;

    static std::optional<BucketLayout> declaredBy(const TableDefinition& table);
    /// "customer_id into 8 buckets by the spark hash"
    std::string text() const;
    bool operator==(const BucketLayout&) const = default;
};

/// The definition that declares the layout. It is what accepting a detected layout stores.
TableDefinition withLayout(TableDefinition table, const BucketLayout& layout);
/// The same files, as if that were their definition. None is verified.
SnapshotPtr withLayout(const TableSnapshot& table, const BucketLayout& layout);

/// Each row's values as "5" or "CA, NULL", cut short if they are long.
Result<std::vector<std::string>> keyTexts(const Batch& keys, const Schema& columns);

} // namespace bucketscope
