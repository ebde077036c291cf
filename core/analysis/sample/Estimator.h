#pragma once

#include "core/base/Errors.h"

#include <array>
#include <functional>
#include <optional>

namespace bucketscope {

/// How many numbers there are, and then the sums of their first to fourth powers.
using PowerSums = std::array<double, 5>;
void addPowers(PowerSums& sums, double value);

/// A part of the table that is sampled on its own. Most methods have just one.
struct Stratum {
    double rows = 0;   ///< In the whole table.
    PowerSums sizes{}; ///< Of the rows of each unit drawn, whatever its group.
};

/// What one unit adds to one group. A unit is what is drawn whole: a row, or a key with its rows.
struct DrawnUnit {
    int group = 0;
    int stratum = 0;
    double size = 1;  ///< All its rows, in the group or not.
    double count = 1; ///< Its values in the group.
    double sum = 1;
};

/// Hands each unit to its argument. It is called twice, so that no unit need be kept.
using DrawnUnits = std::function<Status(const std::function<void(const DrawnUnit&)>&)>;

struct SampleDesign {
    std::vector<Stratum> strata;
    int groups = 1;
    bool average = false; ///< Or else the sum. A count is a sum of ones.
    /// A group cannot occur in a stratum where the sample does not show it.
    bool groupsFollowStrata = false;
};

/// Why a sample cannot vouch for an interval.
enum class Doubt { None, FewUnits, FewExtremes, NoSpread, ThinStratum };

struct Estimate {
    double value = 0;
    /// Half the width of the 95% interval, and 0 when the value is exact.
    std::optional<double> margin;
    Doubt doubt = Doubt::None;
};

constexpr int fewestUnits = 30;

/// The whole table's figure for each group, or none where the sample holds no value.
/// docs/sampling.md has the formulas.
Result<std::vector<std::optional<Estimate>>> estimateGroups(const SampleDesign& design,
                                                            const DrawnUnits& units);

/// The 97.5% point of Student's t, to three decimals from 7 degrees of freedom up.
double studentQuantile(double degrees);

} // namespace bucketscope
