#pragma once

#include "core/base/Storage.h"

namespace bucketscope {

/// Passes each call on to another storage, once its paths have passed a check.
class GuardedStorage : public Storage {
public:
    explicit GuardedStorage(StoragePtr inner) : m_inner(std::move(inner)) {}

    /// What may not be read is missing.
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
    Result<Scratch> openScratch() override;

protected:
    virtual Status checkRead(const std::string& /*path*/) const { return Status::OK(); }
    virtual Status checkChange(const std::string& path) const = 0;

private:
    StoragePtr m_inner;
};

} // namespace bucketscope
