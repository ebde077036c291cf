#include "core/query/QueryPlan.h"

#include <algorithm>

namespace bucketscope {

std::string_view describe(Verdict verdict)
{
    switch (verdict) {
    case Verdict::Read:
        return "read";
    case Verdict::OtherPartition:
        return "skipped: another partition";
    case Verdict::OtherBucket:
        return "skipped: another bucket";
    case Verdict::OtherFile:
        return "skipped: not the file asked for";
    case Verdict::OutsideSample:
        return "skipped: outside the sample";
    case Verdict::NoMatch:
        return "skipped: its smallest and largest values rule it out";
    case Verdict::Counted:
        break;
    }
    return "not opened: its row count is known";
}

int64_t ScanPlan::filesRead() const
{
    return std::ranges::count(files, Verdict::Read, &PlannedFile::verdict);
}

int64_t ScanPlan::bytesRead() const
{
    int64_t total = 0;
    for (const PlannedFile& file : files)
        total += file.verdict == Verdict::Read ? file.bytes : 0;
    return total;
}

} // namespace bucketscope
