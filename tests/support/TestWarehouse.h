#pragma once

#include "core/query/Session.h"
#include "tests/support/Testing.h"

#include <QTemporaryDir>

namespace bucketscope::testing {

/// Nothing in a test loses power, and waiting for the disk would be most of its time.
class UnsyncedStorage : public Storage {
public:
    Status sync(const std::string& /*path*/) override { return Status::OK(); }
};

/// A session on a warehouse in a temporary folder.
class TestWarehouse {
public:
    explicit TestWarehouse(StoragePtr storage = std::make_shared<UnsyncedStorage>());

    /// A path in the warehouse, or beside it when it starts with "../".
    std::string path(std::string_view relative = "") const;
    Session& session() { return m_session; }
    /// As a new process would.
    void reopen();

    /// Appends the rows of each statement to `output` as Hive prints them.
    Status run(std::string_view script, std::string& output, const Job& job = {});
    /// The rows of a script that must succeed, with "," between fields and ";" between rows.
    QString rows(std::string_view script);
    /// The message of a script that must fail, with its line and column.
    QString error(std::string_view script);
    /// Of the last statement that ran.
    const StatementResult& last() const { return m_last; }
    QString plan() const;
    /// Every file below a folder with its size, hidden ones too, a line each.
    QString files(std::string_view relative = "") const;

private:
    QTemporaryDir m_folder;
    StoragePtr m_storage;
    Session m_session;
    StatementResult m_last;
};

} // namespace bucketscope::testing
