#include "core/analysis/Treemap.h"

#include "core/base/Columns.h"
#include "core/base/Text.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace bucketscope {
namespace {

constexpr double smallestArea = 150;
constexpr double margin = 2;

/// The first `levels` folders of a path.
std::string_view firstLevels(std::string_view path, size_t levels)
{
    size_t end = 0;
    for (size_t level = 0; level < levels && end != std::string_view::npos; ++level)
        end = path.find('/', end + 1);
    return path.substr(0, end);
}

struct Builder {
    const TableSnapshot& table;
    Measure measure;
    double labelHeight;
    std::vector<Tile> tiles;

    /// Some of a folder's files, which are one member of it.
    struct Member {
        std::span<const int> files;
        int64_t size = 0;
    };

    bool holdsFolders(size_t level) const
    {
        return level < table.definition->partitionColumns.size();
    }

    std::string_view folderOf(int file, size_t level) const
    {
        return firstLevels(table.partitions[table.files[file].partition].path, level + 1);
    }

    /// The largest first.
    std::vector<Member> membersOf(std::span<const int> files, size_t level) const
    {
        std::vector<Member> members;
        for (size_t first = 0, end = 0; first < files.size(); first = end) {
            Amount amount;
            do {
                amount.add(table.files[files[end++]]);
            } while (holdsFolders(level) && end < files.size() &&
                     folderOf(files[end], level) == folderOf(files[first], level));
            if (amount.of(measure) > 0)
                members.push_back({files.subspan(first, end - first), amount.of(measure)});
        }
        std::ranges::stable_sort(members, std::greater(), &Member::size);
        return members;
    }

    Tile tileFor(std::span<const Member> run, size_t level) const
    {
        const int first = run.front().files.front();
        Tile tile{.isRun = run.size() > 1};
        tile.part = holdsFolders(level) ? TablePart{std::string(folderOf(first, level))}
                                        : TablePart::ofFile(table, table.files[first]);
        if (tile.isRun)
            tile.label = counted(std::ssize(run), holdsFolders(level) ? "folder" : "file");
        else if (holdsFolders(level))
            tile.label =
                table.partitions[table.files[first].partition].values[level].value_or("NULL");
        else
            tile.label = withoutUuid(baseName(tile.part.file));
        for (const Member& member : run)
            tile.files.insert(tile.files.end(), member.files.begin(), member.files.end());
        for (const int file : tile.files)
            tile.amount.add(table.files[file]);
        return tile;
    }

    std::vector<Tile> visibleTiles(const std::vector<Member>& members, size_t level,
                                   double area) const
    {
        double total = 0;
        for (const Member& member : members)
            total += member.size;
        std::vector<Tile> visible;
        for (size_t first = 0, end = 0; first < members.size(); first = end) {
            for (double size = 0; end < members.size() && size * area < smallestArea * total;)
                size += members[end++].size;
            visible.push_back(tileFor(std::span(members).subspan(first, end - first), level));
        }
        std::ranges::stable_sort(visible, std::greater(),
                                 [this](const Tile& tile) { return tile.amount.of(measure); });
        return visible;
    }

    void fill(std::span<const int> files, size_t level, Box box)
    {
        std::vector<Tile> visible = visibleTiles(membersOf(files, level), level, box.area());
        std::vector<double> sizes(visible.size());
        std::ranges::transform(visible, sizes.begin(),
                               [this](const Tile& tile) { return tile.amount.of(measure); });
        const std::vector<Box> boxes = squarify(sizes, box);
        for (size_t index = 0; index < visible.size(); ++index) {
            Tile& tile = visible[index];
            tile.box = boxes[index];
            const Box inner{tile.box.x + margin, tile.box.y + labelHeight,
                            tile.box.width - 2 * margin, tile.box.height - labelHeight - margin};
            tile.isDivided = !tile.isRun && tile.files.size() > 1 &&
                             inner.width > 3 * labelHeight && inner.height > labelHeight;
            tiles.push_back(tile);
            if (tile.isDivided)
                fill(tile.files, level + 1, inner);
        }
    }
};

} // namespace

std::vector<Box> squarify(std::span<const double> sizes, Box box)
{
    const double scale = box.area() / std::accumulate(sizes.begin(), sizes.end(), 0.0);
    std::vector<Box> boxes;
    for (size_t first = 0, end = 0; first < sizes.size(); first = end) {
        const bool isWide = box.width >= box.height;
        const double side = isWide ? box.height : box.width;
        // The strip along the shorter side grows while that makes its worst box squarer.
        const auto worstRatio = [&](double sum, double smallest) {
            const double squared = sum * sum * scale / (side * side);
            return std::max(sizes[first] / squared, squared / smallest);
        };
        double sum = sizes[end++];
        while (end < sizes.size() &&
               worstRatio(sum + sizes[end], sizes[end]) <= worstRatio(sum, sizes[end - 1]))
            sum += sizes[end++];
        const double thickness = sum * scale / side;
        double along = 0;
        for (const double size : sizes.subspan(first, end - first)) {
            const double length = side * size / sum;
            boxes.push_back(isWide ? Box{box.x, box.y + along, thickness, length}
                                   : Box{box.x + along, box.y, length, thickness});
            along += length;
        }
        (isWide ? box.x : box.y) += thickness;
        (isWide ? box.width : box.height) -= thickness;
    }
    return boxes;
}

std::vector<Tile> treemapOf(const TableSnapshot& table, Measure measure, Box box,
                            double labelHeight)
{
    Builder builder{table, measure, labelHeight};
    if (box.width > 0 && box.height > 0)
        builder.fill(rowNumbers(std::ssize(table.files)), 0, box);
    return std::move(builder.tiles);
}

const Tile* tileOf(const std::vector<Tile>& tiles, const TableSnapshot& table,
                   const TablePart& part)
{
    if (part.isWholeTable())
        return nullptr;
    if (const auto own = std::ranges::find(tiles, part, &Tile::part); own != tiles.end())
        return &*own;
    for (const Tile& tile : std::views::reverse(tiles)) {
        if (std::ranges::any_of(tile.files,
                                [&](int file) { return part.contains(table, table.files[file]); }))
            return &tile;
    }
    return nullptr;
}

} // namespace bucketscope
