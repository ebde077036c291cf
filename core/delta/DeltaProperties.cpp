#include "core/delta/DeltaProperties.h"

#include "core/base/Text.h"
#include "core/formats/FormatOptions.h"

#include <algorithm>

namespace bucketscope {
namespace {

constexpr const char* sizeKey = "delta.targetFileSize";
constexpr const char* rowsKey = "bucketscope.rowsPerFile";
constexpr const char* indexedKey = "delta.dataSkippingNumIndexedCols";
constexpr const char* retentionKey = "delta.deletedFileRetentionDuration";
constexpr const char* appendOnlyKey = "delta.appendOnly";

using Units = std::map<std::string, double>;

/// A number and one of `units`, such as `64kb` or `interval 2 days`.
Result<double> amountOf(const TableDefinition& table, const char* key, const Units& units,
                        double least, std::string_view example, double otherwise)
{
    const auto written = table.property(key);
    if (!written)
        return otherwise;
    const std::string lower = lowerCase(*written);
    std::string_view text = trimmed(lower);
    if (constexpr std::string_view lead = "interval "; text.starts_with(lead))
        text = trimmed(text.substr(lead.size()));
    if (text.ends_with('s') || text.ends_with('b'))
        text.remove_suffix(1);
    const size_t end = std::min(text.find_first_not_of("-0123456789"), text.size());
    const auto number = toNumber<int64_t>(text.substr(0, end));
    const auto unit = units.find(std::string(trimmed(text.substr(end))));
    if (!number || unit == units.end() || static_cast<double>(*number) < least)
        return fail("{} takes a value such as {}, not '{}'", key, example, *written);
    constexpr double most = 1e15;
    return std::min(static_cast<double>(*number) * unit->second, most);
}

} // namespace

Result<DeltaProperties> DeltaProperties::of(const TableDefinition& table)
{
    const Units plain = {{"", 1}};
    const Units sizes = {{"", 1}, {"k", 1 << 10}, {"m", 1 << 20}, {"g", 1 << 30}};
    const Units times = {
        {"second", 1.0 / 3600}, {"minute", 1.0 / 60}, {"hour", 1}, {"day", 24}, {"week", 7 * 24}};
    DeltaProperties result;
    ARROW_ASSIGN_OR_RAISE(result.target.bytes, amountOf(table, sizeKey, sizes, 1,
                                                        "'1048576' or '1mb'", result.target.bytes));
    ARROW_ASSIGN_OR_RAISE(const int64_t rows, amountOf(table, rowsKey, plain, 1, "'1000'", 0));
    if (rows > 0)
        result.target.rows = rows;
    ARROW_ASSIGN_OR_RAISE(
        result.indexedColumns,
        amountOf(table, indexedKey, plain, -1, "'32', or '-1' for all", result.indexedColumns));
    if (result.indexedColumns < 0)
        result.indexedColumns = TableDefinition::maxColumns;
    ARROW_ASSIGN_OR_RAISE(
        result.retentionHours,
        amountOf(table, retentionKey, times, 0, "'interval 7 days'", result.retentionHours));
    ARROW_ASSIGN_OR_RAISE(result.appendOnly, flagOf(table, appendOnlyKey));
    return result;
}

Status DeltaProperties::checkKeys(const Properties& properties)
{
    // The last two are for the writers that make checkpoints.
    const std::vector<std::string> known = {sizeKey,
                                            rowsKey,
                                            indexedKey,
                                            retentionKey,
                                            appendOnlyKey,
                                            "delta.checkpointInterval",
                                            "delta.logRetentionDuration"};
    for (const auto& [key, value] : properties) {
        const std::string lower = lowerCase(key);
        if ((lower.starts_with("delta.") || lower.starts_with("bucketscope.")) &&
            std::ranges::count(known, key) == 0)
            return fail("The table property {} is not supported. These are: {}", key,
                        joined(known, ", "));
    }
    return Status::OK();
}

} // namespace bucketscope
