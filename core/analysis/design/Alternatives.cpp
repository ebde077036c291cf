#include "core/analysis/design/Alternatives.h"

#include "core/analysis/design/CutLayout.h"
#include "core/analysis/design/Scanning.h"
#include "core/analysis/design/Scripts.h"
#include "core/analysis/design/WhatIf.h"
#include "core/base/KeyTable.h"
#include "core/base/Text.h"
#include "core/delta/ZOrder.h"

#include <arrow/record_batch.h>

#include <algorithm>

namespace bucketscope {
namespace {

using Names = std::vector<std::string>;

class Predictor {
public:
    Predictor(const StoragePtr& storage, const OpenTable& table, const WorkloadRequest& request,
              const TrialPlanner::Use& use, const Job& job)
        : m_storage(storage), m_table(table), m_request(request), m_use(use), m_job(job),
          m_schema(table.snapshot->definition->allColumns()), m_columns(request.columns)
    {
        if (m_columns.empty())
            m_columns = use.filtered.empty() ? use.joined : use.filtered;
        std::erase_if(m_columns, [&](const std::string& name) {
            const auto index = findColumn(m_schema, name);
            return !index || m_schema[*index].type.isNested();
        });
        m_columns.resize(std::min<size_t>(m_columns.size(), ZOrder::maxColumns));
    }

    Result<Alternatives> predict()
    {
        const Design plainDesign{.hash = m_request.design.hash};
        ARROW_ASSIGN_OR_RAISE(m_whole, WhatIf::scan(m_storage, m_table, plainDesign, m_job));
        ARROW_ASSIGN_OR_RAISE(m_plain, m_whole->predict(plainDesign, m_job));
        if (m_plain->knownRows() == 0)
            return fail("{} has no rows, so every layout reads nothing.", m_plain->name.text());
        ARROW_RETURN_NOT_OK(drawSample());

        add("Your design", designed(m_request.design));
        add("Unsorted", cut({}, false));
        if (!m_columns.empty())
            addByColumns(plainDesign);
        ARROW_RETURN_NOT_OK(m_job.check());
        return std::move(m_result);
    }

private:
    PartitionLevel levelOf(const std::string& column) const
    {
        const bool isDate = m_schema[*findColumn(m_schema, column)].type.isTemporal();
        return {column, isDate ? PartitionLevel::Unit::Month : PartitionLevel::Unit::Value};
    }

    /// The one that makes the fewest folders, as anyone would choose.
    PartitionLevel coarsestLevel() const
    {
        const auto folders = [this](const std::string& column) {
            const std::string name = levelOf(column).name();
            if (!findColumn(m_sample.schema, name))
                return SIZE_MAX;
            std::vector<int32_t> firstRows;
            KeyTable().insert(columnsNamed(m_sample.rows, m_sample.schema, {name}), firstRows);
            return firstRows.size();
        };
        return levelOf(std::ranges::min(m_columns, {}, folders));
    }

    void addByColumns(const Design& plain)
    {
        add("Sorted by " + joined(m_columns, ", "), cut(m_columns, false));
        Design partitioned = plain;
        partitioned.partitions = {coarsestLevel()};
        add("Partitioned by " + partitioned.partitions[0].text(), designed(partitioned));
        Design bucketed = plain;
        bucketed.key = {m_use.joined.empty() ? m_columns[0] : m_use.joined[0]};
        bucketed.buckets = m_request.files;
        add("Bucketed by " + bucketed.key[0], designed(bucketed));
        // A row for each added column shows what it costs the others.
        for (size_t count = std::min<size_t>(2, m_columns.size()); count <= m_columns.size();
             ++count) {
            const Names columns(m_columns.begin(), m_columns.begin() + count);
            add("Z-ordered by " + joined(columns, ", "), cut(columns, true));
            Alternative& added = m_result.layouts.back();
            if (added.table)
                added.summary.script =
                    zOrderScript(m_plain->name, columns, added.table->bytes() / m_request.files);
        }
    }

