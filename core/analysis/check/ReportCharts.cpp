#include "core/analysis/check/ReportCharts.h"

#include "core/analysis/FileGrid.h"
#include "core/analysis/Findings.h"
#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

constexpr double width = 900;
constexpr double labelWidth = 110;

std::string svg(double height, std::string_view title, const std::string& body)
{
    return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)", width,
                       height, title, body);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text)
{
    constexpr int longest = 16;
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                       htmlEscaped(fmt::format("{:.{}}", text, anchor == "start" ? 40 : longest)));
}

std::string box(double x, double y, double boxWidth, double height, std::string_view style,
                std::string_view tip)
{
    return fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}><title>{}</title></rect>)",
        x, y, boxWidth, height, style, htmlEscaped(tip));
}

} // namespace

std::string htmlEscaped(std::string_view text)
{
    std::string result;
    for (const char c : text) {
        if (std::string_view("&<>\"'").find(c) != std::string_view::npos)
            result += fmt::format("&#{};", static_cast<int>(c));
        else if (c >= 0 && c < ' ')
            result += fmt::format("\\x{:02X}", static_cast<int>(c));
        else
            result += c;
    }
    return result;
}

std::string barsSvg(const Distribution& distribution)
{
    constexpr double top = 16;
    constexpr double bottom = 226;
    const auto& shares = distribution.shares();
    const Bins bins = Bins::atMost(256, static_cast<int>(shares.size()));
    const std::vector<int> peaks = distribution.peaks(bins, Measure::Rows);
    int64_t most = 1;
    for (const Amount& share : shares)
        most = std::max(most, share.rows);
    const double even = distribution.evenShare(Measure::Rows);
    const auto heightOf = [&](double rows) {
        return (bottom - top) * rows / static_cast<double>(most);
    };
    const double step = (width - labelWidth) / std::max(bins.count(), 1);
    const bool areBuckets = distribution.axis() == Distribution::Axis::Buckets;
    const Bins labelled = Bins::atMost(areBuckets ? 24 : 7, bins.count());

    std::string body = label(labelWidth - 8, top + 4, "end", formatCount(most)) +
                       label(labelWidth - 8, bottom, "end", "0");
    for (int bin = 0; bin < bins.count(); ++bin) {
        const int64_t rows = shares[peaks[bin]].rows;
        const double x = labelWidth + bin * step;
        const double height = heightOf(static_cast<double>(rows));
        const bool isHot = areBuckets && isOverfull(rows, even, std::ssize(shares));
        body +=
            box(x + step * 0.1, bottom - height, step * 0.8, height, isHot ? R"(class="hot")" : "",
                fmt::format("{} {}: {}", distribution.noun(), distribution.label(peaks[bin]),
                            counted(rows, "row")));
        if (bin % labelled.width == 0)
            body += label(x + step / 2, bottom + 16, "middle", distribution.label(bins.first(bin)));
    }
    const double evenY = bottom - heightOf(even);
    body += fmt::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)", labelWidth, width,
                        evenY);
    body += label(labelWidth, bottom + 36, "start",
                  fmt::format("Dashed: the even share, {}", counted(std::llround(even), "row")));
    return svg(bottom + 44, "Rows in each part of the table", body);
}

std::string heatmapSvg(const SnapshotPtr& table)
{
    constexpr double rowHeight = 16;
    const FileGrid grid(table);
    const FileGrid::Binned binned = grid.binned(48, 128, Measure::Rows);
    const double step = (width - labelWidth) / std::max(binned.columns.count(), 1);
    std::string body;
    for (int row = 0; row < binned.rows.count(); ++row) {
        body += label(labelWidth - 8, row * rowHeight + 11, "end",
                      partitionLabel(grid.partitionAt(binned.rows.first(row))));
        for (int column = 0; column < binned.columns.count(); ++column) {
            const FileGrid::Cell* cell = binned.at(row, column);
            if (!cell)
                continue;
            const double share = static_cast<double>(cell->amount.rows) /
                                 static_cast<double>(std::max<int64_t>(binned.largest, 1));
            body += box(labelWidth + column * step, row * rowHeight, step * 0.92, rowHeight - 2,
                        fmt::format(R"(opacity="{:.2f}")", 0.08 + 0.92 * share),
                        fmt::format("{}: {}", describe(*table, grid.part(*cell)),
                                    counted(cell->amount.rows, "row")));
        }
    }
    const double bottom = binned.rows.count() * rowHeight + 14;
    const int every = Bins::atMost(24, binned.columns.count()).width;
    for (int column = 0; column < binned.columns.count(); column += every)
        body += label(labelWidth + (column + 0.46) * step, bottom, "middle",
                      std::to_string(binned.columns.first(column) + 1));
    return svg(bottom + 4, "Rows in each partition and bucket", body);
}

} // namespace bucketscope
