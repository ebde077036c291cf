#include "tests/support/FaultyStorage.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

namespace bucketscope::testing {

using InputPtr = std::shared_ptr<arrow::io::RandomAccessFile>;
using OutputPtr = std::shared_ptr<arrow::io::OutputStream>;

class FaultyStorage::Input : public arrow::io::RandomAccessFile {
public:
    Input(Watcher watcher, std::string path, InputPtr file)
        : m_watcher(std::move(watcher)), m_path(std::move(path)), m_file(std::move(file))
    {
    }

    Status Close() override { return m_file->Close(); }
    bool closed() const override { return m_file->closed(); }
    Result<int64_t> Tell() const override { return m_file->Tell(); }
    Status Seek(int64_t position) override { return m_file->Seek(position); }
    Result<int64_t> GetSize() override { return m_file->GetSize(); }
    // Arrow makes ReadAt() of these, under a lock.
    Result<int64_t> Read(int64_t bytes, void* out) override
    {
        ARROW_RETURN_NOT_OK(m_watcher(Call::Read, m_path));
        return m_file->Read(bytes, out);
    }
    Result<std::shared_ptr<arrow::Buffer>> Read(int64_t bytes) override
    {
        ARROW_RETURN_NOT_OK(m_watcher(Call::Read, m_path));
        return m_file->Read(bytes);
    }

private:
    Watcher m_watcher;
    std::string m_path;
    InputPtr m_file;
};

class FaultyStorage::Output : public arrow::io::OutputStream {
public:
    Output(FaultyStorage& storage, std::string path, OutputPtr file)
        : m_storage(storage), m_path(std::move(path)), m_file(std::move(file))
    {
    }

    bool closed() const override { return m_file->closed(); }
    Result<int64_t> Tell() const override { return m_file->Tell(); }
    Status Close() override { return m_storage.ask(Call::Close, m_path) & m_file->Close(); }
    Status Write(const void* data, int64_t bytes) override
    {
        Status allowed = m_storage.ask(Call::Write, m_path);
        if (m_storage.m_room.fetch_sub(bytes) < bytes)
            allowed &= Status::IOError("No space left on device");
        // A write that fails may have been done in part.
        return allowed & m_file->Write(data, allowed.ok() ? bytes : bytes / 2);
    }

private:
    FaultyStorage& m_storage;
    std::string m_path;
    OutputPtr m_file;
};

Status FaultyStorage::ask(Call call, const std::string& path) const
{
    return m_watcher ? m_watcher(call, path) : Status::OK();
}

Status FaultyStorage::note(const Status& made, const std::function<void(DiskImage&)>& tell)
{
    const std::scoped_lock lock(m_mutex);
    if (made.ok() && m_image)
        tell(*m_image);
    return made;
}

void FaultyStorage::cutPower(unsigned seed)
{
    m_image->cutPower(seed);
    m_image.reset();
}

Result<Entry> FaultyStorage::stat(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::Stat, path));
    return Storage::stat(path);
}

Result<std::vector<Entry>> FaultyStorage::list(const std::string& folder)
{
    ARROW_RETURN_NOT_OK(ask(Call::List, folder));
    return Storage::list(folder);
}

Result<InputPtr> FaultyStorage::openRead(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::OpenRead, path));
    ARROW_ASSIGN_OR_RAISE(InputPtr file, Storage::openRead(path));
    return m_watcher ? std::make_shared<Input>(m_watcher, path, std::move(file)) : file;
}

Result<OutputPtr> FaultyStorage::openWrite(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::OpenWrite, path));
    const Result<OutputPtr> file = Storage::openWrite(path);
    ARROW_RETURN_NOT_OK(note(file.status(), [&](DiskImage& disk) { disk.openedToWrite(path); }));
    return std::make_shared<Output>(*this, path, *file);
}

Status FaultyStorage::makeFolder(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::MakeFolder, path));
    return note(Storage::makeFolder(path), [&](DiskImage& disk) { disk.madeFolder(path); });
}

Status FaultyStorage::remove(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::Remove, path));
    return note(Storage::remove(path), [&](DiskImage& disk) { disk.removed(path); });
}

Status FaultyStorage::rename(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(ask(Call::Rename, from));
    ARROW_RETURN_NOT_OK(ask(Call::Link, to));
    return note(Storage::rename(from, to), [&](DiskImage& disk) { disk.renamed(from, to); });
}

Status FaultyStorage::renameIfAbsent(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(ask(Call::Rename, from));
    ARROW_RETURN_NOT_OK(ask(Call::Link, to));
    return note(Storage::renameIfAbsent(from, to),
                [&](DiskImage& disk) { disk.renamed(from, to); });
}

Status FaultyStorage::link(const std::string& from, const std::string& to)
{
    ARROW_RETURN_NOT_OK(ask(Call::Link, to));
    return note(Storage::link(from, to), [&](DiskImage& disk) { disk.linked(from, to); });
}

Status FaultyStorage::setModified(const std::string& path, int64_t nanoseconds)
{
    ARROW_RETURN_NOT_OK(ask(Call::Touch, path));
    return note(Storage::setModified(path, nanoseconds),
                [&](DiskImage& disk) { disk.touched(path); });
}

Status FaultyStorage::sync(const std::string& path)
{
    ARROW_RETURN_NOT_OK(ask(Call::Sync, path));
    ARROW_ASSIGN_OR_RAISE(const Entry entry, Storage::stat(path));
    return note(entry.exists() ? Status::OK() : Status::IOError("Cannot sync ", path),
                [&](DiskImage& disk) { disk.synced(path); });
}

Result<Lock> FaultyStorage::tryLock(const std::string& path, LockMode mode)
{
    ARROW_RETURN_NOT_OK(ask(Call::Lock, path));
    return Storage::tryLock(path, mode);
}

Result<Storage::Scratch> FaultyStorage::openScratch()
{
    ARROW_RETURN_NOT_OK(ask(Call::OpenWrite, ""));
    ARROW_ASSIGN_OR_RAISE(Scratch scratch, Storage::openScratch());
    scratch.output = std::make_shared<Output>(*this, "", scratch.output);
    return scratch;
}

} // namespace bucketscope::testing
