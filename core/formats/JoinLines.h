#pragma once

#include "core/base/Batch.h"

namespace bucketscope {

/// What stands around the cells of a line.
struct LineShape {
    std::vector<std::string> beforeCells;
    std::string null;
    std::string end;

    static LineShape separated(size_t columns, char separator, std::string null, std::string end);
};

/// A utf8 array with a line for each row of the utf8 columns.
Result<ArrayPtr> joinLines(const std::vector<ArrayPtr>& cells, int64_t rows,
                           const LineShape& shape);

} // namespace bucketscope
