#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include <deque>
#include <functional>
#include <mutex>

namespace bucketscope {

/// An object that is read by ranges. Each request costs a round trip, so a reader that goes through
/// it in equal steps has the next few fetched at once. Other reads fetch just what they ask for.
class S3File : public arrow::io::RandomAccessFile {
public:
    using Bytes = std::shared_ptr<arrow::Buffer>;
    /// Gives exactly that range, which lies within the object.
    using Fetch = std::function<arrow::Result<Bytes>(int64_t offset, int64_t bytes)>;

    S3File(int64_t size, Fetch fetch) : m_size(size), m_fetch(std::move(fetch)) {}

    arrow::Status Close() override;
    bool closed() const override { return m_closed; }
    arrow::Result<int64_t> GetSize() override { return m_size; }
    arrow::Result<int64_t> Tell() const override { return m_position; }
    arrow::Status Seek(int64_t position) override;
    arrow::Result<int64_t> Read(int64_t bytes, void* out) override;
    arrow::Result<Bytes> Read(int64_t bytes) override;
    arrow::Result<int64_t> ReadAt(int64_t offset, int64_t bytes, void* out) override;
    arrow::Result<Bytes> ReadAt(int64_t offset, int64_t bytes) override;
    arrow::Result<int64_t> ReadAt(int64_t offset, int64_t bytes, bool mayBeShort,
                                  void* out) override;
    arrow::Result<Bytes> ReadAt(int64_t offset, int64_t bytes, bool mayBeShort) override;

private:
    /// Reads that follow each other, such as those of one Parquet column.
    struct Run {
        int64_t next = 0;
        int64_t step = 0;
        int64_t steps = 0;
        Bytes ahead; ///< Starts at `next`. May be null.
    };

    Run takeRun(int64_t offset);

    int64_t m_size;
    Fetch m_fetch;
    int64_t m_position = 0;
    bool m_closed = false;
    std::mutex m_mutex; ///< Guards m_runs.
    std::deque<Run> m_runs;
};

} // namespace bucketscope
