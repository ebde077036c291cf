#include "core/sql/Printing.h"

#include <array>

namespace bucketscope::sql::printing {
namespace {

/// On lines of its own. Only strings and names could hold a line end, and strings escape theirs.
std::string enclosed(const Query& inner)
{
    std::string text = "(\n  ";
    char quote = 0;
    bool escaped = false;
    for (const char c : query(inner)) {
        text += c;
        if (c == '\n' && quote == 0)
            text += "  ";
        else if (!escaped && (c == '`' || c == '\'') && (quote == 0 || quote == c))
            quote = quote == 0 ? c : '\0';
        escaped = !escaped && quote == '\'' && c == '\\';
    }
    return text + "\n)";
}

std::string byteLength(int64_t bytes)
{
    std::string_view units = "BKMG";
    for (; units.size() > 1 && bytes > 0 && bytes % 1024 == 0; bytes /= 1024)
        units.remove_prefix(1);
    return fmt::format("{}{}", bytes, units[0]);
}

std::string sample(const Sample& sample)
{
    switch (sample.kind) {
    case Sample::Kind::Bucket:
        return fmt::format("BUCKET {} OUT OF {}{}", sample.bucket, sample.outOf,
                           clause(" ON ", expressions(sample.on)));
    case Sample::Kind::Percent:
        return fmt::format("{} PERCENT", sample.percent);
    case Sample::Kind::Rows:
        return fmt::format("{} ROWS", sample.amount);
    case Sample::Kind::Bytes:
        break;
    }
    return byteLength(sample.amount);
}

/// A few words are names everywhere but right after a table, where they start a clause.
std::string alias(const std::string& name)
{
    if (name.empty())
        return name;
    return (name == "limit" || name == "natural" || name == "semi" || name == "anti" ? " AS "
                                                                                     : " ") +
           printName(name);
}

std::string source(const Source& source)
{
    std::string text = source.subquery ? enclosed(*source.subquery) : tableName(source.table);
    if (source.asOf)
        text += " " + asOf(*source.asOf);
    if (source.sample)
        text += " TABLESAMPLE(" + sample(*source.sample) + ")";
    return text + alias(source.alias);
}

std::string step(const Join& join)
{
    constexpr std::array kinds = {"",           "LEFT OUTER ", "RIGHT OUTER ", "FULL OUTER ",
                                  "LEFT SEMI ", "CROSS "};
    std::string text =
        fmt::format("\n{}JOIN {}", kinds[static_cast<size_t>(join.kind)], source(join.source));
    if (join.on)
        text += " ON " + print(*join.on);
    if (!join.usingColumns.empty())
        text += " USING (" + names(join.usingColumns) + ")";
    return text;
}

std::string step(const LateralView& view)
{
    return fmt::format("\nLATERAL VIEW {}{} {}{}", view.outer ? "OUTER " : "", print(view.call),
                       printName(view.alias), clause(" AS ", names(view.columns)));
}

std::string selectItem(const SelectItem& item)
{
    const std::string aliases = names(item.aliases);
    return print(item.expr) +
           clause(" AS ", item.aliases.size() > 1 ? "(" + aliases + ")" : aliases);
}

std::string body(const Select& select)
{
    std::string text =
        (select.distinct ? "SELECT DISTINCT " : "SELECT ") + list(select.items, selectItem);
    if (select.from)
        text += "\nFROM " + source(*select.from);
    for (const auto& next : select.steps)
        text += std::visit([](const auto& item) { return step(item); }, next);
    if (select.where)
        text += "\nWHERE " + print(*select.where);
    text += clause("\nGROUP BY ", expressions(select.groupBy));
    if (select.having)
        text += "\nHAVING " + print(*select.having);
    return text;
}

std::string tail(const Query& query)
{
    std::string text = clause("\nORDER BY ", orderItems(query.orderBy)) +
                       clause("\nDISTRIBUTE BY ", expressions(query.distributeBy)) +
                       clause("\nSORT BY ", orderItems(query.sortBy));
    if (query.offset > 0)
        text += fmt::format("\nLIMIT {}, {}", query.offset, query.limit.value_or(INT64_MAX));
    else if (query.limit)
        text += fmt::format("\nLIMIT {}", *query.limit);
    return text;
}

std::string body(const Union& both)
{
    const auto part = [](const Query& side, bool mayBeUnion) {
        const bool bare = side.with.empty() && tail(side).empty() &&
                          (mayBeUnion || !std::holds_alternative<Union>(side.body));
        return bare ? query(side) : enclosed(side);
    };
    return part(*both.left, true) + (both.all ? "\nUNION ALL\n" : "\nUNION\n") +
           part(*both.right, false);
}

std::string body(const Values& values)
{
    const auto row = [](const std::vector<Expr>& items) { return "(" + expressions(items) + ")"; };
    return "VALUES " + list(values.rows, row, ",\n  ");
}

} // namespace

std::string tableName(const TableName& name)
{
    return (name.database.empty() ? "" : printName(name.database) + ".") + printName(name.table);
}

std::string asOf(const AsOf& moment)
{
    const auto* version = std::get_if<int64_t>(&moment);
    return version ? fmt::format("VERSION AS OF {}", *version)
                   : "TIMESTAMP AS OF " + printString(std::get<std::string>(moment));
}

std::string withClause(const Query& query)
{
    const auto named = [](const NamedQuery& item) {
        return printName(item.name) + " AS " + enclosed(*item.query);
    };
    return query.with.empty() ? "" : "WITH " + list(query.with, named) + "\n";
}

std::string queryBody(const Query& query)
{
    return std::visit([](const auto& item) { return body(item); }, query.body) + tail(query);
}

std::string query(const Query& query)
{
    return withClause(query) + queryBody(query);
}

} // namespace bucketscope::sql::printing
