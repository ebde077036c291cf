#pragma once

#include "core/base/Storage.h"
#include "core/table/TableDefinition.h"

/// For opening a folder that has no definition. Errors name the file.
namespace bucketscope {

/// From the file's first bytes and its name. It is never OpenCsv. Refuses, by name, what is known
/// to be something else, such as Avro.
Result<FileFormat> detectFormat(const StoragePtr& storage, const std::string& path, int64_t bytes);

/// A Parquet or ORC file's columns, each in a type that holds all its values, or else refused by
/// name.
Result<Schema> storedColumns(const StoragePtr& storage, const std::string& path, int64_t bytes,
                             FileFormat format);

/// The format, columns and delimiter with which the file can be read. Text and CSV state neither
/// names nor types, so they get STRING columns `_c0`, `_c1`..., and every line is a row.
Result<TableDefinition> detectTable(const StoragePtr& storage, const std::string& path,
                                    int64_t bytes);

} // namespace bucketscope
