#include "core/base/Text.h"
#include "core/query/bind/Binder.h"
#include "core/query/expression/Cast.h"
#include "core/query/statements/PartitionSpecs.h"
#include "core/query/statements/StatementRunner.h"
#include "core/warehouse/Destination.h"
#include "core/warehouse/Loading.h"
#include "core/warehouse/Transaction.h"

#include <algorithm>

namespace bucketscope {
namespace {

/// What a statement must supply: the data columns, then the dynamic partition columns.
Schema suppliedColumns(const TableDefinition& table, const WriteOptions& options)
{
    Schema columns = table.allColumns();
    const auto firstStatic = columns.begin() + std::ssize(table.columns);
    columns.erase(firstStatic, firstStatic + std::ssize(options.staticPartition));
    return columns;
}

/// The columns that INSERT INTO t (a, b) names, or all of them.
Result<Schema> namedColumns(const TableDefinition& table, const Schema& supplied,
                            const std::vector<std::string>& names)
{
    Schema columns = names.empty() ? table.declaredColumns() : Schema();
    std::erase_if(columns,
                  [&](const Column& column) { return !findColumn(supplied, column.name); });
    for (const std::string& name : names) {
        const auto index = findColumn(supplied, name);
        if (!index)
            return fail("The table has no column {} to fill.{}", name,
                        didYouMean(name, columnNames(supplied)));
        if (findColumn(columns, name))
            return fail("Column {} is named twice", name);
        columns.push_back(supplied[*index]);
    }
    return columns;
}

/// Puts the query's columns, which stand for `given`, in the order of `wanted`. The rest are NULL.
Status arrange(Node& query, const Schema& given, const Schema& wanted)
{
    Expressions values;
    Expressions columns;
    for (const Column& column : wanted) {
        const auto index = findColumn(given, column.name);
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr value,
                              index ? query.columns[*index] : makeLiteral({}, ""));
        ARROW_ASSIGN_OR_RAISE(values.emplace_back(), makeCast(value, column.type));
        // The binder's ids are not negative.
        columns.push_back(makeColumn(-1 - static_cast<int>(columns.size()), column.type));
    }
    query.add(ProjectStep{std::move(values)}, std::move(columns));
    return Status::OK();
}

/// The files of a LOAD DATA as a table, whose last columns are the dynamic partition columns.
OpenTable tableOfFiles(const std::vector<Entry>& files, const TableDefinition& target,
                       Schema columns)
{
    TableDefinition definition{.columns = std::move(columns),
                               .hash = target.hash,
                               .format = target.format,
                               .serdeProperties = target.serdeProperties,
                               .tableProperties = target.tableProperties};
    TableSnapshot table{.name = {"", "the loaded files"},
                        .definition = std::make_shared<TableDefinition>(std::move(definition)),
                        .partitions = {Partition()}};
    for (const Entry& file : files)
        table.files.push_back({baseName(file.path), file.path, 0, file.bytes, file.modified});
    return {std::make_shared<TableSnapshot>(std::move(table))};
}

} // namespace

Result<WriteOptions> StatementRunner::writeOptions(const TableDefinition& table,
                                                   const sql::PartitionSpec& spec,
                                                   bool overwrite) const
{
    const Settings& settings = m_context.settings;
    ARROW_ASSIGN_OR_RAISE(PartitionValues values, staticValues(table, spec));
    if (values.size() < table.partitionColumns.size()) {
        if (!settings.dynamicPartitions)
            return fail("Dynamic partitions are off. SET hive.exec.dynamic.partition=true, or give "
                        "every partition column a value.");
        if (settings.strictPartitions && values.empty())
            return fail(
                "Strict mode needs a value for the first partition column. Give one, or SET "
                "hive.exec.dynamic.partition.mode=nonstrict.");
    }
    return WriteOptions{overwrite, std::move(values), true, settings.maxPartitions};
}

