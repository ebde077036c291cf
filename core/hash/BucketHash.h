#pragma once

#include "core/base/Batch.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// Refuses, by name, a key type that the scheme cannot hash.
Status checkHashable(HashScheme scheme, const Type& type);

/// The signed hash of each row's key. There is at least one column, and all are equally long.
Result<std::vector<int32_t>> hashKeys(HashScheme scheme, const std::vector<ArrayPtr>& columns,
                                      const std::vector<Type>& types);

/// Hive's SQL function hash(): hive1, which here takes arrays, maps and structs too.
std::vector<int32_t> hiveHash(const std::vector<ArrayPtr>& columns, const std::vector<Type>& types);

/// Turns each hash into its bucket, from 0, by the scheme's own modulo. The count is above 0.
void toBuckets(HashScheme scheme, int32_t bucketCount, std::span<int32_t> hashes);

/// Each row's bucket: hashKeys(), then toBuckets().
Result<std::vector<int32_t>> bucketIds(HashScheme scheme, int32_t bucketCount,
                                       const std::vector<ArrayPtr>& columns,
                                       const std::vector<Type>& types);

} // namespace bucketscope
