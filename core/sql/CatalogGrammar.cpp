#include "core/base/Text.h"
#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"

namespace bucketscope::sql::grammar {
namespace {

/// Refuses `lead` together with the next words, if they are among `words`.
void refuseAfter(const Cursor& in, std::string_view lead, std::string_view words)
{
    std::string feature(lead);
    for (size_t i = 0; i < 3 && isAmong(in.word(i), words); ++i)
        feature += fmt::format(" {}", in.word(i));
    if (feature != lead)
        Cursor::refuse(in.here(), feature);
}

constexpr std::string_view otherObjects =
    "VIEW MATERIALIZED INDEX FUNCTION MACRO ROLE TEMPORARY TRANSACTIONAL OR REPLACE";

bool acceptDatabase(Cursor& in)
{
    return in.accept("DATABASE") || in.accept("SCHEMA");
}

std::string databaseName(Cursor& in)
{
    return in.name("a database name");
}

Expr partitionValue(Cursor& in)
{
    const Span start = in.here();
    const bool negative = in.sees("-") && in.sees(Token::Kind::Number, 1);
    if (negative)
        in.take();
    auto value = literal(in);
    if (!value)
        in.expected("a constant such as 'text' or 2025");
    if (negative)
        value->text.insert(0, "-");
    value->span = in.since(start);
    return std::move(*value);
}

PartitionSpec partitionSpec(Cursor& in, std::string_view comparisons = "= ==")
{
    return in.listInParentheses([comparisons](Cursor& in) {
        const Span start = in.here();
        PartitionItem item{columnName(in)};
        if (isAmong(in.word(), comparisons)) {
            const std::string_view comparison = in.take();
            item.comparison = comparison == "==" ? "=" : comparison == "!=" ? "<>" : comparison;
            item.value = partitionValue(in);
        }
        item.span = in.since(start);
        return item;
    });
}

AddPartitions addPartitions(Cursor& in, TableRef table)
{
    AddPartitions result{std::move(table), in.accept("IF NOT EXISTS")};
    in.expect("PARTITION");
    do {
        result.partitions.push_back({partitionSpec(in)});
        if (in.accept("LOCATION"))
            result.partitions.back().location = in.string("a folder");
    } while (in.accept("PARTITION") || in.accept(", PARTITION"));
    return result;
}

DropPartitions dropPartitions(Cursor& in, TableRef table)
{
    DropPartitions result{std::move(table), in.accept("IF EXISTS")};
    result.partitions = in.list([](Cursor& in) {
        in.expect("PARTITION");
        return partitionSpec(in, "= == <> != < <= > >=");
    });
    result.purge = in.accept("PURGE");
    return result;
}

void refuseOtherChanges(const Cursor& in, std::string_view lead)
{
    refuseAfter(in, lead,
                "CHANGE REPLACE COLUMNS CLUSTERED SORTED SKEWED NOT INTO EXCHANGE TOUCH ARCHIVE "
                "UNARCHIVE COMPACT UPDATE ENABLE DISABLE SET UNSET LOCATION FILEFORMAT "
                "SERDE SERDEPROPERTIES TBLPROPERTIES OWNER");
}

std::string optionalPattern(Cursor& in)
{
    return in.accept("LIKE") || in.sees(Token::Kind::String) ? in.string("a pattern") : "";
}

Show showTables(Cursor& in)
{
    Show result{Show::What::Tables};
    if (in.accept("IN") || in.accept("FROM")) {
        result.table.span = in.here();
        result.table.name.database = databaseName(in);
    }
    result.pattern = optionalPattern(in);
    return result;
}

Show showColumns(Cursor& in)
{
    if (!in.accept("FROM"))
        in.expect("IN");
    Show result{Show::What::Columns, tableRef(in)};
    if (in.accept("IN") || in.accept("FROM"))
        result.table.name.database = databaseName(in);
    return result;
}

Show showProperties(Cursor& in)
{
    Show result{Show::What::Properties, tableRef(in)};
    if (in.accept("(")) {
        result.pattern = in.string("a property's name");
        in.expect(")");
    }
    return result;
}

} // namespace

PartitionSpec optionalPartition(Cursor& in)
{
    return in.accept("PARTITION") ? partitionSpec(in) : PartitionSpec{};
}

Statement create(Cursor& in)
{
    refuseAfter(in, "CREATE", otherObjects);
    if (acceptDatabase(in)) {
        CreateDatabase result{.ifNotExists = in.accept("IF NOT EXISTS")};
        result.name = databaseName(in);
        if (in.accept("COMMENT"))
            result.comment = in.string("a comment");
        refuseAfter(in, "CREATE DATABASE ...", "LOCATION MANAGEDLOCATION WITH DBPROPERTIES");
        return result;
    }
    const bool external = in.accept("EXTERNAL");
    if (!in.accept("TABLE"))
        in.expected(external ? "TABLE" : "TABLE or DATABASE");
    return createTable(in, external);
}

Statement drop(Cursor& in)
{
    refuseAfter(in, "DROP", otherObjects);
    if (acceptDatabase(in)) {
        DropDatabase result{.ifExists = in.accept("IF EXISTS")};
        result.name = databaseName(in);
        result.cascade = !in.accept("RESTRICT") && in.accept("CASCADE");
        return result;
    }
    if (!in.accept("TABLE"))
        in.expected("TABLE or DATABASE");
    DropTable result{.ifExists = in.accept("IF EXISTS")};
    result.table = tableRef(in);
    result.purge = in.accept("PURGE");
    return result;
}

Statement alter(Cursor& in)
{
    refuseAfter(in, "ALTER", "DATABASE SCHEMA VIEW MATERIALIZED INDEX");
    in.expect("TABLE");
    TableRef table = tableRef(in);
    if (PartitionSpec from = optionalPartition(in); !from.empty()) {
        if (in.accept("SET LOCATION"))
            return SetPartitionLocation{std::move(table), std::move(from), in.string("a folder")};
        if (in.accept("CONCATENATE"))
            return Concatenate{std::move(table), std::move(from)};
        refuseOtherChanges(in, "ALTER TABLE ... PARTITION ...");
        in.expect("RENAME TO PARTITION");
        return RenamePartition{std::move(table), std::move(from), partitionSpec(in)};
    }
    if (in.accept("RENAME TO"))
        return RenameTable{std::move(table), tableRef(in).name};
    if (in.accept("ADD COLUMNS")) {
        AddColumns result{std::move(table), in.listInParentheses(column)};
        result.cascade = !in.accept("RESTRICT") && in.accept("CASCADE");
        return result;
    }
    in.refuseAny({"ADD CONSTRAINT", "DROP CONSTRAINT", "DROP COLUMN", "RENAME COLUMN"});
    if (in.accept("ADD"))
        return addPartitions(in, std::move(table));
    if (in.accept("DROP"))
        return dropPartitions(in, std::move(table));
    if (in.accept("SET TBLPROPERTIES"))
        return SetTableProperties{std::move(table), properties(in)};
    if (in.accept("SET SERDEPROPERTIES"))
        return SetTableProperties{std::move(table), properties(in), true};
    if (const bool isBucketed = in.accept("CLUSTERED BY");
        isBucketed || in.accept("NOT CLUSTERED")) {
        SetBuckets result{std::move(table)};
        if (isBucketed)
            buckets(in, result.layout);
        return result;
    }
    if (in.accept("CONCATENATE"))
        return Concatenate{std::move(table)};
    if (in.accept("RECOVER PARTITIONS"))
        return RepairTable{std::move(table)};
    refuseOtherChanges(in, "ALTER TABLE ...");
    in.expected("ADD, DROP, RENAME TO, SET TBLPROPERTIES, CLUSTERED BY or RECOVER PARTITIONS");
}

Statement show(Cursor& in)
{
    if (in.accept("DATABASES") || in.accept("SCHEMAS"))
        return Show{.what = Show::What::Databases, .pattern = optionalPattern(in)};
    if (in.accept("FUNCTIONS"))
        return Show{.what = Show::What::Functions, .pattern = optionalPattern(in)};
    if (in.accept("TABLES"))
        return showTables(in);
    if (in.accept("PARTITIONS"))
        return Show{Show::What::Partitions, tableRef(in), "", optionalPartition(in)};
    if (in.accept("CREATE TABLE"))
        return Show{Show::What::CreateTable, tableRef(in)};
    if (in.accept("COLUMNS"))
        return showColumns(in);
    if (in.accept("TBLPROPERTIES"))
        return showProperties(in);
    refuseAfter(in, "SHOW",
                "TABLE EXTENDED VIEWS MATERIALIZED INDEX INDEXES FORMATTED LOCKS CONF TRANSACTIONS "
                "COMPACTIONS ROLES ROLE GRANT CURRENT");
    in.expected("DATABASES, TABLES, PARTITIONS, COLUMNS, TBLPROPERTIES, FUNCTIONS or CREATE TABLE");
}

Statement describe(Cursor& in)
{
    Describe result;
    const auto acceptBeforeName = [&in](std::string_view word) {
        return (in.sees(Token::Kind::Word, 1) || in.sees(Token::Kind::QuotedName, 1)) &&
               in.accept(word);
    };
    if (in.word(1) != "PARTITION" && acceptBeforeName("HISTORY"))
        return describeHistory(in);
    if (const Span start = in.here(); in.word(1) != "PARTITION" && acceptBeforeName("DETAIL"))
        Cursor::refuse(start, "DESCRIBE DETAIL", "Use DESCRIBE FORMATTED or DESCRIBE HISTORY.");
    if (acceptBeforeName("DATABASE") || acceptBeforeName("SCHEMA"))
        result.what = Describe::What::Database;
    else if (in.accept("FUNCTION"))
        result.what = Describe::What::Function;
    else
        acceptBeforeName("TABLE");
    result.formatted = acceptBeforeName("FORMATTED") || acceptBeforeName("EXTENDED");
    if (result.what != Describe::What::Table) {
        result.table.span = in.here();
        const bool isOperator = result.what == Describe::What::Function && !in.word().empty();
        result.table.name.table = isOperator ? lowerCase(in.take()) : in.anyName("a name");
        return result;
    }
    result.table = tableRef(in);
    result.partition = optionalPartition(in);
    if (in.seesName()) {
        const std::string hint = didYouMean(result.table.name.table, {"FORMATTED", "EXTENDED"});
        if (!hint.empty())
            Cursor::reject(result.table.span, "Expected one table name." + hint);
        Cursor::refuse(in.here(), "DESCRIBE of one column", "Describe the whole table.");
    }
    return result;
}

} // namespace bucketscope::sql::grammar
