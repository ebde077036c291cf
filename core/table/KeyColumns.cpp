#include "core/table/KeyColumns.h"

#include <algorithm>

namespace bucketscope {

Status checkKeyColumns(const TableDefinition& table, std::string_view clause,
                       const std::vector<std::string>& names)
{
    for (const std::string& name : names) {
        if (findColumn(table.partitionColumns, name)) {
            return fail("{} cannot use {}: it is a partition column, so it has one value in each "
                        "folder. Pick another column.",
                        clause, name);
        }
        const auto index = findColumn(table.columns, name);
        if (!index) {
            return fail("{} names {}, which is not a column of the table.{}", clause, name,
                        didYouMean(name, columnNames(table.columns)));
        }
        if (const Type& type = table.columns[*index].type; type.isNested())
            return fail("{} cannot use {}, whose type is {}", clause, name, type.name());
        if (std::ranges::count(names, name) > 1)
            return fail("{} names {} twice", clause, name);
    }
    return Status::OK();
}

} // namespace bucketscope
