#pragma once

#include "core/base/Batch.h"
#include "core/base/Storage.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// A part of a file that can be read alone: a Parquet row group, an ORC stripe, a whole compressed
/// text file, or the rows of plain text that start within a range of bytes.
struct Block {
    int index = 0; ///< Of the row group or stripe.
    int64_t offset = 0;
    int64_t bytes = 0;
    std::optional<int64_t> rows; ///< Known for Parquet and ORC.

    bool operator==(const Block&) const = default;
};

/// What a block's metadata promises about a column. Any part may be unknown.
struct ColumnStatistics {
    ScalarPtr min; ///< Of the table's type for the column. No value is below it.
    ScalarPtr max;
    std::optional<int64_t> nulls;
};

/// A condition on some columns of a file, so that the others need be decoded only where it holds.
struct Sieve {
    std::vector<int> tested; ///< Ascending positions in the table's data columns.
    /// A boolean for each row of those columns. Any thread may call it.
    std::function<Result<ArrayPtr>(const Batch&)> passes;
};

struct LineFormat;

/// Reads one data file as the columns of a table. Errors name the file. Any number of threads may
/// read blocks at once, and a stream keeps alive all that it needs.
class FileReader {
public:
    /// Parquet and ORC have their footer read here. Text does no I/O until it is read.
    /// A file of zero bytes has no blocks, whatever the format.
    static Result<std::shared_ptr<FileReader>> open(StoragePtr storage, const std::string& path,
                                                    int64_t bytes,
                                                    std::shared_ptr<const TableDefinition> table);
    virtual ~FileReader() = default;

    /// In file order. Plain text is cut every `textBlockBytes`.
    virtual std::vector<Block> blocks(int64_t textBlockBytes) const = 0;
    /// Whether read() takes any range of bytes as a block, as it does for plain text.
    virtual bool splitsAnywhere() const { return false; }

    /// The given columns (ascending positions in the table's data columns; perhaps none), each
    /// in its Type::toArrow(). One that the file lacks is NULL. Checks for a stop between batches,
    /// adds to the tally's bytesRead, nullified and cutTimestamps, and leaves progress alone.
    virtual BatchStream read(const Block& block, const std::vector<int>& columns,
                             const Job& job) const = 0;

    /// The rows that pass: their tested columns, then the `others`.
    virtual BatchStream readWhere(const Block& block, const Sieve& sieve,
                                  const std::vector<int>& others, const Job& job) const;

    /// The given columns, then each row as a line of another table. Only for a pair of tables that
    /// mayCopyLines().
    virtual BatchStream readLines(const Block& block, const std::vector<int>& columns,
                                  const LineFormat& target, const Job& job) const;

    /// What count(*) gives: from the footer, or by counting lines.
    virtual Result<int64_t> countRows(const Job& job) const = 0;

    virtual ColumnStatistics statistics(const Block& /*block*/, int /*column*/) const { return {}; }
};

/// Refuses, by name, settings that a table's format does not support or cannot work with.
Status checkFormatSettings(const TableDefinition& table);

} // namespace bucketscope
