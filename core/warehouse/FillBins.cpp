#include "core/warehouse/FillBins.h"

#include "core/base/Parallel.h"

#include <algorithm>
#include <map>

namespace bucketscope {

Status fillBins(RowBins& bins, Pieces labelled, const std::function<RowSink(size_t bin)>& open,
                const Job& job)
{
    constexpr int64_t megabyte = 1 << 20;
    constexpr size_t mostOpenFiles = 96;
    std::map<size_t, RowSink> sinks;
    return forEachBatch(inOrder(std::move(labelled), job), [&](const Batch& batch) {
        bins.add(batch);
        // With few files, small steps let reading go on beside the writing.
        if (bins.heldBytes() <
            std::min(std::ssize(bins.bins()) * 16 * megabyte, job.memory->limit() / 3))
            return Status::OK();
        std::vector<size_t> ready;
        for (size_t bin = 0; open && bin < bins.bins().size(); ++bin) {
            if (bins.bins()[bin].bytes < megabyte)
                continue;
            if (!sinks.contains(bin) && sinks.size() < mostOpenFiles)
                sinks[bin] = open(bin);
            if (sinks.contains(bin))
                ready.push_back(bin);
        }
        ARROW_RETURN_NOT_OK(parallelFor(
            ready.size(), job, [&](size_t i) { return sinks.at(ready[i])(bins.take(ready[i])); }));
        return bins.spill(job);
    });
}

} // namespace bucketscope
