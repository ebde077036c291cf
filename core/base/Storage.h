#pragma once

#include "core/base/Job.h"

#include <arrow/io/type_fwd.h>

namespace arrow::fs {
class FileSystem;
}

namespace bucketscope {

struct Entry {
    enum class Kind { Missing, File, Folder };
    std::string path;
    Kind kind = Kind::Missing;
    int64_t bytes = 0;
    int64_t modified = 0; ///< Nanoseconds since 1970.
    /// When it was last written, renamed or given another time. No program can set this back.
    int64_t changed = 0;

    bool exists() const { return kind != Kind::Missing; }
    bool isFile() const { return kind == Kind::File; }
    bool isFolder() const { return kind == Kind::Folder; }
};

/// Held until the last copy goes, or the process ends.
using Lock = std::shared_ptr<void>;
enum class LockMode { Shared, Exclusive };

/// The one seam that all I/O crosses: an Arrow file system, plus the sync, lock and
/// rename-if-absent that it lacks. Tests override it to count, delay and fail calls.
/// Paths are absolute. Thread-safe.
class Storage {
public:
    /// The local disk.
    Storage();
    virtual ~Storage();

    /// A path that is not there is a Missing entry, not an error.
    virtual Result<Entry> stat(const std::string& path);
    /// What is directly in `folder`, hidden or not, in name order. A missing folder is empty.
    virtual Result<std::vector<Entry>> list(const std::string& folder);
    virtual Result<std::shared_ptr<arrow::io::RandomAccessFile>> openRead(const std::string& path);
    /// Creates or empties the file. It is durable only after Close() and sync().
    virtual Result<std::shared_ptr<arrow::io::OutputStream>> openWrite(const std::string& path);
    /// With its parents.
    virtual Status makeFolder(const std::string& path);
    /// A file, or a folder with all that is in it. A missing path is fine.
    virtual Status remove(const std::string& path);
    /// Atomic, and replaces a file at `to`.
    virtual Status rename(const std::string& from, const std::string& to);
    /// Atomic, and fails with AlreadyExists rather than replace anything.
    virtual Status renameIfAbsent(const std::string& from, const std::string& to);
    /// Gives the file at `from` a second name, which must be free.
    virtual Status link(const std::string& from, const std::string& to);
    virtual Status setModified(const std::string& path, int64_t nanoseconds);
    /// Makes a file's bytes, or a folder's entries, survive a power cut.
    virtual Status sync(const std::string& path);
    /// Locks a file or folder that exists, against other processes and other calls in this one.
    /// Null when someone else holds it. Needs no write access.
    virtual Result<Lock> tryLock(const std::string& path, LockMode mode);

    struct Scratch {
        std::shared_ptr<arrow::io::OutputStream> output;
        std::shared_ptr<arrow::io::RandomAccessFile> input;
    };
    /// A temporary file with no name, so that not even a crash leaves it behind.
    virtual Result<Scratch> openScratch();

    /// Waits for the lock, until the job is cancelled.
    Result<Lock> lock(const std::string& path, LockMode mode, const Job& job);
    Result<std::string> readText(const std::string& path);
    /// Writes and syncs.
    Status writeText(const std::string& path, std::string_view text);
    /// Copies and syncs, and advances the job's progress by the bytes.
    Status copyFile(const std::string& from, const std::string& to, const Job& job);
    /// Syncs `folder` and the folders above it, up to and with `top`.
    Status syncUpTo(std::string folder, const std::string& top);

private:
    std::shared_ptr<arrow::fs::FileSystem> m_files;
};

using StoragePtr = std::shared_ptr<Storage>;

/// From the working folder, with links, `.` and `..` resolved as far as the path exists.
std::string absolutePath(const std::string& path);
/// `folder/name`, or `folder` when the name is empty.
std::string childPath(const std::string& folder, std::string_view name);
std::string parentPath(std::string_view path);
std::string baseName(std::string_view path);
/// The time as Entry has it.
int64_t nanosecondsNow();
/// A random word, for names that no other writer will pick.
std::string uniqueToken();

} // namespace bucketscope
