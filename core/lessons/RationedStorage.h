#pragma once

#include "core/lessons/FencedStorage.h"

namespace bucketscope::lessons {

/// A fenced folder that takes only so many bytes, so that no script can fill the disk. Each
/// temporary file may take as many again.
class RationedStorage : public FencedStorage {
public:
    RationedStorage(std::string folder, int maxFiles, int64_t maxBytes);

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override;
    Result<Storage::Scratch> openScratch() override;

private:
    int64_t m_maxBytes;
    std::shared_ptr<std::atomic<int64_t>> m_bytesWritten;
};

} // namespace bucketscope::lessons
