#include "core/analysis/sample/Estimator.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace bucketscope {
namespace {

/// Cochran's rule allows the estimate a skewness of 0.2. A sample understates a long tail, so the
/// limit on what it shows is tighter.
constexpr double mostSkewness = 0.12;
/// The variance must rest on at least so many units' worth of equal contributions.
constexpr double fewestContributors = 8;

/// One group within one stratum.
struct Cell {
    double count = 0;
    double sum = 0;
    double perRow = 0; ///< What a row of the stratum adds to the group, on average.
    PowerSums sizes{};
    PowerSums residuals{};
};

struct Group {
    std::map<int, Cell> cells;
    double count = 0; ///< Scaled up to the table, as is the sum.
    double sum = 0;
    double centre = 0; ///< The average, when that is what is estimated.
    PowerSums deviations{};
};

/// The second to fourth moments of the error in a group's total.
struct Error {
    double variance = 0;
    double third = 0;
    double fourth = 0;
    double units = 0;
    bool exact = true;
    bool thin = false;
};

double weightOf(const Stratum& stratum)
{
    return stratum.rows / std::max(stratum.sizes[1], 1.0);
}

double shareLeft(const Stratum& stratum)
{
    return stratum.rows > stratum.sizes[1] ? 1 - stratum.sizes[1] / stratum.rows : 0;
}

void scaleUp(Group& group, const SampleDesign& design)
{
    for (const auto& [stratum, cell] : group.cells) {
        group.count += weightOf(design.strata[stratum]) * cell.count;
        group.sum += weightOf(design.strata[stratum]) * cell.sum;
    }
    if (design.average && group.count > 0)
        group.centre = group.sum / group.count;
    for (auto& [stratum, cell] : group.cells)
        cell.perRow = (cell.sum - group.centre * cell.count) / design.strata[stratum].sizes[1];
}

void addError(Error& error, const Cell& cell, const Stratum& stratum)
{
    const double left = shareLeft(stratum);
    const double drawn = stratum.sizes[0];
    if (left == 0)
        return;
    error.exact = false;
    if (drawn < 2) {
        error.thin = true;
        return;
    }
    // Units that add nothing to the group still fall short of the average, each by its size.
    const auto power = [&](int k) {
        return cell.residuals[k] + std::pow(-cell.perRow, k) * (stratum.sizes[k] - cell.sizes[k]);
    };
    const double scale = weightOf(stratum) * std::sqrt(left * drawn / (drawn - 1));
    // Past one half, the error comes from the few units that are left out.
    const double scarcity = std::max(1.0, (1 - left) / left);
    error.variance += std::pow(scale, 2) * power(2);
    error.third += std::pow(scale, 3) * power(3) * std::sqrt(scarcity);
    error.fourth += std::pow(scale, 4) * power(4) * scarcity;
    error.units += cell.sizes[0];
}

/// How many rows a single drawn row stands for, in the heaviest stratum that lacks the group.
double unseenWeight(const Group& group, const SampleDesign& design,
                    const std::vector<int>& heaviestFirst)
{
    const auto lacking = std::ranges::find_if(
        heaviestFirst, [&](int index) { return !group.cells.contains(index); });
    if (design.groupsFollowStrata || lacking == heaviestFirst.end())
        return 0;
    return weightOf(design.strata[*lacking]) * shareLeft(design.strata[*lacking]);
}

Doubt doubtOf(const Group& group, const Error& error, double unseen)
{
    const double spread = std::sqrt(error.variance);
    const double typical = std::sqrt(group.deviations[2] / group.deviations[0]);
    if (error.thin || unseen * typical > spread / 3)
        return Doubt::ThinStratum;
    if (error.units < fewestUnits)
        return Doubt::FewUnits;
    if (spread <= 1e-12 * std::abs(group.sum))
        return Doubt::NoSpread;
    // Written so that an infinite or NaN value fails too.
    const bool nearNormal = std::abs(error.third) <= mostSkewness * std::pow(spread, 3) &&
                            error.fourth * fewestContributors <= std::pow(spread, 4);
    return nearNormal ? Doubt::None : Doubt::FewExtremes;
}

Estimate estimateOf(const Group& group, const SampleDesign& design, double unseen)
{
    Error error;
    for (const auto& [stratum, cell] : group.cells)
        addError(error, cell, design.strata[stratum]);
    const double divisor = design.average ? group.count : 1;
    const double value = group.sum / divisor;
    if (error.exact && unseen == 0)
        return {value, 0};
    if (const Doubt doubt = doubtOf(group, error, unseen); doubt != Doubt::None)
        return {value, std::nullopt, doubt};
    // Satterthwaite: the more the variance itself is in doubt, the fewer degrees of freedom.
    const double wobble = error.fourth / std::pow(error.variance, 2) - 1 / error.units;
    const double degrees = 2 / std::max(wobble, 2 / (error.units - 1));
    return {value, studentQuantile(degrees) * std::sqrt(error.variance) / divisor};
}

} // namespace

void addPowers(PowerSums& sums, double value)
{
    double power = 1;
    for (double& sum : sums) {
        sum += power;
        power *= value;
    }
}

Result<std::vector<std::optional<Estimate>>> estimateGroups(const SampleDesign& design,
                                                            const DrawnUnits& units)
{
    std::vector<Group> groups(design.groups);
    ARROW_RETURN_NOT_OK(units([&](const DrawnUnit& unit) {
        Cell& cell = groups[unit.group].cells[unit.stratum];
        cell.count += unit.count;
        cell.sum += unit.sum;
        addPowers(cell.sizes, unit.size);
    }));
    for (Group& group : groups)
        scaleUp(group, design);
    ARROW_RETURN_NOT_OK(units([&](const DrawnUnit& unit) {
        Group& group = groups[unit.group];
        Cell& cell = group.cells[unit.stratum];
        const double deviation = unit.sum - group.centre * unit.count;
        addPowers(group.deviations, deviation);
        addPowers(cell.residuals, deviation - cell.perRow * unit.size);
    }));

    std::vector<int> heaviestFirst(design.strata.size());
    std::iota(heaviestFirst.begin(), heaviestFirst.end(), 0);
    std::ranges::sort(heaviestFirst, std::greater(),
                      [&](int index) { return weightOf(design.strata[index]); });
    std::vector<std::optional<Estimate>> estimates(groups.size());
    for (size_t i = 0; i < groups.size(); ++i) {
        if (groups[i].count > 0) {
            estimates[i] =
                estimateOf(groups[i], design, unseenWeight(groups[i], design, heaviestFirst));
        }
    }
    return estimates;
}

double studentQuantile(double degrees)
{
    // Fisher's series in 1/degrees, with its coefficients worked out for z = 1.96.
    const double step = 1 / degrees;
    return 1.959964 + step * (2.372272 + step * (2.822499 + step * (2.555850 + step * 1.589534)));
}

} // namespace bucketscope