    void add(std::string name, const Result<SnapshotPtr>& table)
    {
        m_result.layouts.push_back(
            {{std::move(name), table.status().message()}, table.ok() ? *table : nullptr});
    }

    /// Has the columns that the queries test, and those that place a row in any of the layouts.
    Status drawSample()
    {
        Design levels = m_request.design;
        Names names = m_columns;
        for (const Names& more : {m_use.filtered, m_use.joined})
            addNames(names, more);
        std::vector<Design> designs = {m_request.design};
        for (const std::string& column : m_columns) {
            levels.partitions.push_back(levelOf(column));
            designs.push_back({.partitions = {levelOf(column)}});
        }
        Schema known = m_schema;
        for (const Design& design : designs) {
            const auto target = definitionOf(*m_table.snapshot->definition, design);
            if (!target.ok())
                continue;
            known.insert(known.end(), target->partitionColumns.begin(),
                         target->partitionColumns.end());
            addNames(names, design.partitionNames());
            addNames(names, design.key);
            for (const SortColumn& column : target->sortColumns)
                addNames(names, {column.name});
        }
        addNames(names, {m_schema[0].name});
        m_sample.schema = columnsNamed(known, names);
        return readSample(levels);
    }

    Status readSample(const Design& levels)
    {
        constexpr int64_t wantedRows = 500'000;
        ARROW_ASSIGN_OR_RAISE(const int64_t oneIn,
                              thinningFor(m_storage, m_table, wantedRows, m_job));
        m_job.progress->begin("Sampling rows", m_table.snapshot->bytes());
        ARROW_ASSIGN_OR_RAISE(Pieces pieces, readDesigned(m_storage, m_table, levels,
                                                          columnNames(m_sample.schema), m_job));
        RowPicker picker(pieces.size(), oneIn);
        ARROW_RETURN_NOT_OK(
            readOnAllThreads(std::move(pieces), m_job, [&](int, size_t piece, const Batch& rows) {
                return picker.offer(piece, rows);
            }));
        ARROW_ASSIGN_OR_RAISE(m_sample.rows, picker.picked());
        if (!m_sample.rows)
            return fail("{} has too few rows for its size to be sampled.", m_plain->name.text());
        m_sample.isWhole = oneIn == 1;
        if (!m_sample.isWhole)
            m_result.sampledRows = m_sample.rows->num_rows();
        return Status::OK();
    }

    Result<SnapshotPtr> designed(const Design& design) const
    {
        ARROW_ASSIGN_OR_RAISE(const auto whatIf, WhatIf::scan(m_storage, m_table, design, m_job));
        ARROW_ASSIGN_OR_RAISE(const SnapshotPtr table, whatIf->predict(design, m_job));
        ARROW_ASSIGN_OR_RAISE(const auto files,
                              filesOfRows(*table, m_sample.rows, m_sample.schema));
        return withStatistics(*table, m_sample, {files, table->files.size()},
                              table->definition->sortColumns);
    }

    Result<SnapshotPtr> cut(const Names& columns, bool isZOrdered) const
    {
        ARROW_RETURN_NOT_OK(m_job.check());
        m_job.progress->begin("Ordering the sample", 0);
        return predictCut(*m_plain, m_whole->sample(), m_sample,
                          {columns, isZOrdered, m_request.files}, m_job);
    }

    const StoragePtr& m_storage;
    const OpenTable& m_table;
    const WorkloadRequest& m_request;
    const TrialPlanner::Use& m_use;
    const Job& m_job;
    Schema m_schema;
    Names m_columns;
    std::shared_ptr<const WhatIf> m_whole;
    SnapshotPtr m_plain;
    EvenSample m_sample;
    Alternatives m_result;
};

} // namespace

Result<Alternatives> predictAlternatives(const StoragePtr& storage, const OpenTable& table,
                                         const WorkloadRequest& request,
                                         const TrialPlanner::Use& use, const Job& job)
{
    return Predictor(storage, table, request, use, job).predict();
}

} // namespace bucketscope
