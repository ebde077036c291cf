#include "core/warehouse/Location.h"

#include "core/base/s3/S3Path.h"
#include "core/warehouse/Folders.h"

namespace bucketscope {
namespace {

/// A folder that we create must not lie where an overwrite, a drop or recovery of something else
/// would take its files.
Status checkStandsApart(const Warehouse& warehouse, const std::string& location)
{
    for (std::string folder = location; folders::isInside(folder, warehouse.root());
         folder = parentPath(folder)) {
        const std::string name = baseName(folder);
        if (name.starts_with(".bucketscope") || name.starts_with("_bucketscope") ||
            name == folders::external)
            return fail("LOCATION cannot lie in {}, a name that Bucketscope keeps for itself",
                        name);
        for (const std::string_view marker : {folders::tableFile, folders::ownedMarker}) {
            ARROW_ASSIGN_OR_RAISE(const Entry found,
                                  warehouse.storage()->stat(childPath(folder, marker)));
            if (found.exists()) {
                return fail("LOCATION lies in {}, where another table would take its files for its "
                            "own. Choose a folder beside that one.",
                            folder);
            }
        }
    }
    return Status::OK();
}

} // namespace

Result<std::string> localPath(const std::string& location)
{
    if (location.find('\0') != std::string::npos)
        return fail("A path cannot hold a NUL character");
    if (constexpr std::string_view scheme = "file:"; location.starts_with(scheme))
        return absolutePath(location.substr(scheme.size()));
    if (const size_t end = location.find("://"); end != std::string::npos && !isS3Path(location)) {
        return fail("{}:// paths are not supported. Copy the files to this computer or to S3, and "
                    "give that path.",
                    location.substr(0, end));
    }
    if (location.empty())
        return fail("The path is empty");
    return absolutePath(location);
}

Result<std::string> storedLocation(const Warehouse& warehouse, const TableName& name,
                                   const TableDefinition& definition)
{
    Storage& storage = *warehouse.storage();
    const std::string usual = childPath(warehouse.databaseFolder(name.database), name.table);
    std::string folder = usual;
    if (!definition.location.empty()) {
        ARROW_ASSIGN_OR_RAISE(folder, localPath(definition.location));
        ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(folder));
        if (entry.isFile())
            return fail("LOCATION must be a folder, and {} is a file", folder);
        if (!entry.exists() && definition.location.find_first_of("/.") != 0 &&
            definition.location.find(':') == std::string::npos)
            folder = absolutePath(childPath(warehouse.root(), definition.location));
    }
    if (!definition.external) {
        if (isS3Path(folder))
            return fail("Bucketscope only reads from S3. Use CREATE EXTERNAL TABLE.");
        if (folder == usual)
            return "";
        ARROW_ASSIGN_OR_RAISE(const auto entries, storage.list(folder));
        if (!entries.empty()) {
            return fail("{} already holds files, which a managed table could delete. Read them "
                        "with CREATE EXTERNAL TABLE.",
                        folder);
        }
    }
    if (!folders::isInside(folder, warehouse.root()))
        return folder;
    ARROW_ASSIGN_OR_RAISE(const Entry entry, storage.stat(folder));
    if (!entry.exists())
        ARROW_RETURN_NOT_OK(checkStandsApart(warehouse, folder));
    return folder.substr(warehouse.root().size() + 1);
}

} // namespace bucketscope
