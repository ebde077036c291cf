#pragma once

#include "core/warehouse/Warehouse.h"

namespace bucketscope {

// Changes to which databases and tables there are. Each takes effect with one rename.

Status createDatabase(const Warehouse& warehouse, const std::string& name,
                      const std::string& comment, const Job& job);
Result<std::string> databaseComment(const Warehouse& warehouse, const std::string& name);
/// The files of external tables stay, as does anything in the folder that is not ours.
Status dropDatabase(const Warehouse& warehouse, const std::string& name, bool withTables,
                    const Job& job);

/// The files of an external table stay.
Status dropTable(const Warehouse& warehouse, const TableName& name, const Job& job);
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
/// Makes the folder `home` the table `name`, creating the database if it is missing.
Status installHome(const Warehouse& warehouse, const std::string& home, const TableName& name,
                   bool holdsData, const Job& job);

/// The home of a table that may be changed.
Result<std::string> writableHome(const Warehouse& warehouse, const TableName& name);
/// The lock that makes its holder a table's only writer.
Result<Lock> lockForWriting(Storage& storage, const std::string& home, const Job& job);

/// Finishes or clears away what crashed writers left. What is in use, or cannot be changed, is
/// passed over: readers see the right rows without this, and the next writer tries again.
void recoverWarehouse(const Warehouse& warehouse);

} // namespace bucketscope
