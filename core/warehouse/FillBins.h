#pragma once

#include "core/base/RowBins.h"

namespace bucketscope {

using RowSink = std::function<Status(const BatchStream&)>;

/// Gathers labelled rows in a bin for each file. Whenever they reach their share of the budget, the
/// large bins go to their files and the others to a scratch file. So the memory and the open files
/// are bounded however many files there are, and the files' bytes do not depend on the threads.
///
/// `open` is called once for each bin that is written early, on the caller's thread; the sinks then
/// run at the same time. Without it, all rows stay in the bins.
Status fillBins(RowBins& bins, Pieces labelled, const std::function<RowSink(size_t bin)>& open,
                const Job& job);

} // namespace bucketscope
