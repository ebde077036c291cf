#include "core/lessons/RationedStorage.h"

#include "core/base/Text.h"

#include <arrow/io/interfaces.h>

namespace bucketscope::lessons {

namespace {

using OutputPtr = std::shared_ptr<arrow::io::OutputStream>;
using Counter = std::atomic<int64_t>;

class RationedOutput : public arrow::io::OutputStream {
public:
    RationedOutput(OutputPtr file, std::shared_ptr<Counter> written, int64_t maxBytes)
        : m_file(std::move(file)), m_written(std::move(written)), m_maxBytes(maxBytes)
    {
    }

    bool closed() const override { return m_file->closed(); }
    Result<int64_t> Tell() const override { return m_file->Tell(); }
    Status Flush() override { return m_file->Flush(); }
    Status Close() override { return m_file->Close(); }
    Status Write(const void* data, int64_t bytes) override
    {
        if (m_written->fetch_add(bytes) + bytes > m_maxBytes)
            return fail("A lesson may write at most {}. Use fewer rows", formatBytes(m_maxBytes));
        return m_file->Write(data, bytes);
    }

private:
    OutputPtr m_file;
    std::shared_ptr<Counter> m_written;
    int64_t m_maxBytes;
};

} // namespace

RationedStorage::RationedStorage(std::string folder, int maxFiles, int64_t maxBytes)
    : FencedStorage(std::move(folder), maxFiles), m_maxBytes(maxBytes),
      m_bytesWritten(std::make_shared<Counter>())
{
}

Result<OutputPtr> RationedStorage::openWrite(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(OutputPtr file, FencedStorage::openWrite(path));
    return std::make_shared<RationedOutput>(std::move(file), m_bytesWritten, m_maxBytes);
}

Result<Storage::Scratch> RationedStorage::openScratch()
{
    ARROW_ASSIGN_OR_RAISE(Storage::Scratch scratch, FencedStorage::openScratch());
    scratch.output =
        std::make_shared<RationedOutput>(scratch.output, std::make_shared<Counter>(), m_maxBytes);
    return scratch;
}

} // namespace bucketscope::lessons
