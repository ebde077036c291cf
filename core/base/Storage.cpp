#include "core/base/Storage.h"

#include "core/base/Batch.h"

#include <arrow/buffer.h>
#include <arrow/filesystem/localfs.h>
#include <arrow/io/file.h>

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <random>
#include <sys/file.h>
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
Status explained(std::string_view action, const std::string& path, const Status& status)
{
    if (status.ok() || !status.detail())
        return status;
    const std::string detail = status.detail()->ToString();
    return Status::IOError("Cannot ", action, " ", path, ": ", detail.substr(detail.find(']') + 2));
}

template <typename T>
Result<T> explained(std::string_view action, const std::string& path, Result<T> result)
{
    if (result.ok())
        return result;
    return explained(action, path, result.status());
}

Entry toEntry(const arrow::fs::FileInfo& info)
{
    if (info.type() == arrow::fs::FileType::NotFound)
        return {info.path()};
    return {info.path(), info.IsDirectory() ? Entry::Kind::Folder : Entry::Kind::File,
            std::max<int64_t>(info.size(), 0), info.mtime().time_since_epoch().count()};
}

Result<std::shared_ptr<int>> openDescriptor(std::string_view action, const std::string& path)
{
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return systemFailure(action, path, errno);
    return std::shared_ptr<int>(new int(descriptor), [](const int* held) {
        ::close(*held);
        delete held;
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
    return explained("read", path, m_files->GetFileInfo(path)).Map(toEntry);
}

Result<std::vector<Entry>> Storage::list(const std::string& folder)
{
    arrow::fs::FileSelector selector;
    selector.base_dir = folder;
    selector.allow_not_found = true;
    ARROW_ASSIGN_OR_RAISE(const auto infos,
                          explained("list", folder, m_files->GetFileInfo(selector)));
    std::vector<Entry> entries(infos.size());
    std::ranges::transform(infos, entries.begin(), toEntry);
    std::ranges::sort(entries, {}, &Entry::path);
    return entries;
}

Result<std::shared_ptr<arrow::io::RandomAccessFile>> Storage::openRead(const std::string& path)
{
    return explained("read", path, m_files->OpenInputFile(path));
}

Result<std::shared_ptr<arrow::io::OutputStream>> Storage::openWrite(const std::string& path)
{
    return explained("write", path, m_files->OpenOutputStream(path));
}

Status Storage::makeFolder(const std::string& path)
{
    return explained("create", path, m_files->CreateDir(path));
}

Status Storage::remove(const std::string& path)
{
    // Unlike Arrow's calls, this one never follows a link.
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

Status Storage::sync(const std::string& path)
{
    ARROW_ASSIGN_OR_RAISE(const auto descriptor, openDescriptor("sync", path));
    return ::fsync(*descriptor) == 0 ? Status::OK() : systemFailure("sync", path, errno);
}

Result<Lock> Storage::tryLock(const std::string& path, LockMode mode)
{
    ARROW_ASSIGN_OR_RAISE(const auto descriptor, openDescriptor("lock", path));
    if (::flock(*descriptor, (mode == LockMode::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0)
        return Lock(descriptor);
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
    return Scratch{*output, *input};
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

std::string absolutePath(const std::string& path)
{
    std::error_code error;
    const auto absolute = std::filesystem::absolute(path, error);
    const auto resolved = std::filesystem::weakly_canonical(absolute, error);
    std::string text = error ? absolute.lexically_normal() : resolved;
    if (text.size() > 1 && text.ends_with('/'))
        text.pop_back();
    return text;
}

std::string childPath(const std::string& folder, std::string_view name)
{
    if (name.empty())
        return folder;
    return fmt::format("{}{}{}", folder, folder.empty() || folder.ends_with('/') ? "" : "/", name);
}

std::string parentPath(std::string_view path)
{
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "" : std::string(path.substr(0, slash ? slash : 1));
}

std::string baseName(std::string_view path)
{
    return std::string(path.substr(path.rfind('/') + 1));
}

std::string uniqueToken()
{
    std::random_device source;
    return fmt::format("{:08x}{:08x}", source(), source());
}

} // namespace bucketscope
