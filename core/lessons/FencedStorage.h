#pragma once

#include "core/base/Storage.h"

namespace bucketscope::lessons {

/// The local disk, but only one folder of it. Nothing there is worth a wait for the disk, so it
/// never syncs.
class FencedStorage : public Storage {
public:
    /// `folder` is absolute, with its links resolved.
    FencedStorage(std::string folder, int maxFiles);

    Result<Entry> stat(const std::string& path) override;
    Result<std::vector<Entry>> list(const std::string& folder) override;
    Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string& path) override;
    Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path) override;
    Status makeFolder(const std::string& path) override;
    Status remove(const std::string& path) override;
    Status rename(const std::string& from, const std::string& to) override;
    Status renameIfAbsent(const std::string& from, const std::string& to) override;
    Status link(const std::string& from, const std::string& to) override;
    Status setModified(const std::string& path, int64_t nanoseconds) override;
    Status sync(const std::string& path) override;
    Result<Lock> tryLock(const std::string& path, LockMode mode) override;

private:
    Status checkInside(const std::string& path) const;

    std::string m_folder;
    int m_maxFiles;
    std::atomic<int> m_written = 0;
};

} // namespace bucketscope::lessons
