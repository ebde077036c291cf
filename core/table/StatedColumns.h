#pragma once

#include "core/base/Text.h"
#include "core/table/TableDefinition.h"

#include <algorithm>

/// What files say of their own columns.
namespace bucketscope {

/// Parquet and ORC files state their columns' names and types. Text and CSV files do not.
constexpr bool isColumnar(FileFormat format)
{
    return format == FileFormat::Parquet || format == FileFormat::Orc;
}

/// Older Hive writes `_col0`, `_col1`... and leaves the real names to its metastore.
inline bool isPlaceholder(std::string_view name)
{
    return name.starts_with("_col") && toNumber<unsigned>(name.substr(4));
}

/// Such a file's columns go by position.
inline bool hasPlaceholderNames(const Schema& columns)
{
    return std::ranges::all_of(columns, isPlaceholder, &Column::name);
}

} // namespace bucketscope
