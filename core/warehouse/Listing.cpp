#include "core/warehouse/Listing.h"

#include "core/base/Parallel.h"
#include "core/table/FileName.h"
#include "core/table/PartitionPath.h"
#include "core/warehouse/Acid.h"

#include <algorithm>

namespace bucketscope {
namespace {

Result<std::vector<Entry>> collectFiles(Storage& storage, const std::string& folder, int depth,
                                        const Job& job)
{
    constexpr int deepest = 24;
    if (depth > deepest)
        return fail("{} lies more than {} folders deep. Is there a loop of links?", folder,
                    deepest);
    ARROW_ASSIGN_OR_RAISE(auto entries, storage.list(folder));
    std::vector<std::string> subfolders;
    for (const Entry& entry : entries)
        ARROW_RETURN_NOT_OK(refuseTableFormat(entry));
    std::erase_if(entries, [](const Entry& entry) { return isHiddenName(baseName(entry.path)); });
    for (const Entry& entry : entries) {
        if (entry.isFolder())
            subfolders.push_back(entry.path);
    }
    std::vector<std::vector<Entry>> below(subfolders.size());
    Job each = job;
    each.threads = subfolders.size() > 1 ? 1 : job.threads;
    ARROW_RETURN_NOT_OK(parallelFor(below.size(), job, [&](size_t i) {
        return collectFiles(storage, subfolders[i], depth + 1, each).Value(&below[i]);
    }));
    std::vector<Entry> files;
    auto next = below.begin();
    for (Entry& entry : entries) {
        if (entry.isFolder())
            std::ranges::move(*next++, std::back_inserter(files));
        else
            files.push_back(std::move(entry));
    }
    return files;
}

} // namespace

Status refuseTableFormat(const Entry& entry)
{
    const std::string name = baseName(entry.path);
    const auto refuse = [](const std::string& table, std::string_view format) {
        return fail("{} is {} table. Bucketscope cannot read that format, and its files alone "
                    "would give wrong rows.",
                    table, format);
    };
    if (name == "_delta_log") {
        return fail("{} is a Delta table, whose files alone would give wrong rows. Open that very "
                    "folder, or declare it with CREATE TABLE ... USING DELTA LOCATION.",
                    parentPath(entry.path));
    }
    if (name == ".hoodie")
        return refuse(parentPath(entry.path), "a Hudi");
    if (name == "_spark_metadata")
        return refuse(parentPath(entry.path), "a Spark streaming");
    if (name.ends_with(".metadata.json"))
        return refuse(parentPath(parentPath(entry.path)), "an Iceberg");
    return Status::OK();
}

Result<std::vector<Entry>> listAllFiles(Storage& storage, const std::string& folder, const Job& job)
{
    return collectFiles(storage, folder, 0, job);
}

Result<std::vector<Entry>> listDataFiles(Storage& storage, const std::string& folder)
{
    ARROW_ASSIGN_OR_RAISE(auto files, listAllFiles(storage, folder, {.threads = 1}));
    for (const Entry& file : files) {
        const std::string parent = parentPath(file.path);
        if (parent != folder && AcidFolder::parse(baseName(parent))) {
            return fail("{} is a transactional (ACID) table, whose files hold more than its rows. "
                        "Open its folder, or attach it with -t, to read it.",
                        parentPath(parent));
        }
    }
    return files;
}

Result<std::vector<std::string>> listPartitionFolders(Storage& storage, const std::string& folder,
                                                      const Schema& columns, const Job& job)
{
    std::vector<std::string> paths = {""};
    for (const Column& column : columns) {
        for (const std::string& parent : std::exchange(paths, {})) {
            ARROW_RETURN_NOT_OK(job.check());
            ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(childPath(folder, parent)));
            for (const Entry& entry : entries) {
                ARROW_RETURN_NOT_OK(refuseTableFormat(entry));
                const std::string name = baseName(entry.path);
                const auto level = parsePartitionFolder(name);
                if (entry.isFolder() && level && level->column == column.name)
                    paths.push_back(childPath(parent, name));
            }
        }
    }
    return paths;
}

} // namespace bucketscope
