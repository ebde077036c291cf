#include "core/warehouse/Journal.h"

#include "core/warehouse/Folders.h"
#include "core/warehouse/JsonFile.h"
#include "core/warehouse/Trash.h"

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

using nlohmann::json;

constexpr std::string_view journalName = "journal.json";
/// New files may take the names of retired ones, so none moves in until this folder is there to
/// say that all of those have gone.
constexpr std::string_view allRetired = "all-retired";

Result<Journal> decode(const json& content)
{
    Journal journal;
    content.at("new_folders").get_to(journal.newFolders);
    content.at("retired_files").get_to(journal.retiredFiles);
    content.at("dropped_folders").get_to(journal.droppedFolders);
    std::vector<std::string> moved;
    for (const json& move : content.at("moves")) {
        journal.moves.push_back({move.at(0), move.at(1), move.at(2)});
        moved.push_back(journal.moves.back().from);
        moved.push_back(journal.moves.back().to);
    }
    for (const auto* paths :
         {&journal.newFolders, &journal.retiredFiles, &journal.droppedFolders, &moved}) {
        for (const std::string& path : *paths) {
            if (!folders::staysInside(path))
                return fail("'{}' lies outside the table", path);
        }
    }
    return journal;
}

std::string sourceOf(const TablePlace& place, const Journal::Move& move)
{
    return move.staged ? place.staged(move.from) : childPath(place.data, move.from);
}

/// Every folder whose entries the journal changes.
Result<std::set<std::string>> touchedFolders(const Journal& journal, const TablePlace& place)
{
    std::set<std::string> relative(journal.newFolders.begin(), journal.newFolders.end());
    for (const auto* paths : {&journal.retiredFiles, &journal.droppedFolders}) {
        for (const std::string& path : *paths)
            relative.insert(parentPath(path));
    }
    for (const Journal::Move& move : journal.moves)
        relative.insert({parentPath(move.to), parentPath(move.staged ? move.to : move.from)});

    std::set<std::string> touched = {place.staged()};
    const std::string top = absolutePath(place.data);
    for (std::string folder : relative) {
        const std::string real = absolutePath(childPath(place.data, folder));
        if (real != top && !folders::isInside(real, top))
            return fail("{} is a link to {}, outside the table, so it is read-only", folder, real);
        while (touched.insert(childPath(place.data, folder)).second && !folder.empty())
            folder = parentPath(folder);
    }
    return touched;
}

Status syncAll(Storage& storage, const std::set<std::string>& paths)
{
    for (const std::string& path : paths) {
        ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(path));
        if (entry.exists())
            ARROW_RETURN_NOT_OK(storage.sync(path));
    }
    return Status::OK();
}

Status moveIfThere(Storage& storage, const std::string& from, const std::string& to)
{
    ARROW_ASSIGN_OR_RAISE(const Entry source, storage.stat(from));
    return source.exists() ? storage.rename(from, to) : Status::OK();
}

/// With the partition folders above it that this leaves empty.
Status dropFolder(Storage& storage, const TablePlace& place, std::string folder)
{
    while (!folder.empty()) {
        ARROW_RETURN_NOT_OK(storage.remove(childPath(place.data, folder)));
        folder = parentPath(folder);
        ARROW_ASSIGN_OR_RAISE(const auto rest, storage.list(childPath(place.data, folder)));
        if (!rest.empty())
            break;
    }
    return Status::OK();
}

Status makeFolders(Storage& storage, const TablePlace& place, const Journal& journal)
{
    if (journal.makesDataFolder()) {
        ARROW_RETURN_NOT_OK(storage.makeFolder(place.data));
        ARROW_RETURN_NOT_OK(storage.syncUpTo(parentPath(place.data), place.root));
    }
    std::set<std::string> parents;
    for (std::string folder : journal.newFolders) {
        ARROW_RETURN_NOT_OK(storage.makeFolder(childPath(place.data, folder)));
        while (!folder.empty()) {
            folder = parentPath(folder);
            parents.insert(childPath(place.data, folder));
        }
    }
    return syncAll(storage, parents);
}

