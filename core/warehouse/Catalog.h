#pragma once

#include "core/warehouse/Dropping.h"

namespace bucketscope {

// Changes to which databases and tables there are. Each takes effect with one rename.

Status createDatabase(const Warehouse& warehouse, const std::string& name,
                      const std::string& comment, const Job& job);
Result<std::string> databaseComment(const Warehouse& warehouse, const std::string& name);
Result<std::string> readDatabaseComment(Storage& storage, const std::string& file);
Status renameTable(const Warehouse& warehouse, const TableName& from, const TableName& to,
                   const Job& job);

/// A hidden folder in which to build a table. Recovery leaves it alone while `lock` is held.
struct NewHome {
    std::string folder;
    Lock lock;
};
Result<NewHome> makeNewHome(const Warehouse& warehouse, const Job& job);

/// Fails unless a table may take this name. `holdsData` when its files will lie in its home.
Status checkNameIsFree(const Warehouse& warehouse, const TableName& name, bool holdsData);

// For a caller that holds lockNames().
Status addDatabase(const Warehouse& warehouse, const std::string& name, const std::string& comment);
/// Makes the folder `home` the table `name`, creating the database if it is missing.
Status placeHome(const Warehouse& warehouse, const std::string& home, const TableName& name,
                 bool holdsData);

/// Keeps others from adding or removing names and from tidying the trash. Take it after a table's
/// locks.
Result<Lock> lockNames(const Warehouse& warehouse, const Job& job);
/// A free name for what is being built or deleted. Recovery deletes it unless it is locked.
std::string transientFolder(const Warehouse& warehouse);
/// Waits until no one reads or writes the table, and keeps it so.
Result<std::vector<Lock>> lockWholly(Storage& storage, const std::string& home, const Job& job);

/// The home of a table that may be changed.
Result<std::string> writableHome(const Warehouse& warehouse, const TableName& name);
/// The lock that makes its holder a table's only writer.
Result<Lock> lockForWriting(Storage& storage, const std::string& home, const Job& job);

/// Finishes what a crashed writer left in one table, unless the table is in use.
Status recoverTable(const Warehouse& warehouse, const TableName& name);
/// Finishes or clears away what crashed writers left. What is in use, or cannot be changed, is
/// passed over: readers see the right rows without this, and the next writer tries again.
void recoverWarehouse(const Warehouse& warehouse);

} // namespace bucketscope
