#pragma once

#include "core/base/GuardedStorage.h"

namespace bucketscope::lessons {

/// The local disk, but only one folder of it. Nothing there is worth a wait for the disk, so it
/// never syncs.
class FencedStorage : public GuardedStorage {
public:
    /// `folder` is absolute, with its links resolved.
    FencedStorage(std::string folder, int maxFiles);

    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override;
    Status sync(const std::string& /*path*/) override { return Status::OK(); }

protected:
    Status checkRead(const std::string& path) const override;
    Status checkChange(const std::string& path) const override { return checkRead(path); }

private:
    std::string m_folder;
    int m_maxFiles;
    std::atomic<int> m_written = 0;
};

} // namespace bucketscope::lessons