Status StatementRunner::execute(const sql::Insert& insert)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, target(insert.table));
    ARROW_ASSIGN_OR_RAISE(const auto destination, Destination::open(m_warehouse, name, m_job));
    const TableDefinition& table = *destination.table->definition;
    ARROW_ASSIGN_OR_RAISE(const WriteOptions options,
                          writeOptions(table, insert.partition, insert.overwrite));
    if (insert.ifNotExists) {
        ARROW_ASSIGN_OR_RAISE(const std::string path, namedPartition(table, insert.partition));
        if (std::ranges::count(destination.table->partitions, path, &Partition::path) > 0) {
            m_result.summary = fmt::format("Partition {} exists, so nothing was written.", path);
            return Status::OK();
        }
    }
    const Schema supplied = suppliedColumns(table, options);
    ARROW_ASSIGN_OR_RAISE(const Schema given, namedColumns(table, supplied, insert.columns));
    ARROW_ASSIGN_OR_RAISE(Node query, Binder(m_context).bind(insert.query, columnTypes(given)));
    if (query.columns.size() != given.size()) {
        return sql::failAt(
            insert.table.span,
            "{} takes {} here ({}), and the query gives {}. They are matched by position.",
            name.text(), counted(std::ssize(given), "column"), joined(columnNames(given), ", "),
            query.columns.size());
    }
    if (given != supplied)
        ARROW_RETURN_NOT_OK(arrange(query, given, supplied));
    const RowSource rows = [&](const TableSnapshot&) { return start(std::move(query), &table); };
    ARROW_ASSIGN_OR_RAISE(const WriteSummary summary, destination.write(rows, options, m_job));
    return wrote(name, summary);
}

Status StatementRunner::execute(const sql::Load& load)
{
    ARROW_ASSIGN_OR_RAISE(const TableName name, target(load.table));
    ARROW_ASSIGN_OR_RAISE(const auto files, filesToLoad(*m_context.storage, load.path));
    ARROW_ASSIGN_OR_RAISE(const auto transaction, Transaction::edit(m_warehouse, name, m_job));
    const TableDefinition& table = *transaction->table().definition;
    ARROW_ASSIGN_OR_RAISE(const WriteOptions options,
                          writeOptions(table, load.partition, load.overwrite));
    const Schema supplied = suppliedColumns(table, options);
    const RowSource rows = [&](const TableSnapshot&) -> Result<Pieces> {
        QueryContext context = m_context;
        context.openTable = [&](const TableName&) { return tableOfFiles(files, table, supplied); };
        const sql::Query all{
            .body = sql::Select{.items = {{sql::Expr::star()}}, .from = sql::Source{name}}};
        ARROW_ASSIGN_OR_RAISE(Node query, Binder(context).bind(all));
        return start(std::move(query), &table);
    };
    const bool mustRoute = table.isBucketed() || supplied.size() > table.columns.size();
    ARROW_ASSIGN_OR_RAISE(const WriteSummary summary,
                          mustRoute ? writeAndCommit(*transaction, rows, options, m_job)
                                    : copyAndCommit(*transaction, files, options, m_job));
    return wrote(name, summary);
}

Status StatementRunner::createAsSelect(const TableName& name, const sql::CreateTable& create)
{
    ARROW_ASSIGN_OR_RAISE(Node query, Binder(m_context).bind(*create.asSelect));
    Schema given;
    for (const ExpressionPtr& column : query.columns) {
        if (findColumn(given, column->name))
            return fail("The query has two columns named {}. Rename one with AS.", column->name);
        given.push_back({column->name, column->type});
    }
    TableDefinition definition = create.definition;
    std::ranges::copy_if(given, std::back_inserter(definition.columns), [&](const Column& column) {
        return !findColumn(definition.partitionColumns, column.name);
    });
    for (Column& column : definition.partitionColumns) {
        const auto index = findColumn(given, column.name);
        if (!index)
            return fail("The query has no column {} to partition by", column.name);
        if (column.type.is(TypeKind::Void))
            column.type = given[*index].type;
    }
    if (definition.delta)
        definition.keepColumnOrder(columnNames(given));
    const RowSource rows = [&](const TableSnapshot& table) -> Result<Pieces> {
        ARROW_RETURN_NOT_OK(arrange(query, given, table.definition->allColumns()));
        return start(std::move(query), table.definition.get());
    };
    const WriteOptions options{true, {}, true, m_context.settings.maxPartitions};
    ARROW_ASSIGN_OR_RAISE(const WriteSummary summary,
                          createTable(m_warehouse, name, definition, rows, options, m_job));
    return wrote(name, summary);
}

Status StatementRunner::wrote(const TableName& name, const WriteSummary& summary)
{
    return changed(fmt::format(
        "Wrote {} to {} of {}{}.", counted(summary.rows, "row"), counted(summary.files, "file"),
        name.text(),
        summary.partitions > 1 ? ", in " + counted(summary.partitions, "partition") : ""));
}

} // namespace bucketscope
