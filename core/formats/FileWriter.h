#pragma once

#include "core/base/Batch.h"
#include "core/base/Storage.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// Writes a table's data columns to one file that FileReader, Hive and Spark read back whole. A
/// value that the format could not give back fails the write and names the remedy.
/// One thread at a time may call it, and it starts none.
class FileWriter {
public:
    /// A text table's rows may come ready, as one column of LineFormat's lines.
    enum class Input { Columns, Lines };

    static Result<std::unique_ptr<FileWriter>> open(Storage& storage, const std::string& path,
                                                    const TableDefinition& table,
                                                    Input input = Input::Columns);
    virtual ~FileWriter() = default;

    /// The batches go to the file as one row group or stripe. Many writers are open at once, so
    /// none holds on to rows or large buffers between calls.
    virtual Status write(const std::vector<Batch>& batches) = 0;
    /// With no rows written, leaves a valid empty file. The caller syncs it.
    virtual Status close() = 0;
};

} // namespace bucketscope
