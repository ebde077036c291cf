#include "core/base/Text.h"
#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"

namespace bucketscope::sql::grammar {
namespace {

Query values(Cursor& in, Span start)
{
    Values result;
    do {
        const Span row = in.here();
        result.rows.push_back(in.listInParentheses(expression));
        if (const size_t width = result.rows.back().size(); width != result.rows[0].size()) {
            Cursor::reject(in.since(row),
                           fmt::format("This row has {}, but the first has {}",
                                       counted(width, "value"), result.rows[0].size()));
        }
    } while (in.accept(","));
    return {.body = std::move(result), .span = in.since(start)};
}

Insert insert(Cursor& in, std::vector<NamedQuery> with, std::optional<Select> from)
{
    Insert result{.overwrite = in.accept("OVERWRITE")};
    if (result.overwrite && (in.sees("LOCAL DIRECTORY") || in.sees("DIRECTORY"))) {
        Cursor::refuse(in.here(), "INSERT OVERWRITE DIRECTORY",
                       "Run the SELECT, and export its result.");
    }
    if (!result.overwrite && !in.accept("INTO"))
        in.expected("INTO or OVERWRITE");
    in.accept("TABLE");
    result.table = tableRef(in);
    result.partition = optionalPartition(in);
    result.ifNotExists = in.accept("IF NOT EXISTS");
    if (in.sees("(") && !isAmong(in.word(1), "SELECT WITH ("))
        result.columns = in.listInParentheses(columnName);
    if (const Span start = in.here(); !from && with.empty() && in.accept("VALUES"))
        result.query = values(in, start);
    else if (!from && with.empty())
        result.query = query(in);
    else
        result.query = queryBody(in, std::move(with), std::move(from));
    return result;
}

Statement queryOrInsert(Cursor& in)
{
    std::vector<NamedQuery> with = withClause(in);
    std::optional<Select> from;
    if (in.accept("FROM"))
        from = sources(in);
    if (!in.accept("INSERT"))
        return queryBody(in, std::move(with), std::move(from));
    const bool fromFirst = from.has_value();
    Insert result = insert(in, std::move(with), std::move(from));
    if (fromFirst && in.sees("INSERT"))
        Cursor::refuse(in.here(), "A multi-insert", "Write one statement for each INSERT.");
    return result;
}

Explain explain(Cursor& in)
{
    if (isAmong(in.word(), "ANALYZE AST AUTHORIZATION CBO DEPENDENCY LOCKS LOGICAL VECTORIZATION"))
        Cursor::refuse(in.here(), fmt::format("EXPLAIN {}", in.word()), "Use plain EXPLAIN.");
    if (!in.accept("EXTENDED"))
        in.accept("FORMATTED");
    const Cursor::Level level(in);
    const Span start = in.here();
    Statement inner = statement(in);
    if (auto* query = std::get_if<Query>(&inner))
        return {std::move(*query)};
    if (auto* insert = std::get_if<Insert>(&inner))
        return {std::move(insert->query)};
    if (const auto* create = std::get_if<CreateTable>(&inner); create && create->asSelect)
        return {*create->asSelect};
    Cursor::reject(start, "EXPLAIN takes a query, an INSERT or a CREATE TABLE AS");
}

Load load(Cursor& in)
{
    in.expect("DATA");
    in.accept("LOCAL"); // There is one file system, and the file is always copied.
    in.expect("INPATH");
    Load result{in.string("a path"), in.accept("OVERWRITE")};
    in.expect("INTO TABLE");
    result.table = tableRef(in);
    result.partition = optionalPartition(in);
    in.refuseAny({"INPUTFORMAT"}, "The file must have the table's format.");
    return result;
}

/// Keys and values are plain text, not tokens.
Set set(Cursor& in)
{
    const Span start = in.here();
    const std::string_view text = in.takeRest();
    const size_t equals = text.find('=');
    Set result{std::string(trimmed(text.substr(0, equals)))};
    if (result.key == "-v")
        return {};
    if (result.key.starts_with("hiveconf:"))
        result.key.erase(0, result.key.find(':') + 1);
    if (result.key.find_first_of(" \t\r\n") != std::string::npos || text.starts_with('='))
        Cursor::reject(in.since(start), "Expected SET key=value");
    if (equals != std::string_view::npos)
        result.value = trimmed(text.substr(equals + 1));
    if (result.value && result.value->find('\n') != std::string::npos)
        Cursor::reject(start, "The value of this SET runs over several lines. End it with ';'.");
    return result;
}

RepairTable repair(Cursor& in)
{
    if (in.sees("TABLE"))
        Cursor::refuse(in.here(), "MSCK without REPAIR", "Use MSCK REPAIR TABLE.");
    in.expect("REPAIR TABLE");
    RepairTable result{tableRef(in)};
    in.accept("ADD PARTITIONS");
    in.refuseAny({"DROP PARTITIONS", "SYNC PARTITIONS"}, "Use ALTER TABLE ... DROP PARTITION.");
    return result;
}

Analyze analyze(Cursor& in)
{
    Analyze result{tableRef(in), optionalPartition(in)};
    in.expect("COMPUTE STATISTICS");
    // No query here uses statistics of columns, so only the rows are ever counted.
    if (in.accept("FOR COLUMNS") &&
        (in.sees(Token::Kind::Word) || in.sees(Token::Kind::QuotedName)))
        in.list(columnName);
    in.accept("NOSCAN");
    return result;
}

void refuseOtherStatements(const Cursor& in)
{
    in.refuseAny({"UPDATE", "DELETE", "MERGE"}, "Rewrite the rows with INSERT OVERWRITE.");
    in.refuseAny({"CONVERT TO DELTA"},
                 "Copy the table with CREATE TABLE ... USING DELTA AS SELECT.");
    in.refuseAny({"ADD JAR", "ADD FILE", "ADD ARCHIVE", "EXPORT TABLE", "IMPORT", "GRANT", "REVOKE",
                  "LOCK", "UNLOCK", "RESET", "RELOAD", "DFS", "SOURCE", "START TRANSACTION",
                  "COMMIT", "ROLLBACK", "REFRESH", "CACHE"});
    if (in.sees("!"))
        Cursor::refuse(in.here(), "A shell command");
    if (in.sees("HIVE >") || in.sees("HIVE ("))
        Cursor::reject(in.here(), "This is Hive's prompt, which is no part of the statement");
}

} // namespace

Statement statement(Cursor& in)
{
    if (in.accept("CREATE"))
        return create(in);
    if (in.accept("DROP"))
        return drop(in);
    if (in.accept("ALTER"))
        return alter(in);
    if (in.accept("SHOW"))
        return show(in);
    if (in.accept("DESCRIBE") || in.accept("DESC"))
        return describe(in);
    if (in.accept("EXPLAIN"))
        return explain(in);
    if (in.accept("LOAD"))
        return load(in);
    if (in.accept("USE"))
        return Use{in.name("a database name")};
    if (in.accept("SET"))
        return set(in);
    if (in.accept("MSCK"))
        return repair(in);
    if (in.accept("ANALYZE TABLE"))
        return analyze(in);
    if (in.accept("OPTIMIZE"))
        return optimize(in);
    if (in.accept("VACUUM"))
        return vacuum(in);
    if (in.accept("RESTORE"))
        return restore(in);
    if (in.accept("TRUNCATE")) {
        in.accept("TABLE");
        return Truncate{tableRef(in), optionalPartition(in)};
    }
    if (in.comes("SELECT") || in.comes("INSERT") || in.comes("WITH") || in.comes("FROM") ||
        in.sees("("))
        return queryOrInsert(in);
    refuseOtherStatements(in);
    in.expected("a statement such as SELECT, INSERT or CREATE TABLE");
}

} // namespace bucketscope::sql::grammar
