#include "core/base/Storage.h"

#include "core/base/Batch.h"
#include "core/base/Parallel.h"

#include <arrow/buffer.h>
#include <arrow/filesystem/localfs.h>
#include <arrow/io/file.h>

#include <algorithm>
#include <array>
#include <dirent.h>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace bucketscope {
namespace {

Status systemFailure(std::string_view action, const std::string& path, int error)
{
    return {error == EEXIST ? arrow::StatusCode::AlreadyExists : arrow::StatusCode::IOError,
            fmt::format("Cannot {} {}: {}", action, path, std::generic_category().message(error))};
}

/// Arrow keeps the system's reason out of the message, and the reason is what a user needs.
Status withReason(const Status& status)
{
    if (status.ok() || !status.detail())
        return status;
    const std::string detail = status.detail()->ToString();
    return status.WithMessage(detail.substr(detail.find(']') + 2));
}

Status explained(std::string_view action, const std::string& path, const Status& status)
{
    if (status.ok() || !status.detail())
        return status;
    return Status::IOError("Cannot ", action, " ", path, ": ", withReason(status).message());
}

/// Says that the disk is full, when it is.
class FileOutput : public arrow::io::OutputStream {
public:
    explicit FileOutput(std::shared_ptr<OutputStream> file) : m_file(std::move(file)) {}

    bool closed() const override { return m_file->closed(); }
    Result<int64_t> Tell() const override { return m_file->Tell(); }
    Status Close() override { return withReason(m_file->Close()); }
    Status Write(const void* data, int64_t bytes) override
    {
        return withReason(m_file->Write(data, bytes));
    }

private:
    std::shared_ptr<OutputStream> m_file;
};

template <typename T>
Result<T> explained(std::string_view action, const std::string& path, Result<T> result)
{
    if (result.ok())
        return result;
    return explained(action, path, result.status());
}

constexpr int64_t nanosecondsPerSecond = 1'000'000'000;

int64_t nanosecondsOf(const timespec& time)
{
    // A time that an archive made up may lie beyond what 64 bits hold.
    constexpr int64_t farthest = INT64_MAX / nanosecondsPerSecond - 1;
    return std::clamp<int64_t>(time.tv_sec, -farthest, farthest) * nanosecondsPerSecond +
           time.tv_nsec;
}

/// Arrow's own call does not give the time of the last change. The system looks up the path from
/// `nameStart` on, in the open `folder`.
Result<Entry> describe(std::string path, int folder = AT_FDCWD, size_t nameStart = 0)
{
    struct stat facts{};
    if (path.find('\0') != std::string::npos)
        return fail("A path cannot hold a NUL character");
    if (::fstatat(folder, path.c_str() + nameStart, &facts, 0) != 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)
            return Entry{std::move(path)};
        return systemFailure("read", path, errno);
    }
    return Entry{std::move(path), S_ISDIR(facts.st_mode) ? Entry::Kind::Folder : Entry::Kind::File,
                 S_ISREG(facts.st_mode) ? facts.st_size : 0, nanosecondsOf(facts.st_mtim),
                 nanosecondsOf(facts.st_ctim)};
}

bool isStillAt(int descriptor, const std::string& path)
{
    struct stat held{};
    struct stat named{};
    return ::fstat(descriptor, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

Result<std::shared_ptr<int>> openDescriptor(std::string_view action, const std::string& path)
{
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return systemFailure(action, path, errno);
    return std::shared_ptr<int>(new int(descriptor), [](const int* held) {
        ::close(*held);
        delete held;
    });
}

/// Each delete waits for the disk, so thousands go sooner when many wait at once.
void removeFilesAtOnce(const std::string& folder)
{
    namespace fs = std::filesystem;
    constexpr size_t filesPerThread = 256;
    std::error_code error;
    if (!fs::is_directory(fs::symlink_status(folder, error)))
        return;
    std::vector<std::string> files;
    for (fs::recursive_directory_iterator next(folder, error), end; !error && next != end;
         next.increment(error)) {
        if (!fs::is_directory(next->symlink_status(error)))
            files.push_back(next->path());
    }
    const Job job{.threads = static_cast<int>(std::min<size_t>(files.size() / filesPerThread, 16))};
    std::ignore = parallelFor(files.size(), job, [&](size_t i) {
        ::unlink(files[i].c_str());
        return Status::OK();
    });
}

} // namespace

Storage::Storage() : m_files(std::make_shared<arrow::fs::LocalFileSystem>())
{
    initializeArrow();
}

Storage::~Storage() = default;

Result<Entry> Storage::stat(const std::string& path)
{
    return describe(path);
}

Result<std::vector<Entry>> Storage::list(const std::string& folder)
{
    std::vector<Entry> entries;
    const std::unique_ptr<DIR, int (*)(DIR*)> opened(::opendir(folder.c_str()), ::closedir);
    if (!opened)
        return errno == ENOENT ? Result<std::vector<Entry>>(entries)
                               : systemFailure("list", folder, errno);
    const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
    for (errno = 0; const dirent* next = ::readdir(opened.get()); errno = 0) {
        if (const std::string_view name = next->d_name; name == "." || name == "..")
            continue;
        ARROW_ASSIGN_OR_RAISE(
            Entry entry, describe(prefix + next->d_name, ::dirfd(opened.get()), prefix.size()));
        if (entry.exists())
            entries.push_back(std::move(entry));
    }
    if (errno != 0)
        return systemFailure("list", folder, errno);
    std::ranges::sort(entries, {}, &Entry::path);
    return entries;
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>> Storage::openRead(const std::string& path)
{
    if (path.find('\0') != std::string::npos)
        return fail("A path cannot hold a NUL character");
    // Or opening a pipe would wait for a writer, and no stop request could end that.
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return systemFailure("read", path, errno);
    struct stat facts{};
    if (::fstat(descriptor, &facts) == 0 && (S_ISFIFO(facts.st_mode) || S_ISDIR(facts.st_mode))) {
        ::close(descriptor);
        return S_ISDIR(facts.st_mode)
                   ? systemFailure("read", path, EISDIR)
                   : fail("{} is a pipe. Save what it gives to a file first.", path);
    }
    const auto file = arrow::io::ReadableFile::Open(descriptor);
    if (!file.ok())
        ::close(descriptor);
    return explained("read", path, file);
}

Result<std::shared_ptr<arrow::io::OutputStream>> Storage::openWrite(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(auto file, explained("write", path, m_files->OpenOutputStream(path)));
    return std::make_shared<FileOutput>(std::move(file));
}

Status Storage::makeFolder(const std::string& path)
{
    return explained("create", path, m_files->CreateDir(path));
}

Status Storage::remove(const std::string& path)
{
    // Unlike Arrow's calls, these never follow a link.
    removeFilesAtOnce(path);
    std::error_code error;
    std::filesystem::remove_all(path, error);
    return error ? systemFailure("delete", path, error.value()) : Status::OK();
}

Status Storage::rename(const std::string& from, const std::string& to)
{
    return explained("write", to, m_files->Move(from, to));
}

Status Storage::renameIfAbsent(const std::string& from, const std::string& to)
{
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) != 0)
        return systemFailure("create", to, errno);
    return Status::OK();
}

