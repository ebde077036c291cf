#include "core/sql/Printing.h"

#include <array>

namespace bucketscope::sql {
namespace {

using namespace printing;

const char* when(bool condition, const char* words)
{
    return condition ? words : "";
}

/// With a space before it, or nothing.
std::string partition(const PartitionSpec& spec)
{
    const auto item = [](const PartitionItem& item) {
        return printName(item.column) +
               (item.value ? " " + item.comparison + " " + print(*item.value) : "");
    };
    return spec.empty() ? "" : " PARTITION (" + list(spec, item) + ")";
}

std::string alterTable(const TableRef& table)
{
    return "ALTER TABLE " + tableName(table.name);
}

struct StatementPrinter {
    std::string operator()(const Query& it) const { return query(it); }
    std::string operator()(const CreateTable& it) const { return createTable(it); }
    std::string operator()(const Use& it) const { return "USE " + printName(it.database); }

    std::string operator()(const Explain& it) const
    {
        // VALUES stands only in an INSERT, whose table EXPLAIN does not look at.
        const bool isValues = std::holds_alternative<Values>(it.query.body);
        return fmt::format("EXPLAIN {}{}", when(isValues, "INSERT INTO t "), query(it.query));
    }

    std::string operator()(const Insert& it) const
    {
        return fmt::format("{}INSERT {} TABLE {}{}{}{}\n{}", withClause(it.query),
                           it.overwrite ? "OVERWRITE" : "INTO", tableName(it.table.name),
                           partition(it.partition), when(it.ifNotExists, " IF NOT EXISTS"),
                           it.columns.empty() ? "" : " (" + names(it.columns) + ")",
                           queryBody(it.query));
    }

    std::string operator()(const Load& it) const
    {
        return fmt::format("LOAD DATA LOCAL INPATH {} {}INTO TABLE {}{}", printString(it.path),
                           when(it.overwrite, "OVERWRITE "), tableName(it.table.name),
                           partition(it.partition));
    }

    std::string operator()(const Set& it) const
    {
        return "SET" + clause(" ", it.key) + (it.value ? "=" + *it.value : "");
    }

    std::string operator()(const Show& it) const
    {
        const std::string table = tableName(it.table.name);
        const std::string& database = it.table.name.database;
        const std::string like = stringClause(" LIKE ", it.pattern);
        switch (it.what) {
        case Show::What::Databases:
            return "SHOW DATABASES" + like;
        case Show::What::Tables:
            return "SHOW TABLES" + (database.empty() ? "" : " IN " + printName(database)) + like;
        case Show::What::Partitions:
            return "SHOW PARTITIONS " + table + partition(it.partition);
        case Show::What::CreateTable:
            return "SHOW CREATE TABLE " + table;
        case Show::What::Columns:
            return "SHOW COLUMNS IN " + table;
        case Show::What::Properties:
            return "SHOW TBLPROPERTIES " + table + stringClause("(", it.pattern) +
                   when(!it.pattern.empty(), ")");
        case Show::What::Functions:
            break;
        }
        return "SHOW FUNCTIONS" + like;
    }

    std::string operator()(const Describe& it) const
    {
        constexpr std::array subjects = {"", "DATABASE ", "FUNCTION "};
        const char* detail = it.what == Describe::What::Table ? "FORMATTED " : "EXTENDED ";
        return fmt::format("DESCRIBE {}{}{}{}", subjects[static_cast<size_t>(it.what)],
                           when(it.formatted, detail), tableName(it.table.name),
                           partition(it.partition));
    }

    std::string operator()(const CreateDatabase& it) const
    {
        return fmt::format("CREATE DATABASE {}{}{}", when(it.ifNotExists, "IF NOT EXISTS "),
                           printName(it.name), stringClause(" COMMENT ", it.comment));
    }

    std::string operator()(const DropDatabase& it) const
    {
        return fmt::format("DROP DATABASE {}{}{}", when(it.ifExists, "IF EXISTS "),
                           printName(it.name), when(it.cascade, " CASCADE"));
    }

    std::string operator()(const DropTable& it) const
    {
        return fmt::format("DROP TABLE {}{}{}", when(it.ifExists, "IF EXISTS "),
                           tableName(it.table.name), when(it.purge, " PURGE"));
    }

    std::string operator()(const Truncate& it) const
    {
        return "TRUNCATE TABLE " + tableName(it.table.name) + partition(it.partition);
    }

    std::string operator()(const RenameTable& it) const
    {
        return alterTable(it.table) + " RENAME TO " + tableName(it.to);
    }

    std::string operator()(const AddColumns& it) const
    {
        return alterTable(it.table) + " ADD COLUMNS (" + list(it.columns, column) + ")" +
               when(it.cascade, " CASCADE");
    }

    std::string operator()(const SetTableProperties& it) const
    {
        return alterTable(it.table) +
               (it.ofSerde ? " SET SERDEPROPERTIES " : " SET TBLPROPERTIES ") +
               properties(it.properties);
    }

    std::string operator()(const SetBuckets& it) const
    {
        return alterTable(it.table) +
               (it.layout.bucketColumns.empty() ? " NOT CLUSTERED" : bucketClause(it.layout));
    }

    std::string operator()(const SetPartitionLocation& it) const
    {
        return alterTable(it.table) + partition(it.partition) + " SET LOCATION " +
               printString(it.location);
    }

    std::string operator()(const Analyze& it) const
    {
        return "ANALYZE TABLE " + tableName(it.table.name) + partition(it.partition) +
               " COMPUTE STATISTICS";
    }

    std::string operator()(const AddPartitions& it) const
    {
        const auto item = [](const AddPartitions::Partition& added) {
            return partition(added.spec) + stringClause(" LOCATION ", added.location);
        };
        return alterTable(it.table) + " ADD" + when(it.ifNotExists, " IF NOT EXISTS") +
               list(it.partitions, item, "");
    }

    std::string operator()(const DropPartitions& it) const
    {
        return alterTable(it.table) + " DROP" + when(it.ifExists, " IF EXISTS") +
               list(it.partitions, partition, ",") + when(it.purge, " PURGE");
    }

    std::string operator()(const RenamePartition& it) const
    {
        return alterTable(it.table) + partition(it.from) + " RENAME TO" + partition(it.to);
    }

    std::string operator()(const Concatenate& it) const
    {
        return alterTable(it.table) + partition(it.partition) + " CONCATENATE";
    }

    std::string operator()(const Optimize& it) const
    {
        return "OPTIMIZE " + tableName(it.table.name) +
               (it.where ? " WHERE " + print(*it.where) : "") +
               (it.zOrderBy.empty() ? "" : " ZORDER BY (" + names(it.zOrderBy) + ")");
    }

    std::string operator()(const Vacuum& it) const
    {
        return "VACUUM " + tableName(it.table.name) +
               (it.retainHours ? fmt::format(" RETAIN {} HOURS", *it.retainHours) : "") +
               when(it.dryRun, " DRY RUN");
    }

    std::string operator()(const Restore& it) const
    {
        return "RESTORE TABLE " + tableName(it.table.name) + " TO " + asOf(it.to);
    }

    std::string operator()(const DescribeHistory& it) const
    {
        return "DESCRIBE HISTORY " + tableName(it.table.name) +
               (it.limit ? fmt::format(" LIMIT {}", *it.limit) : "");
    }

    std::string operator()(const RepairTable& it) const
    {
        return "MSCK REPAIR TABLE " + tableName(it.table.name);
    }
};

} // namespace

std::string print(const Statement& statement)
{
    return std::visit(StatementPrinter{}, statement);
}

} // namespace bucketscope::sql
