#include "core/base/s3/S3File.h"

#include "core/base/Errors.h"

#include <arrow/buffer.h>

#include <algorithm>

namespace bucketscope {
namespace {

constexpr size_t mostRuns = 16;
constexpr int64_t farthestAhead = 2 << 20;

} // namespace

Status S3File::Close()
{
    m_closed = true;
    return Status::OK();
}

Status S3File::Seek(int64_t position)
{
    m_position = position;
    return Status::OK();
}

Result<int64_t> S3File::Read(int64_t bytes, void* out)
{
    ARROW_ASSIGN_OR_RAISE(const int64_t read, ReadAt(m_position, bytes, out));
    m_position += read;
    return read;
}

Result<S3File::Bytes> S3File::Read(int64_t bytes)
{
    ARROW_ASSIGN_OR_RAISE(Bytes read, ReadAt(m_position, bytes));
    m_position += read->size();
    return read;
}

Result<int64_t> S3File::ReadAt(int64_t offset, int64_t bytes, void* out)
{
    return ReadAt(offset, bytes, true, out);
}

Result<S3File::Bytes> S3File::ReadAt(int64_t offset, int64_t bytes)
{
    return ReadAt(offset, bytes, true);
}

Result<int64_t> S3File::ReadAt(int64_t offset, int64_t bytes, bool mayBeShort, void* out)
{
    ARROW_ASSIGN_OR_RAISE(const Bytes read, ReadAt(offset, bytes, mayBeShort));
    std::copy_n(read->data(), read->size(), static_cast<uint8_t*>(out));
    return read->size();
}

S3File::Run S3File::takeRun(int64_t offset)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_runs, offset, &Run::next);
    if (found == m_runs.end())
        return {offset};
    Run run = std::move(*found);
    m_runs.erase(found);
    return run;
}

Result<S3File::Bytes> S3File::ReadAt(int64_t offset, int64_t bytes, bool mayBeShort)
{
    if (offset < 0 || bytes < 0 || (!mayBeShort && bytes > m_size - offset))
        return Status::IOError("The file ends too early");
    bytes = std::min(bytes, m_size - offset);
    if (bytes <= 0)
        return arrow::Buffer::FromString("");

    Run run = takeRun(offset);
    run.steps = run.step == bytes ? run.steps + 1 : 0;
    run.step = bytes;
    if (const int64_t held = run.ahead ? run.ahead->size() : 0; held < bytes) {
        const int64_t more = std::min(run.steps * bytes, farthestAhead);
        ARROW_ASSIGN_OR_RAISE(
            Bytes fetched, m_fetch(offset + held, std::min(bytes + more, m_size - offset) - held));
        ARROW_ASSIGN_OR_RAISE(
            run.ahead, held == 0 ? fetched : arrow::ConcatenateBuffers({run.ahead, fetched}));
    }
    Bytes read = arrow::SliceBuffer(run.ahead, 0, bytes);
    run.ahead = run.ahead->size() > bytes ? arrow::SliceBuffer(run.ahead, bytes) : nullptr;
    run.next += bytes;

    const std::scoped_lock lock(m_mutex);
    m_runs.push_back(std::move(run));
    if (m_runs.size() > mostRuns)
        m_runs.pop_front();
    return read;
}

} // namespace bucketscope
