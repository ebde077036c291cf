#include "core/lessons/Subject.h"

#include "core/base/Text.h"
#include "core/sql/Printer.h"

#include <algorithm>
#include <ranges>

namespace bucketscope::lessons {

std::optional<Reading> Subject::lastReading(std::string_view table) const
{
    const std::string name = lowerCase(trimmed(table));
    for (const StatementResult& result : std::views::reverse(results)) {
        if (result.changedWarehouse)
            break;
        for (const ScanPlan& scan : result.plan.scans) {
            if (result.rows && scan.table->name.table == name)
                return Reading{result.rows, scan};
        }
    }
    return std::nullopt;
}

Result<Reading> Subject::reading(std::string_view source) const
{
    source = trimmed(source);
    if (source.find_first_of(" \n") == std::string_view::npos) {
        if (auto last = lastReading(source))
            return *std::move(last);
        return fail("The script must end with a SELECT from {}", source);
    }
    ARROW_ASSIGN_OR_RAISE(const StatementResult result, scratch.query(source, job));
    if (result.plan.scans.size() != 1)
        return fail("This query must read exactly one table");
    return Reading{result.rows, result.plan.scans.front()};
}

Result<TextRows> Subject::valuesByFile(const TableSnapshot& table,
                                       const std::vector<std::string>& expressions) const
{
    constexpr int64_t maxValues = 20'000;
    const std::string values = joined(expressions, ", ");
    ARROW_ASSIGN_OR_RAISE(
        const StatementResult result,
        scratch.query(fmt::format("SELECT INPUT__FILE__NAME, count(*), {0} FROM {1} "
                                  "GROUP BY INPUT__FILE__NAME, {0} ORDER BY {0}",
                                  values, sql::printName(table.name.table)),
                      job));
    if (result.rows->rowCount() > maxValues)
        return fail("{} has too many values to draw", table.name.table);

    std::map<std::string, size_t> indices;
    for (size_t index = 0; index < table.files.size(); ++index)
        indices[table.files[index].inputFileName()] = index;
    ARROW_ASSIGN_OR_RAISE(TextRows rows, textRows(*result.rows, maxValues));
    for (auto& row : rows)
        row[0] = std::to_string(indices[row[0]]);
    return rows;
}

std::vector<std::string> splitAt(std::string_view text, char separator)
{
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, separator))
        parts.emplace_back(trimmed({part.begin(), part.end()}));
    return parts;
}

Result<std::vector<std::string>> arguments(std::string_view text,
                                           const std::vector<std::string>& names)
{
    std::vector<std::string> parts = splitAt(lowerCase(text), ',');
    if (parts.size() != names.size() || std::ranges::count(parts, "") > 0)
        return fail("Write ({}) here", joined(names, ", "));
    return parts;
}

} // namespace bucketscope::lessons
