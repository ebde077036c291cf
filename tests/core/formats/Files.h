#pragma once

#include "core/formats/FileReader.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

#include <random>

namespace bucketscope::testing::files {

/// `columns` is as in a struct type: "id:int,name:string".
TableDefinition tableOf(FileFormat format, const std::string& columns, Properties serde = {});
/// From JSON with an array for each row.
Batch batchOf(const TableDefinition& table, const std::string& json);

Result<std::shared_ptr<FileReader>> openFile(const std::string& path, const TableDefinition& table);
/// All columns of all blocks.
Result<std::vector<Batch>> readBatches(const std::string& path, const TableDefinition& table,
                                       int64_t blockBytes = 1 << 30, const Job& job = {});
/// Each batch is written by a call of its own.
Status writeBatches(const std::string& path, const TableDefinition& table,
                    const std::vector<Batch>& batches);

/// A line for each row, with `|` between the values.
QString printed(const TableDefinition& table, const std::vector<Batch>& batches);
QString rowsIn(const std::string& path, const TableDefinition& table, int64_t blockBytes = 1 << 30,
               const Job& job = {});

/// The same numbers in every run, so that a failure can be repeated.
inline std::mt19937_64 seeded(uint64_t seed)
{
    return std::mt19937_64(seed);
}

class Folder {
public:
    std::string path(const std::string& name = "file") const;
    /// Returns the file's path.
    std::string with(std::string_view content, const std::string& name = "file") const;

private:
    QTemporaryDir m_folder;
};

} // namespace bucketscope::testing::files
