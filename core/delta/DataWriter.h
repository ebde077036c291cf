#pragma once

#include "core/delta/DeltaProperties.h"
#include "core/delta/StatisticsWriter.h"
#include "core/formats/FileWriter.h"

namespace bucketscope {

/// A closed data file that no commit names yet.
struct StagedFile {
    std::string path;
    int64_t rows = 0;
    int64_t bytes = 0;
    std::string statistics;
};
using StagedFiles = std::vector<StagedFile>;

/// Where and how the data files of one change are written.
struct Staging {
    StoragePtr storage;
    std::string folder;
    std::shared_ptr<const TableDefinition> stored;
    DeltaProperties properties;
};

/// Writes rows to as many Parquet files as `target` asks for, and gathers their statistics. It
/// holds no rows between calls. One thread at a time may call it.
class DataWriter {
public:
    DataWriter(Staging staging, FileTarget target, Job job);

    /// The rows start a new row group.
    Status append(const BatchStream& rows);
    Result<StagedFiles> finish();

private:
    struct OpenFile {
        std::string path;
        std::shared_ptr<arrow::io::OutputStream> output;
        std::unique_ptr<FileWriter> writer;
        StatisticsWriter statistics;
        int64_t bytes = 0;
        int64_t bytesInMemory = 0;
    };

    /// How many rows of this size the next row group should have.
    int64_t groupRows(double bytesPerRow) const;
    Status open();
    Status writeGroup(const std::vector<Batch>& group);
    Status close();

    Staging m_staging;
    FileTarget m_target;
    Job m_job;
    /// The size of rows in a file over their size in memory, as last seen.
    double m_shrinkage = 1;
    std::optional<OpenFile> m_file;
    StagedFiles m_done;
};

} // namespace bucketscope