Status Storage::link(const std::string& from, const std::string& to)
{
    return ::link(from.c_str(), to.c_str()) == 0 ? Status::OK()
                                                 : systemFailure("create", to, errno);
}

Status Storage::setModified(const std::string& path, int64_t nanoseconds)
{
    const std::array<timespec, 2> times = {
        {{0, UTIME_OMIT},
         {nanoseconds / nanosecondsPerSecond, nanoseconds % nanosecondsPerSecond}}};
    if (::utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0)
        return systemFailure("set the time of", path, errno);
    return Status::OK();
}

Status Storage::sync(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const auto descriptor, openDescriptor("sync", path));
    return ::fsync(*descriptor) == 0 ? Status::OK() : systemFailure("sync", path, errno);
}

Result<Lock> Storage::tryLock(const std::string& path, LockMode mode)
{
    ARROW_ASSIGN_OR_RAISE(const auto descriptor, openDescriptor("lock", path));
    // The last holder may have dropped or renamed it since we opened it.
    if (::flock(*descriptor, (mode == LockMode::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0)
        return isStillAt(*descriptor, path) ? Lock(descriptor) : Lock();
    if (errno == EWOULDBLOCK)
        return Lock();
    return systemFailure("lock", path, errno);
}

Result<Storage::Scratch> Storage::openScratch()
{
    std::error_code error;
    const std::string folder = std::filesystem::temp_directory_path(error);
    if (error)
        return systemFailure("use", "the folder that TMPDIR names", error.value());
    std::string path = childPath(folder, "bucketscope-XXXXXX");
    const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0)
        return systemFailure("write a temporary file in", folder, errno);
    auto output = arrow::io::FileOutputStream::Open(descriptor);
    auto input = arrow::io::ReadableFile::Open(path);
    ::unlink(path.c_str());
    ARROW_RETURN_NOT_OK(output.status() & input.status());
    return Scratch{std::make_shared<FileOutput>(*output), *input};
}

Result<Lock> Storage::lock(const std::string& path, LockMode mode, const Job& job)
{
    while (true) {
        ARROW_ASSIGN_OR_RAISE(Lock held, tryLock(path, mode));
        if (held)
            return held;
        ARROW_RETURN_NOT_OK(job.check());
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

Result<std::string> Storage::readText(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const auto file, openRead(path));
    ARROW_ASSIGN_OR_RAISE(const int64_t size, file->GetSize());
    ARROW_ASSIGN_OR_RAISE(const auto bytes, explained("read", path, file->Read(size)));
    return bytes->ToString();
}

Status Storage::writeText(const std::string& path, std::string_view text)
{
    ARROW_ASSIGN_OR_RAISE(const auto file, openWrite(path));
    ARROW_RETURN_NOT_OK(explained("write", path, file->Write(text)));
    ARROW_RETURN_NOT_OK(explained("write", path, file->Close()));
    return sync(path);
}

Status Storage::copyFile(const std::string& from, const std::string& to, const Job& job)
{
    constexpr int64_t stepBytes = 4 << 20;
    ARROW_ASSIGN_OR_RAISE(const auto input, openRead(from));
    ARROW_ASSIGN_OR_RAISE(const auto output, openWrite(to));
    while (true) {
        ARROW_RETURN_NOT_OK(job.check());
        ARROW_ASSIGN_OR_RAISE(const auto bytes, explained("read", from, input->Read(stepBytes)));
        if (bytes->size() == 0)
            break;
        ARROW_RETURN_NOT_OK(explained("write", to, output->Write(bytes)));
        job.progress->advance(bytes->size());
    }
    ARROW_RETURN_NOT_OK(explained("write", to, output->Close()));
    return sync(to);
}

Status Storage::syncUpTo(std::string folder, const std::string& top)
{
    for (; folder.size() > top.size(); folder = parentPath(folder))
        ARROW_RETURN_NOT_OK(sync(folder));
    return sync(top);
}

} // namespace bucketscope
