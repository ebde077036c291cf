#pragma once

#include "core/base/Batch.h"
#include "core/base/Job.h"
#include "core/table/Type.h"

/// From the columns that a Parquet or ORC file has to those that its table declares.
namespace bucketscope {

/// The Hive type that holds every value of an Arrow type. Refuses, by name, one that has none.
Result<Type> hiveTypeOf(const arrow::DataType& type);

/// For each wanted name, its position among the file's, ignoring case; -1 where it is absent.
Result<std::vector<int>> matchNames(const std::vector<std::string>& wanted,
                                    const std::vector<std::string>& inFile);
/// The same for files whose names mean nothing.
std::vector<int> matchPositions(size_t wanted, size_t inFile);

/// The values as `type`. Numbers widen, and the fields of structs go by name. A value that does
/// not fit, or a type of another family, is an error.
Result<ArrayPtr> conform(const ArrayPtr& values, const Type& type, Tally& tally);

/// Which of a file's columns to read for some of the table's, and how to arrange them.
class ColumnChoice {
public:
    /// `positions` has the file's position, or -1, for each of the table's columns.
    ColumnChoice(const Schema& table, const std::vector<int>& positions,
                 const std::vector<int>& columns);

    /// Ascending.
    const std::vector<int>& fileColumns() const { return m_fileColumns; }
    /// From the arrays of fileColumns().
    Result<Batch> arrange(const std::vector<ArrayPtr>& read, int64_t rows, Tally& tally) const;
    /// For when fileColumns() is empty, so that there is nothing to read.
    BatchStream nullRows(int64_t rows) const;

private:
    Schema m_wanted;
    std::vector<int> m_positions;
    std::vector<int> m_fileColumns;
};

} // namespace bucketscope
