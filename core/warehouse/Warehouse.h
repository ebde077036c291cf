#pragma once

#include "core/warehouse/TableSnapshot.h"

namespace bucketscope {

/// How closely to look at a folder that has no definition of ours.
enum class Survey {
    /// The columns come from the first few files and what is remembered. Enough to draw the tree.
    Quick,
    /// Every file that is not remembered is asked for its columns. Queries need this.
    Complete,
};

/// The catalog of a warehouse folder. It remembers nothing, so it sees what other processes do,
/// and copies may be used on any thread. docs/storage.md describes what is on disk.
class Warehouse {
public:
    /// No folder at all: an empty default database that refuses every change.
    explicit Warehouse(StoragePtr storage) : m_storage(std::move(storage)) {}
    /// Creates the folder if it is missing, and finishes or clears away what a crash left.
    static Result<Warehouse> open(StoragePtr storage, const std::string& folder);

    /// The tables at `path`, read-only: not one byte under it changes. It may be anyone's
    /// warehouse, database, table, partition or file.
    static Result<Warehouse> browse(StoragePtr storage, const std::string& path, const Job& job);
    /// open() for an empty folder or a warehouse of ours, and browse() for anything else.
    static Result<Warehouse> openOrBrowse(StoragePtr storage, const std::string& path,
                                          const Job& job);

    bool isBrowsed() const { return m_browsed != nullptr; }
    /// Where a browsed table is, or "".
    std::string pathOf(const TableName& name) const;
    /// Has a browsed table read as `definition` says, or by its files again if that is null.
    void declare(const TableName& name, std::shared_ptr<const TableDefinition> definition);

    const StoragePtr& storage() const { return m_storage; }
    /// For every change to the warehouse: it refuses one that a link or `..` would lead outside.
    StoragePtr confinedStorage() const;
    const std::string& root() const { return m_root; }

    /// In name order, with "default".
    Result<std::vector<std::string>> databases() const;
    /// In name order.
    Result<std::vector<std::string>> tables(const std::string& database) const;
    Result<bool> hasDatabase(const std::string& database) const;
    Result<bool> hasTable(const TableName& name) const;
    /// Fails, with the name that was probably meant, when there is no such database.
    Status checkDatabase(const std::string& database) const;

    /// Lists the table's files, and reads none of their rows.
    Result<OpenTable> openTable(const TableName& name, const Job& job,
                                Survey survey = Survey::Complete) const;

    /// The default database's tables lie at the top, and the others in `name.db`.
    std::string databaseFolder(const std::string& database) const;
    /// Fails, saying why, when nothing may be changed here.
    Status checkWritable() const;
    /// The folder that holds the table's definition. Fails when there is no such table.
    Result<std::string> homeOf(const TableName& name) const;

private:
    StoragePtr m_storage;
    std::string m_root;
    std::shared_ptr<const std::map<TableName, std::string>> m_browsed;
    std::map<TableName, std::shared_ptr<const TableDefinition>> m_declared;
};

/// One table, partition or file on its own, read-only. It is read as `declared` if that is set, or
/// else by our definition of it, or else as its files turn out to be.
Result<OpenTable> openFolder(const StoragePtr& storage, const std::string& path, const Job& job,
                             const std::shared_ptr<const TableDefinition>& declared = nullptr,
                             Survey survey = Survey::Complete);

} // namespace bucketscope
