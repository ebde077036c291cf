#pragma once

namespace bucketscope {

/// The largest share over the even one, from which a table counts as skewed.
constexpr double skewThreshold = 1.5;

} // namespace bucketscope
