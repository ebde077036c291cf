#pragma once

#include "core/base/Batch.h"
#include "core/base/Storage.h"

#include <deque>

namespace bucketscope {

/// Numbered batches of one schema. The first few stay in memory and the rest go to a scratch file,
/// in Arrow's own format. Thread-safe.
class Spool {
public:
    /// `memoryBytes` bounds the batches kept in memory, and again those cached after a read.
    Spool(StoragePtr storage, int64_t memoryBytes);

    /// Returns the batch's number. They count from 0.
    Result<int> append(const Batch& batch);
    Result<Batch> read(int number) const;
    /// Whether read() would need no I/O just now.
    bool isInMemory(int number) const;
    int size() const;

private:
    struct Item {
        Batch batch; ///< Null when it is only on disk.
        int64_t offset = 0;
        int64_t bytes = 0;
    };

    StoragePtr m_storage;
    int64_t m_memoryBytes;
    mutable std::mutex m_mutex; ///< Guards all that follows.
    mutable std::vector<Item> m_items;
    mutable std::deque<int> m_cached;
    mutable int64_t m_cachedBytes = 0;
    int64_t m_keptBytes = 0;
    int64_t m_fileBytes = 0;
    std::shared_ptr<arrow::Schema> m_schema;
    Storage::Scratch m_file;
};

} // namespace bucketscope
