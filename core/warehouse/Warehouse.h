#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// The catalog of a warehouse folder. It remembers nothing, so it sees what other processes do,
/// and copies may be used on any thread. docs/storage.md describes what is on disk.
class Warehouse {
public:
    /// No folder at all: an empty default database that refuses every change.
    explicit Warehouse(StoragePtr storage) : m_storage(std::move(storage)) {}
    /// Creates the folder if it is missing, and finishes or clears away what a crash left.
    static Result<Warehouse> open(StoragePtr storage, const std::string& folder);

    const StoragePtr& storage() const { return m_storage; }
    const std::string& root() const { return m_root; }

    /// In name order, with "default".
    Result<std::vector<std::string>> databases() const;
    /// In name order.
    Result<std::vector<std::string>> tables(const std::string& database) const;
    Result<bool> hasDatabase(const std::string& database) const;
    Result<bool> hasTable(const TableName& name) const;
    /// Fails, with the name that was probably meant, when there is no such database.
    Status checkDatabase(const std::string& database) const;

    /// Lists the table's files and reads none of them.
    Result<OpenTable> openTable(const TableName& name, const Job& job) const;

    /// The default database's tables lie at the top, and the others in `name.db`.
    std::string databaseFolder(const std::string& database) const;
    /// The folder that holds the table's definition. Fails when there is no such table.
    Result<std::string> homeOf(const TableName& name) const;

private:
    StoragePtr m_storage;
    std::string m_root;
};

/// A table's folder on its own, read-only: nothing in it changes.
Result<OpenTable> openFolder(Storage& storage, const std::string& folder, const Job& job);

} // namespace bucketscope
