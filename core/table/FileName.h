#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope {

/// Hive and Spark pass over files and folders whose names start with `_` or `.`.
bool isHiddenName(std::string_view name);

/// The name of a bucket's file, or of the one file of an unbucketed folder (bucket 0). `copy` is 0
/// for the first write to a folder and rises with each append: `000003_0_copy_1`. A table with the
/// spark hash gets Spark's names.
std::string dataFileName(const TableDefinition& table, int bucket, int copy);

/// `name` as Hive renames a loaded file whose name is taken: `a_copy_1.csv`.
std::string copyName(std::string_view name, int copy);

/// The bucket, from 0, that a name by Hive, Spark, Trino or Presto claims. It proves nothing: the
/// files of an unbucketed table have such names too.
std::optional<int> claimedBucket(std::string_view name);

/// What gave a data file its name.
enum class NamedBy {
    Person,
    Hive,    ///< Or Trino or Presto: `000003_0`.
    Spark,   ///< Or MapReduce: `part-00003-1a.csv`.
    Library, ///< PyArrow's `part-0.csv` or DuckDB's `data_0.csv`.
};
NamedBy namedBy(std::string_view name);

} // namespace bucketscope
