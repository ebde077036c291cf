#pragma once

#include "core/base/Storage.h"
#include "tests/support/DiskImage.h"

#include <functional>
#include <optional>

namespace bucketscope::testing {

/// Those from OpenWrite on change the disk. A rename is a Rename of the old path and then a Link of
/// the new one. A scratch file has an empty path.
enum class Call {
    Stat,
    List,
    OpenRead,
    Read,
    Lock,
    OpenWrite,
    Write,
    Close,
    MakeFolder,
    Remove,
    Rename,
    Link,
    Touch,
    Sync
};

constexpr bool isChange(Call call)
{
    return call >= Call::OpenWrite;
}

/// The local disk, with every call open to counting, holding and failing, and with a power switch.
/// It never waits for the real disk.
class FaultyStorage : public Storage {
public:
    /// Runs before each call, on the caller's thread. If it fails, so does the call.
    using Watcher = std::function<Status(Call, const std::string& path)>;
    explicit FaultyStorage(Watcher watcher = {}) : m_watcher(std::move(watcher)) {}
    /// Call this and the next two while nothing uses the storage.
    void watch(Watcher watcher) { m_watcher = std::move(watcher); }
    /// From now on, keeps track of what in `folder` has been synced.
    void mindPower(const std::string& folder) { m_image.emplace(folder); }
    /// As DiskImage::cutPower().
    void cutPower(unsigned seed);
    /// The disk is full once this many more bytes are written.
    void setRoom(int64_t bytes) { m_room = bytes; }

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

private:
    class Input;
    class Output;

    Status ask(Call call, const std::string& path) const;
    /// Tells the image, if the change was made.
    Status note(const Status& made, const std::function<void(DiskImage&)>& tell);

    Watcher m_watcher;
    std::atomic<int64_t> m_room = INT64_MAX;
    std::mutex m_mutex; ///< Guards m_image.
    std::optional<DiskImage> m_image;
};

} // namespace bucketscope::testing
