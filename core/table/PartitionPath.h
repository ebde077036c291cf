#pragma once

#include "core/table/Type.h"

namespace bucketscope {

/// One value for each partition column, as text. NULL is the default partition.
using PartitionValues = std::vector<std::optional<std::string>>;

constexpr std::string_view defaultPartitionName = "__HIVE_DEFAULT_PARTITION__";

/// "dt=2024-03-01/city=a%2Fb", escaped as Hive does. NULL and '' both go to the default partition.
std::string partitionPath(const Schema& columns, const PartitionValues& values);

struct PartitionFolder {
    std::string column;
    std::optional<std::string> value;
};
/// Reads one level of such a path. Nothing when the name is not `key=value`.
std::optional<PartitionFolder> parsePartitionFolder(std::string_view name);

} // namespace bucketscope
