#pragma once

#include "core/formats/text/LineFormat.h"
#include "core/formats/text/Scan.h"

/// From one Hive text table to another without parsing and printing each value. A line is copied
/// only if doing both would give the same bytes: `7` is, and `007` and `1.50` are not.
namespace bucketscope {

/// Whether a line of `from` can start with the fields of a line of `to`, spelled the same.
bool mayCopyLines(const TableDefinition& from, const TableDefinition& to);

/// Some lines of a run that scan::markFields() has marked.
struct MarkedLines {
    std::string_view run;
    const int32_t* marks;
    std::span<const scan::Line> lines;
    char delimiter;
};

/// Gives the lines of `target` for the rows with these numbers, by way of their values.
using Rewrite = std::function<Result<ArrayPtr>(const std::vector<int32_t>& rows)>;

/// What LineFormat::encode() would give.
Result<ArrayPtr> copyLines(const MarkedLines& source, const LineFormat& target,
                           const Rewrite& rewrite);

} // namespace bucketscope
