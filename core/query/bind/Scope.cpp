#include "core/query/bind/Scope.h"

#include <algorithm>

namespace bucketscope {
namespace {

bool matches(const Scope::Entry& entry, const std::string& table, const std::string& name)
{
    return entry.name == name && (table.empty() ? !entry.needsTable : entry.table == table);
}

} // namespace

bool Scope::hasTable(const std::string& table) const
{
    return std::ranges::count(entries, table, &Entry::table) > 0;
}

bool Scope::hasColumn(const std::string& table, const std::string& name) const
{
    return std::ranges::any_of(entries, [&](const Entry& e) { return matches(e, table, name); });
}

Result<ExpressionPtr> Scope::find(const std::string& table, const std::string& name) const
{
    const Entry* found = nullptr;
    for (const Entry& entry : entries) {
        if (!matches(entry, table, name))
            continue;
        if (found && found->table == entry.table)
            return fail("Column {} is ambiguous: two columns have that name", name);
        if (found) {
            return fail("Column {0} is ambiguous. Write {1}.{0} or {2}.{0}.", name, found->table,
                        entry.table);
        }
        found = &entry;
    }
    if (found)
        return found->value;
    if (name == "block__offset__inside__file" || name == "row__id" || name == "grouping__id")
        return fail("Hive's virtual column {} is not supported", name);
    std::vector<std::string> names;
    for (const Entry& entry : entries) {
        if (table.empty() || entry.table == table)
            names.push_back(entry.name);
    }
    return fail("There is no column named {}{}.{}", name, table.empty() ? "" : " in " + table,
                didYouMean(name, names));
}

Result<std::vector<Scope::Entry>> Scope::star(const std::string& table) const
{
    std::vector<Entry> columns;
    std::ranges::copy_if(entries, std::back_inserter(columns), [&](const Entry& entry) {
        return entry.inStar && (table.empty() ? !entry.needsTable : entry.table == table);
    });
    if (!columns.empty())
        return columns;
    return table.empty() ? fail("SELECT * needs a FROM clause")
                         : fail("There is no table named {} in FROM", table);
}

ExpressionPtr ColumnMaker::make(std::string name, Type type)
{
    auto column = std::make_shared<Expression>(*makeColumn(m_next++, std::move(type)));
    column->name = std::move(name);
    return column;
}

} // namespace bucketscope
