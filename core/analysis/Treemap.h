#pragma once

#include "core/analysis/Distribution.h"

#include <span>

namespace bucketscope {

struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double area() const { return width * height; }
};

/// Cuts `box` into nearly square boxes with areas in proportion to `sizes`, which are above 0 and
/// fall. The method is that of Bruls, Huizing and van Wijk.
std::vector<Box> squarify(std::span<const double> sizes, Box box);

/// A partition folder or a file, or a run of them that are each too small to see.
struct Tile {
    Box box;
    std::string label; ///< A partition's value, "000003_0" or "12 files"
    TablePart part;    ///< Of a run, its largest member.
    Amount amount;
    std::vector<int> files;
    bool isRun = false;
    /// The tiles of what it holds follow, and lie within it under a line for its label.
    bool isDivided = false;
};

/// The table's folders and files by size, in a box of pixels. How many tiles there are follows
/// from the box and not from the table. What has no size has no tile.
std::vector<Tile> treemapOf(const TableSnapshot& table, Measure measure, Box box,
                            double labelHeight);

/// The smallest tile that holds `part`. Null for the whole table.
const Tile* tileOf(const std::vector<Tile>& tiles, const TableSnapshot& table,
                   const TablePart& part);

} // namespace bucketscope
