#pragma once

#include "core/query/Settings.h"
#include "core/warehouse/TableSnapshot.h"

#include <functional>

namespace bucketscope {

/// What binding, planning and running a query need from the session.
struct QueryContext {
    std::function<Result<OpenTable>(const TableName&)> openTable;
    std::string database;
    Settings settings;
    StoragePtr storage;
    Job job;
    /// Files that were really opened: fewer than planned when a LIMIT ends the query early.
    std::shared_ptr<std::atomic<int64_t>> filesOpened = std::make_shared<std::atomic<int64_t>>();
};

} // namespace bucketscope