Status retire(Storage& storage, const TablePlace& place, const std::vector<std::string>& files,
              const std::set<std::string>& touched)
{
    ARROW_ASSIGN_OR_RAISE(const Entry done, storage.stat(place.staged(allRetired)));
    if (!done.exists()) {
        for (size_t i = 0; i < files.size(); ++i) {
            ARROW_RETURN_NOT_OK(moveIfThere(storage, childPath(place.data, files[i]),
                                            Journal::retiredPath(place.staged(), i)));
        }
        ARROW_RETURN_NOT_OK(syncAll(storage, touched));
        ARROW_RETURN_NOT_OK(storage.makeFolder(done.path));
    }
    return storage.sync(place.staged());
}

} // namespace

std::string TablePlace::staged(std::string_view name) const
{
    return childPath(childPath(home, folders::staging), name);
}

Result<std::optional<Journal>> Journal::read(Storage& storage, const std::string& staging)
{
    ARROW_ASSIGN_OR_RAISE(const Entry file, storage.stat(childPath(staging, journalName)));
    if (!file.exists())
        return std::nullopt;
    ARROW_ASSIGN_OR_RAISE(Journal journal, readJson(storage, file.path, decode));
    return std::optional(std::move(journal));
}

std::string Journal::retiredPath(const std::string& staging, size_t index)
{
    return childPath(staging, fmt::format("retired-{}", index));
}

bool Journal::makesDataFolder() const
{
    return moves.size() == 1 && moves[0].to == folders::ownedMarker;
}

Status Journal::write(Storage& storage, const TablePlace& place) const
{
    // What publishing would refuse must be refused while the change can still be called off.
    ARROW_RETURN_NOT_OK(touchedFolders(*this, place));
    json list = json::array();
    for (const auto& [from, to, staged] : moves)
        list.push_back(json::array({from, to, staged}));
    const std::string draft = place.staged("journal.draft");
    ARROW_RETURN_NOT_OK(writeJson(storage, draft,
                                  {{"new_folders", newFolders},
                                   {"retired_files", retiredFiles},
                                   {"moves", std::move(list)},
                                   {"dropped_folders", droppedFolders}}));
    ARROW_RETURN_NOT_OK(storage.sync(place.staged()));
    ARROW_RETURN_NOT_OK(storage.sync(place.home));
    ARROW_RETURN_NOT_OK(storage.rename(draft, place.staged(journalName)));
    return storage.sync(place.staged());
}

Status Journal::withdraw(Storage& storage, const TablePlace& place)
{
    ARROW_RETURN_NOT_OK(storage.remove(place.staged(journalName)));
    return storage.sync(place.staged());
}

Status Journal::publish(Storage& storage, const TablePlace& place) const
{
    ARROW_ASSIGN_OR_RAISE(const auto touched, touchedFolders(*this, place));
    ARROW_RETURN_NOT_OK(makeFolders(storage, place, *this));
    if (!retiredFiles.empty())
        ARROW_RETURN_NOT_OK(retire(storage, place, retiredFiles, touched));
    for (const Move& move : moves) {
        ARROW_RETURN_NOT_OK(
            moveIfThere(storage, sourceOf(place, move), childPath(place.data, move.to)));
    }
    for (const std::string& folder : droppedFolders)
        ARROW_RETURN_NOT_OK(dropFolder(storage, place, folder));
    ARROW_RETURN_NOT_OK(moveIfThere(storage, place.staged(folders::tableFile),
                                    childPath(place.home, folders::tableFile)));
    ARROW_RETURN_NOT_OK(storage.sync(place.home));
    ARROW_RETURN_NOT_OK(syncAll(storage, touched));

    ARROW_ASSIGN_OR_RAISE(const Entry label, storage.stat(place.staged(TrashEntry::labelName)));
    if (label.exists())
        return moveToTrash(storage, place.root, place.staged());
    // The journal goes first: with the rest gone, it would retire the new files.
    ARROW_RETURN_NOT_OK(withdraw(storage, place));
    return storage.remove(place.staged());
}

Result<Journal::Pending> Journal::pending(Storage& storage, const TablePlace& place) const
{
    Pending pending;
    if (makesDataFolder())
        return pending;
    ARROW_ASSIGN_OR_RAISE(const Entry retired, storage.stat(place.staged(allRetired)));
    if (!retired.exists())
        pending.stale = retiredFiles;
    for (const Move& move : moves) {
        ARROW_ASSIGN_OR_RAISE(Entry source, storage.stat(sourceOf(place, move)));
        if (source.exists())
            pending.waiting.emplace_back(move.to, std::move(source));
    }
    return pending;
}

} // namespace bucketscope
