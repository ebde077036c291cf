#include "core/base/Text.h"
#include "core/sql/Grammar.h"
#include "core/sql/HiveFormats.h"

#include <algorithm>
#include <set>

namespace bucketscope::sql::grammar {
namespace {

constexpr std::string_view useOurFormats = "Use TEXTFILE, PARQUET or ORC.";

/// The clauses of CREATE TABLE that only make sense together.
struct Clauses {
    std::set<std::string_view> seen;
    const HiveFormat* serde = nullptr;
    const HiveFormat* storedAs = nullptr;
    std::optional<FileFormat> provider;
};

std::optional<std::string> removed(Properties& properties, const std::string& key)
{
    auto node = properties.extract(key);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

/// Spark lets keys and values go without quotes, and the `=` be left out.
std::pair<std::string, std::string> property(Cursor& in)
{
    std::string key(in.sees(Token::Kind::Word) ? in.take() : in.string("a property's name"));
    while (in.sees(".") && in.sees(Token::Kind::Word, 1)) {
        key += in.take();
        key += in.take();
    }
    in.accept("=");
    if (in.sees(Token::Kind::Number) || in.sees("TRUE") || in.sees("FALSE"))
        return {key, lowerCase(in.take())};
    return {key, in.string("a property's value")};
}

Column partitionColumn(Cursor& in)
{
    if (in.word(1) == "," || in.word(1) == ")")
        return {columnName(in)};
    if (in.word(1) == "(")
        Cursor::refuse(in.here(), "Partitioning by an expression", "Partition by a column.");
    return column(in);
}

SortColumn sortColumn(Cursor& in)
{
    return {columnName(in), !in.accept("ASC") && in.accept("DESC")};
}

const HiveFormat* formatOfClass(Cursor& in, std::string_view what,
                                std::string_view HiveFormat::* member)
{
    const Span span = in.here();
    const std::string name = in.string("a class name");
    const auto* found = std::ranges::find(hiveFormats, name, member);
    if (found == hiveFormats.end()) {
        Cursor::refuse(span, fmt::format("{} {}", what, name),
                       "Tables can be delimited text, OpenCSVSerde, Parquet or ORC.");
    }
    return found;
}

void delimiters(Cursor& in, Properties& serde)
{
    for (const auto& [phrase, key] : delimiterClauses) {
        if (!in.accept(phrase))
            continue;
        const Span span = in.here();
        const std::string value = in.string("a character");
        if (key == "line.delim" && value != "\n" && value != "10")
            Cursor::reject(span, "LINES TERMINATED BY takes only '\\n', as in Hive");
        serde[std::string(key)] = value;
    }
}

void rowFormat(Cursor& in, TableDefinition& table, Clauses& clauses)
{
    Properties& serde = table.serdeProperties;
    if (in.accept("DELIMITED")) {
        delimiters(in, serde);
        return;
    }
    if (!in.accept("SERDE"))
        in.expected("DELIMITED or SERDE");
    clauses.serde = formatOfClass(in, "SerDe", &HiveFormat::serde);
    if (in.accept("WITH SERDEPROPERTIES"))
        serde = properties(in);
    if (const auto value = removed(serde, oldCollectionKey))
        serde.emplace("collection.delim", *value);
    // Hive adds this to every table: as a copy of field.delim, or as its default.
    if (serde.contains("field.delim") || table.property("serialization.format") == "1")
        serde.erase("serialization.format");
}

const HiveFormat* storedAs(Cursor& in)
{
    if (in.accept("INPUTFORMAT")) {
        const HiveFormat* format = formatOfClass(in, "INPUTFORMAT", &HiveFormat::inputFormat);
        in.expect("OUTPUTFORMAT");
        const Span span = in.here();
        if (formatOfClass(in, "OUTPUTFORMAT", &HiveFormat::outputFormat) != format)
            Cursor::reject(span, "INPUTFORMAT and OUTPUTFORMAT name different formats");
        return format;
    }
    for (const HiveFormat& format : hiveFormats) {
        if (in.accept(format.storedAs))
            return &format;
        if (in.word() == fmt::format("{}FILE", format.storedAs)) {
            in.take();
            return &format;
        }
    }
    in.refuseAny({"SEQUENCEFILE", "RCFILE", "AVRO", "AVROFILE", "JSONFILE"}, useOurFormats);
    in.expected("TEXTFILE, PARQUET or ORC");
}

FileFormat provider(Cursor& in, TableDefinition& table)
{
    const Span span = in.here();
    const std::string name = in.anyName("parquet, orc, csv or delta");
    table.delta = name == "delta";
    if (table.delta)
        return FileFormat::Parquet;
    if (name != "parquet" && name != "orc" && name != "csv")
        Cursor::refuse(span, "USING " + name, "Use parquet, orc, csv or delta.");
    return *formatNamed(name);
}

/// Hive fixes the order of the clauses and Spark does not, so any order is taken.
bool clause(Cursor& in, TableDefinition& table, Clauses& clauses)
{
    const auto accept = [&](std::string_view phrase) {
        if (in.sees(phrase) && !clauses.seen.insert(phrase).second)
            Cursor::reject(in.here(), fmt::format("{} is given twice", phrase));
        return in.accept(phrase);
    };
    in.refuseAny({"SKEWED BY", "STORED BY"});
    if (table.delta)
        in.refuseAny({"CLUSTER BY"}, "For liquid clustering, use OPTIMIZE ... ZORDER BY instead.");
    if (in.sees("PARTITION BY") || in.sees("CLUSTER BY"))
        in.expected(in.sees("CLUSTER") ? "CLUSTERED BY" : "PARTITIONED BY");
    if (accept("COMMENT"))
        table.comment = in.string("a comment");
    else if (accept("PARTITIONED BY"))
        table.partitionColumns = in.listInParentheses(partitionColumn);
    else if (accept("CLUSTERED BY"))
        buckets(in, table);
    else if (accept("ROW FORMAT"))
        rowFormat(in, table, clauses);
    else if (accept("STORED AS"))
        clauses.storedAs = storedAs(in);
    else if (accept("USING"))
        clauses.provider = provider(in, table);
    else if (clauses.provider && accept("OPTIONS"))
        table.serdeProperties = properties(in);
    else if (accept("LOCATION"))
        table.location = in.string("a folder");
    else if (accept("TBLPROPERTIES"))
        table.tableProperties = properties(in);
    else
        return false;
    return true;
}

void settleProperties(TableDefinition& table, Span span)
{
    if (const auto external = removed(table.tableProperties, "EXTERNAL"))
        table.external = table.external || lowerCase(*external) == "true";
    if (const auto version = removed(table.tableProperties, "bucketing_version")) {
        const auto* found = std::ranges::find(bucketingVersions, *version);
        if (found == bucketingVersions.end())
            Cursor::reject(span, fmt::format("bucketing_version is 1 or 2, not '{}'", *version));
        table.hash = static_cast<HashScheme>(found - bucketingVersions.begin());
    }
}

void settleFormat(TableDefinition& table, const Clauses& clauses, Span span)
{
    if (clauses.provider) {
        if (clauses.storedAs || clauses.seen.contains("ROW FORMAT"))
            Cursor::reject(span, "USING cannot go with ROW FORMAT or STORED AS. Keep one.");
        table.format = *clauses.provider;
        table.hash = HashScheme::Spark;
        table.location = removed(table.serdeProperties, "path").value_or(table.location);
        // To Spark, any table with a location is external.
        table.external = table.external || !table.location.empty();
    } else if (const HiveFormat* format = clauses.serde ? clauses.serde : clauses.storedAs) {
        if (clauses.storedAs && clauses.storedAs->storedAs != format->storedAs) {
            Cursor::reject(span, fmt::format("SerDe {} cannot read files that are stored as {}",
                                             format->serde, clauses.storedAs->storedAs));
        }
        table.format = format->format;
    }
}

/// Spark declares partition columns among the others, and only names them in PARTITIONED BY.
void settlePartitions(TableDefinition& table, Span span)
{
    std::vector<std::string> declared = columnNames(table.columns);
    for (Column& partition : table.partitionColumns) {
        if (!partition.type.is(TypeKind::Void))
            continue;
        const auto index = findColumn(table.columns, partition.name);
        if (!index) {
            Cursor::reject(span, fmt::format("Partition column {0} needs a type, as in PARTITIONED "
                                             "BY ({0} STRING)",
                                             partition.name));
        }
        partition = table.columns[*index];
        table.columns.erase(table.columns.begin() + *index);
    }
    if (table.delta)
        table.keepColumnOrder(std::move(declared));
}

} // namespace

Column column(Cursor& in)
{
    constexpr std::string_view remedy = "Tables have no constraints, so leave it out.";
    in.refuseAny({"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY"}, remedy);
    Column result{columnName(in), type(in)};
    in.refuseAny({"NOT NULL", "PRIMARY KEY", "UNIQUE", "DEFAULT", "CHECK", "CONSTRAINT"}, remedy);
    if (in.accept("COMMENT"))
        result.comment = in.string("a comment");
    return result;
}

Properties properties(Cursor& in)
{
    Properties result;
    for (auto& [key, value] : in.listInParentheses(property))
        result[key] = std::move(value);
    return result;
}

void buckets(Cursor& in, TableDefinition& table)
{
    table.bucketColumns = in.listInParentheses(columnName);
    if (in.accept("SORTED BY"))
        table.sortColumns = in.listInParentheses(sortColumn);
    in.expect("INTO");
    const int64_t count = in.integer("the number of buckets");
    // Too many stays too many, for validate() to refuse.
    table.bucketCount = static_cast<int>(std::min<int64_t>(count, INT32_MAX));
    in.expect("BUCKETS");
}

CreateTable createTable(Cursor& in, bool external)
{
    CreateTable result{.ifNotExists = in.accept("IF NOT EXISTS")};
    result.table = tableRef(in);
    const Span span = result.table.span;
    TableDefinition& table = result.definition;
    table.external = external;
    if (in.accept("LIKE")) {
        result.like = tableRef(in);
        if (in.accept("LOCATION"))
            table.location = in.string("a folder");
        for (const char* phrase : {"ROW FORMAT", "STORED AS", "TBLPROPERTIES", "USING"}) {
            if (in.sees(phrase))
                Cursor::refuse(in.here(), fmt::format("CREATE TABLE ... LIKE with {}", phrase));
        }
        return result;
    }

    if (in.sees("("))
        table.columns = in.listInParentheses(column);
    Clauses clauses;
    while (clause(in, table, clauses)) {
    }
    settleProperties(table, span);
    settleFormat(table, clauses, span);
    if (in.accept("AS")) {
        if (!table.columns.empty())
            Cursor::reject(span, "AS SELECT gives the table its columns, so leave out their list");
        result.asSelect = std::make_shared<Query>(query(in));
    } else if (table.columns.empty() && (!table.delta || table.location.empty())) {
        in.expected("the table's columns in parentheses, LIKE or AS SELECT");
    } else {
        settlePartitions(table, span);
    }
    return result;
}

} // namespace bucketscope::sql::grammar
