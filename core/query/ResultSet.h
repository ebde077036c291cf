#pragma once

#include "core/base/Spool.h"
#include "core/table/Type.h"

namespace bucketscope {

/// The rows of a finished query, in memory if few and in a scratch file otherwise. The grid pages
/// through it and the export reads it, so both see the very same rows. Thread-safe.
class ResultSet {
public:
    static Result<std::shared_ptr<const ResultSet>>
    collect(const StoragePtr& storage, Schema schema, Pieces rows, const Job& job);

    const Schema& schema() const { return m_schema; }
    int64_t rowCount() const { return m_firstRows.back(); }
    /// Timestamps that are shown without digits finer than a microsecond.
    int64_t cutTimestamps() const { return m_cutTimestamps; }

    /// Rows `first` to `first + count`, or to the end. `first` is below rowCount().
    Result<Batch> rows(int64_t first, int64_t count) const;
    /// Whether rows() would need no I/O just now.
    bool isInMemory(int64_t first, int64_t count) const;
    /// All rows. The pieces stay valid without this object.
    Pieces pieces() const;

private:
    Schema m_schema;
    std::shared_ptr<Spool> m_spool;
    std::vector<int64_t> m_firstRows = {0}; ///< Of each spooled batch, then the total.
    int64_t m_cutTimestamps = 0;
};

using ResultSetPtr = std::shared_ptr<const ResultSet>;

} // namespace bucketscope
