#include "core/delta/DeltaLog.h"

#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/delta/Checkpoint.h"

#include <algorithm>
#include <ranges>

namespace bucketscope {
namespace {

constexpr size_t versionDigits = 20;

std::optional<int64_t> versionOfCommit(const Entry& file)
{
    const std::string name = baseName(file.path);
    if (name.size() <= versionDigits || name.substr(versionDigits) != ".json")
        return std::nullopt;
    const auto version = toNumber<int64_t>(name.substr(0, versionDigits));
    return version >= 0 && version < INT64_MAX ? version : std::nullopt;
}

struct Replay {
    DeltaState state;
    bool hasProtocol = false;
    bool hasMetadata = false;

    void apply(DeltaCommit commit)
    {
        hasProtocol = hasProtocol || commit.protocol;
        hasMetadata = hasMetadata || commit.metadata;
        if (commit.protocol)
            state.protocol = std::move(*commit.protocol);
        if (commit.metadata)
            state.metadata = std::move(*commit.metadata);
        for (const DeltaFile& file : commit.removed) {
            const std::string path = file.path();
            const auto live = state.files.find(path);
            if (live != state.files.end() && live->second.deletionVector == file.deletionVector)
                state.files.erase(live);
            state.removed[path] = file.time > 0 ? file.time : commit.operation.time.value_or(0);
        }
        for (DeltaFile& file : commit.added) {
            const std::string path = file.path();
            state.files[path] = std::move(file);
        }
    }
};

Status checkFeatures(const std::vector<std::string>& features,
                     std::initializer_list<std::string_view> known, std::string_view verb)
{
    for (const std::string& feature : features) {
        if (std::ranges::count(known, feature) == 0)
            return fail("Bucketscope cannot {} a Delta table with the feature {}", verb, feature);
    }
    return Status::OK();
}

Status checkReadable(const DeltaState& state)
{
    if (state.protocol.reader < 1 || state.protocol.reader > 3)
        return fail("Bucketscope cannot read Delta's reader version {}", state.protocol.reader);
    ARROW_RETURN_NOT_OK(checkFeatures(
        state.protocol.readerFeatures,
        {"timestampNtz", "columnMapping", "v2Checkpoint", "vacuumProtocolCheck", "deletionVectors"},
        "read"));
    if (state.metadata.provider != "parquet")
        return fail("Bucketscope cannot read a Delta table of {} files", state.metadata.provider);
    for (const auto& [path, file] : state.files) {
        if (!file.deletionVector.empty()) {
            return fail("Bucketscope cannot read Delta's deletionVectors, and {} has one. Apply "
                        "them in Spark with REORG TABLE ... APPLY (PURGE).",
                        path);
        }
        if (path.find("://") != std::string::npos)
            return fail("The log names {}, and Bucketscope reads only local files", path);
    }
    return Status::OK();
}

} // namespace

Status DeltaState::checkWritable() const
{
    if (protocol.writer > 2 && protocol.writer != 7) {
        return fail("Bucketscope cannot change a Delta table of writer version {}, which may have "
                    "CHECK constraints, a change data feed or generated columns",
                    protocol.writer);
    }
    ARROW_RETURN_NOT_OK(
        checkFeatures(protocol.writerFeatures, {"appendOnly", "invariants"}, "change"));
    if (!schema.constraint.empty())
        return fail("Bucketscope cannot change a Delta table with {}", schema.constraint);
    return Status::OK();
}

DeltaLog::DeltaLog(StoragePtr storage, const std::string& tableFolder)
    : m_storage(std::move(storage)), m_folder(childPath(tableFolder, folderName))
{
}

Result<bool> DeltaLog::exists() const
{
    return m_storage->stat(m_folder).Map([](const Entry& entry) { return entry.isFolder(); });
}

std::string DeltaLog::pathOf(int64_t version) const
{
    return childPath(m_folder, fmt::format("{:0{}}.json", version, versionDigits));
}

Result<DeltaCommit> DeltaLog::readCommit(int64_t version) const
{
    const std::string path = pathOf(version);
    ARROW_ASSIGN_OR_RAISE(const std::string text, m_storage->readText(path));
    if (trimmed(text).empty())
        return fail("{} is empty, so what that commit did is unknown", path);
    return about(path, parseDeltaCommit(text));
}

Result<DeltaState> DeltaLog::replay(std::optional<int64_t> version, const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(const auto files, m_storage->list(m_folder));
    const std::vector<Checkpoint> checkpoints = completeCheckpoints(files);
    int64_t newest = checkpoints.empty() ? -1 : checkpoints.front().version;
    for (const Entry& file : files)
        newest = std::max(newest, versionOfCommit(file).value_or(-1));
    if (newest < 0)
        return fail("It looks like a Delta table, but its {} holds no commit", folderName);
    const int64_t wanted = version.value_or(newest);
    if (wanted < 0 || wanted > newest)
        return fail("There is no version {}. The newest is {}.", wanted, newest);

    // A damaged checkpoint does no harm while the commits before it are there.
    Replay replay;
    Status damage;
    for (const Checkpoint& checkpoint : checkpoints) {
        if (checkpoint.version > wanted)
            continue;
        const Status status = readCheckpoint(m_storage, checkpoint, job, [&](DeltaCommit actions) {
            replay.apply(std::move(actions));
        });
        ARROW_RETURN_NOT_OK(job.check());
        if (status.ok()) {
            replay.state.version = checkpoint.version;
            break;
        }
        damage &= status;
        replay = {};
    }
    for (int64_t& reached = replay.state.version; reached < wanted; ++reached) {
        ARROW_RETURN_NOT_OK(job.check());
        Result<DeltaCommit> commit = readCommit(reached + 1);
        if (!commit.ok() && !m_storage->stat(pathOf(reached + 1)).ValueOr(files[0]).exists()) {
            return damage & fail("Version {} cannot be read: the log lacks commit {}, and has no "
                                 "checkpoint that stands for it",
                                 wanted, reached + 1);
        }
        ARROW_RETURN_NOT_OK(commit);
        replay.apply(commit.MoveValueUnsafe());
    }
    if (!replay.hasProtocol || !replay.hasMetadata)
        return fail("The Delta log has no {}", replay.hasProtocol ? "metaData" : "protocol");
    DeltaState& state = replay.state;
    ARROW_RETURN_NOT_OK(checkReadable(state));
    ARROW_RETURN_NOT_OK(readDeltaSchema(state.protocol, state.metadata).Value(&state.schema));
    return std::move(state);
}

Result<DeltaState> DeltaLog::read(std::optional<int64_t> version, const Job& job) const
{
    return about(parentPath(m_folder), replay(version, job));
}

Result<std::vector<DeltaVersion>> DeltaLog::history(int64_t limit, const Job& job) const
{
    ARROW_ASSIGN_OR_RAISE(const auto files, m_storage->list(m_folder));
    std::vector<DeltaVersion> versions;
    for (const Entry& file : std::views::reverse(files)) {
        if (const auto number = versionOfCommit(file); number && std::ssize(versions) < limit)
            versions.push_back({*number, {.time = file.modified / 1'000'000}});
    }
    ARROW_RETURN_NOT_OK(parallelFor(versions.size(), job, [&](size_t i) {
        ARROW_ASSIGN_OR_RAISE(DeltaCommit commit, readCommit(versions[i].number));
        if (!commit.operation.time)
            commit.operation.time = versions[i].operation.time;
        versions[i].operation = std::move(commit.operation);
        return Status::OK();
    }));
    return versions;
}

Result<int64_t> DeltaLog::versionAt(std::string_view time, const Job& job) const
{
    const auto micros = parseLoggedTime(time);
    if (!micros)
        return fail("'{}' is no time. Write it as '2025-01-31 10:00:00', in UTC.", time);
    ARROW_ASSIGN_OR_RAISE(const auto versions, history(INT64_MAX, job));
    for (const DeltaVersion& version : versions) {
        if (*version.operation.time <= *micros / 1000)
            return version.number;
    }
    return fail("The log has no commit from {} UTC or before. DESCRIBE HISTORY lists them.", time);
}

Result<int64_t> DeltaLog::commit(const std::string& draft, int64_t readVersion,
                                 const ConflictCheck& check, const Job& job) const
{
    for (int64_t version = readVersion + 1;; ++version) {
        ARROW_RETURN_NOT_OK(job.check());
        const Status taken = m_storage->renameIfAbsent(draft, pathOf(version));
        if (taken.ok())
            return version;
        if (!taken.IsAlreadyExists())
            return taken;
        ARROW_ASSIGN_OR_RAISE(const DeltaCommit winner, readCommit(version));
        if (const Status conflict = check(winner); !conflict.ok()) {
            return fail("Another writer committed version {} meanwhile, and {}. Nothing was "
                        "changed: run the statement again.",
                        version, conflict.message());
        }
    }
}

int64_t deltaTimeNow()
{
    return nanosecondsNow() / 1'000'000;
}

} // namespace bucketscope
