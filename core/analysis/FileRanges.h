#pragma once

#include "core/analysis/RangeAxis.h"
#include "core/sql/Query.h"
#include "core/warehouse/TableSnapshot.h"

#include <array>

namespace bucketscope {

struct DeltaVersion;

/// The files of a Delta table as rectangles over two columns, from what its log says of them.
struct FileRanges {
    /// An end that the log does not state is open.
    struct Range {
        std::optional<RangeAxis::Value> min;
        std::optional<RangeAxis::Value> max;
        bool isAllNull = false;
    };
    /// Across, then up.
    using Rectangle = std::array<Range, 2>;

    SnapshotPtr table;
    std::array<RangeAxis, 2> axes;
    std::vector<Rectangle> files; ///< One for each of the table's.

    /// Reads no file.
    static Result<FileRanges> of(SnapshotPtr table, const std::array<std::string, 2>& columns);

    /// For each file, whether the log leaves a query for the rows in `box` to open it.
    std::vector<bool> touchedBy(const Rectangle& box) const;
    /// That query. The box has all its ends, but for a column that it leaves free.
    sql::Query queryOf(const Rectangle& box) const;
    /// "x from 3 to 17"
    std::string describe(const Rectangle& rectangle, size_t axis) const;
};

/// The columns that can be axes.
std::vector<std::string> drawableColumns(const TableDefinition& table);

/// The columns of the newest ZORDER BY among `history`, which is newest first, or none.
std::vector<std::string> lastZOrder(const std::vector<DeltaVersion>& history);

/// "OPTIMIZE ZORDER BY x, y", "WRITE (Append)"
std::string describe(const DeltaVersion& version);

} // namespace bucketscope
