#pragma once

#include "core/transfer/ImportPlan.h"

namespace bucketscope::transfer {

/// A file that is being imported. Errors name it.
class ImportSource {
public:
    virtual ~ImportSource() = default;

    virtual Headings headings() const = 0;
    virtual Result<ImportPreview> preview() const = 0;

    /// A type for each of the file's columns: the one that the plan chose, or else its own.
    virtual Result<std::vector<Type>> settleTypes(const ImportPlan& plan) = 0;
    /// The rows, as the plan's table has them. This object and the plan must outlive them.
    virtual Pieces pieces(const ImportPlan& plan) = 0;
    /// After a failure, looks at more of the file if that could lead to other types. True if so.
    virtual Result<bool> reconsider(const Status& /*failure*/) { return false; }
    /// Once the pieces have been read.
    virtual std::vector<ImportNote> notes(const ImportPlan& plan) const = 0;
};

using SourcePtr = std::unique_ptr<ImportSource>;

/// Without `readsAll`, only headings() and preview() may be called.
Result<SourcePtr> openCsvSource(Storage& storage, const std::string& path,
                                const CsvOptions& options, bool readsAll, const Job& job);
/// `format` is Parquet or ORC.
Result<SourcePtr> openColumnarSource(const StoragePtr& storage, const Entry& file,
                                     FileFormat format, const Job& job);

} // namespace bucketscope::transfer
