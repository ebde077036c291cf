#pragma once

#include "core/base/Storage.h"
#include "core/delta/DeltaSchema.h"

#include <functional>

namespace bucketscope {

/// A Delta table at one version.
struct DeltaState {
    int64_t version = -1;
    DeltaProtocol protocol;
    DeltaMetadata metadata;
    DeltaSchema schema;
    /// The live files, by their paths.
    std::map<std::string, DeltaFile> files;
    /// When each of the others was removed, as far as the log remembers.
    std::map<std::string, int64_t> removed;

    /// Refuses, by name, what a writer would have to honour and we do not.
    Status checkWritable() const;
};

struct DeltaVersion {
    int64_t number = 0;
    DeltaOperation operation; ///< Always with a time.
};

/// The `_delta_log` in a table's folder. It remembers nothing. Thread-safe.
class DeltaLog {
public:
    static constexpr std::string_view folderName = "_delta_log";

    DeltaLog(StoragePtr storage, const std::string& tableFolder);

    const std::string& folder() const { return m_folder; }
    Result<bool> exists() const;
    /// The newest version, unless one is given. Refuses, by name, what we could misread.
    Result<DeltaState> read(std::optional<int64_t> version, const Job& job) const;
    /// The newest `limit` commits that the log still holds, newest first.
    Result<std::vector<DeltaVersion>> history(int64_t limit, const Job& job) const;
    /// The newest version that was committed by then.
    Result<int64_t> versionAt(std::string_view time, const Job& job) const;

    /// Fails if another writer's commit makes ours wrong.
    using ConflictCheck = std::function<Status(const DeltaCommit&)>;
    /// Makes the synced file `draft` the first free version after `readVersion`, and returns that.
    /// It never replaces a commit. The caller syncs folder().
    Result<int64_t> commit(const std::string& draft, int64_t readVersion,
                           const ConflictCheck& check, const Job& job) const;

private:
    std::string pathOf(int64_t version) const;
    Result<DeltaCommit> readCommit(int64_t version) const;
    Result<DeltaState> replay(std::optional<int64_t> version, const Job& job) const;

    StoragePtr m_storage;
    std::string m_folder;
};

/// Milliseconds since 1970.
int64_t deltaTimeNow();

} // namespace bucketscope
