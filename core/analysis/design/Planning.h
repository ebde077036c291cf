#pragma once

#include "core/query/QueryContext.h"
#include "core/query/QueryPlan.h"
#include "core/sql/Query.h"
#include "core/warehouse/Warehouse.h"

namespace bucketscope {

/// The engine's own planner, on a warehouse in which some tables are replaced by predicted ones.
class TrialPlanner {
public:
    /// Names with no database are in `database`.
    TrialPlanner(Warehouse warehouse, std::string database, Job job)
        : m_warehouse(std::move(warehouse)), m_database(std::move(database)), m_job(std::move(job))
    {
    }

    /// Each of `replacements` stands for the table of its name.
    Result<QueryPlan> plan(const sql::Query& query, const std::vector<SnapshotPtr>& replacements);

    struct Use {
        std::vector<std::string> filtered;
        std::vector<std::string> joined;
    };
    /// Adds the columns of `table` that the query filters or joins on. False if it never reads it.
    Result<bool> addUse(const sql::Query& query, const SnapshotPtr& table, Use& use);

private:
    QueryContext contextWith(const std::vector<SnapshotPtr>& replacements);

    Warehouse m_warehouse;
    std::string m_database;
    Job m_job;
    std::map<TableName, OpenTable> m_opened;
};

bool goesByBucket(const JoinPlan& join);

} // namespace bucketscope
