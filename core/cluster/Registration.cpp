#include "core/cluster/Registration.h"

#include "core/base/s3/S3Path.h"
#include "core/sql/Printer.h"
#include "core/table/StatedColumns.h"

#include <algorithm>
#include <set>

namespace bucketscope {
namespace {

/// Hadoop's own name for S3 is s3a.
std::string hadoopUri(const std::string& folder)
{
    return isS3Path(folder) ? "s3a://" + s3Key(folder) : uriOfPath(folder);
}

Status checkReadable(const TableSnapshot& table, Engine engine)
{
    const TableDefinition& definition = *table.definition;
    const bool isSpark = engine == Engine::Spark;
    if (!table.part.empty())
        return fail("Only a part of the table is open. Open {} to register it.", table.folder);
    if (table.acid)
        return fail("A transactional table can be read only with its own metastore.");
    if (!isSpark && (definition.delta || definition.format == FileFormat::Csv))
        return fail("Hive cannot read a {} table. Register it on Spark.", definition.provider());
    for (const char* key : {"skip.header.line.count", "skip.footer.line.count"}) {
        if (isSpark && definition.property(key).value_or("0") != "0")
            return fail("Spark ignores {}, and would read those lines as rows. Rewrite the table "
                        "as Parquet first.",
                        key);
    }
    return Status::OK();
}

bool hasSplitBuckets(const TableSnapshot& table)
{
    std::set<std::pair<int, std::optional<int>>> seen;
    return std::ranges::any_of(table.files, [&](const DataFile& file) {
        return !seen.emplace(file.partition, file.bucket).second;
    });
}

/// Leaves in `definition` what the engine can rely on, and says what to expect.
Result<std::string> adaptBuckets(TableDefinition& definition, const TableSnapshot& table,
                                 Engine engine)
{
    const bool isSpark = engine == Engine::Spark;
    const bool hasSparkHash = definition.hash == HashScheme::Spark;
    const bool isSparkFormat =
        isColumnar(definition.format) || definition.format == FileFormat::Csv;
    if (hasSparkHash && !(isSpark && isSparkFormat)) {
        const bool hadBuckets = std::exchange(definition.bucketCount, 0) > 0;
        definition.hash = HashScheme::Hive1;
        definition.bucketColumns.clear();
        definition.sortColumns.clear();
        return hadBuckets
                   ? "-- The buckets are left out: a Hive table cannot have the spark hash.\n"
                   : "";
    }
    if (!definition.isBucketed())
        return "";
    if (!std::ranges::all_of(table.files, &DataFile::verified))
        return fail(
            "{} trusts the names of bucket files, and these are not known to hold the right "
            "rows. Check the table first, and rewrite it if rows are misplaced.",
            engineName(engine));
    if (isSpark) {
        if (std::ranges::any_of(definition.sortColumns, &SortColumn::descending))
            definition.sortColumns.clear(); // Spark knows only ascending buckets.
        return hasSparkHash ? ""
                            : "-- Spark will read every row, but prunes and joins by bucket only "
                              "with the spark hash.\n";
    }
    if (hasSplitBuckets(table))
        return fail("Hive loses rows when it samples or joins buckets that have several files. Run "
                    "ALTER TABLE ... CONCATENATE here first.");
    return definition.hash == HashScheme::Hive2
               ? "-- This needs Hive 3 or later. Hive 2 ignores bucketing_version.\n"
               : "";
}

sql::AddPartitions partitionsElsewhere(const TableSnapshot& table, const TableName& name)
{
    sql::AddPartitions add{.table = {name}};
    for (const Partition& partition : table.partitions) {
        if (partition.location.empty())
            continue;
        sql::PartitionSpec spec;
        for (const Column& column : table.definition->partitionColumns)
            spec.push_back({column.name, sql::Expr::string(partition.values[spec.size()].value_or(
                                             std::string(defaultPartitionName)))});
        add.partitions.push_back({std::move(spec), hadoopUri(partition.location)});
    }
    return add;
}

} // namespace

Registration Registration::of(const TableSnapshot& table)
{
    return {table.name, hadoopUri(table.folder)};
}

Result<std::string> registrationScript(const TableSnapshot& table, const Registration& registration,
                                       Engine engine)
{
    const auto& [name, location] = registration;
    ARROW_RETURN_NOT_OK(checkReadable(table, engine) & checkObjectName("table", name.table));
    if (!location.starts_with('/') && location.find(":/") == std::string::npos)
        return fail("Give the table's folder as the cluster sees it, such as hdfs:///data/sales.");
    TableDefinition definition = *table.definition;
    if (definition.delta)
        definition = {.delta = true}; // Its log says the rest.
    ARROW_ASSIGN_OR_RAISE(std::string script, adaptBuckets(definition, table, engine));
    definition.external = true;
    definition.location = location;
    // With these, dropping the table there would delete our files.
    std::erase_if(definition.tableProperties,
                  [](const auto& property) { return property.first.ends_with(".purge"); });
    if (!definition.delta && location == Registration::of(table).location)
        definition.tableProperties[std::string(borrowedFilesKey)] = "true";

    const auto add = [&](const sql::Statement& statement) {
        script += sql::print(statement) + ";\n";
    };
    if (!name.database.empty() && name.database != "default") {
        ARROW_RETURN_NOT_OK(checkObjectName("database", name.database));
        add(sql::CreateDatabase{name.database, true});
    }
    add(sql::CreateTable{.table = {name}, .definition = definition});
    if (!definition.partitionColumns.empty()) {
        if (const auto elsewhere = partitionsElsewhere(table, name); !elsewhere.partitions.empty())
            add(elsewhere);
        // Or Hive would refuse a folder whose name has an escape, though it writes such itself.
        if (engine == Engine::Hive &&
            std::ranges::any_of(table.partitions, [](const Partition& each) {
                return each.path.find('%') != std::string::npos;
            }))
            add(sql::Set{"hive.msck.path.validation", "ignore"});
        add(sql::RepairTable{{name}});
    }
    return script;
}

} // namespace bucketscope
