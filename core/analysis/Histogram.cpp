#include "core/analysis/Histogram.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace bucketscope {
namespace {

std::string powerOfTwo(int exponent)
{
    constexpr std::array units = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    return fmt::format("{} {}", 1 << (exponent % 10), units[exponent / 10]);
}

/// Binary fractions put 0.3 / 0.1 just under 3.
double wholePart(double quotient)
{
    return std::floor(quotient + 1e-9);
}

} // namespace

Histogram fileSizeHistogram(const TableSnapshot& table)
{
    std::map<int, int64_t> filesOfWidth;
    for (const DataFile& file : table.files)
        ++filesOfWidth[std::bit_width(static_cast<uint64_t>(file.bytes))];
    Histogram bars;
    if (const auto empty = filesOfWidth.extract(0))
        bars.push_back({"empty", "0 bytes", empty.mapped()});
    if (filesOfWidth.empty())
        return bars;
    // A doubling to spare on each side shows that nothing lies there.
    const int last = filesOfWidth.rbegin()->first + 1;
    for (int width = std::max(1, filesOfWidth.begin()->first - 1); width <= last; ++width) {
        const std::string from = powerOfTwo(width - 1);
        bars.push_back({from, from + " to under " + powerOfTwo(width), filesOfWidth[width]});
    }
    return bars;
}

RoundBins RoundBins::covering(double low, double high, int most, double narrowest)
{
    // Each is divided first, since their difference may overflow.
    const double rough = std::max({high / most - low / most, narrowest, std::abs(high) * 1e-12,
                                   std::numeric_limits<double>::min()});
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double ratio = rough / power;
    const double width = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    const double first = wholePart(low / width);
    return {std::max(first * width, std::numeric_limits<double>::lowest()), width,
            static_cast<int>(wholePart(high / width) - first) + 1};
}

int RoundBins::of(double value) const
{
    const double bin = wholePart(value / width) - std::round(start / width);
    return static_cast<int>(std::clamp(bin, 0.0, count - 1.0));
}

} // namespace bucketscope
