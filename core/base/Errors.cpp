#include "core/base/Errors.h"

#include "core/base/Text.h"

#include <algorithm>
#include <numeric>

namespace bucketscope {
namespace {

/// Edit distance, with a swap of two neighbours counting as one edit.
size_t typoDistance(std::string_view a, std::string_view b)
{
    std::vector<size_t> older(b.size() + 1);
    std::vector<size_t> previous(b.size() + 1);
    std::vector<size_t> current(b.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(current);
        current[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                current[j] = std::min(current[j], older[j - 2] + 1);
        }
    }
    return current.back();
}

} // namespace

Status about(std::string_view subject, const Status& status)
{
    if (status.ok() || status.IsCancelled())
        return status;
    return status.WithMessage(subject, ": ", status.message());
}

std::string didYouMean(std::string_view name, const std::vector<std::string>& candidates)
{
    constexpr size_t longestName = 256;
    const std::string typed = lowerCase(name.substr(0, longestName));
    size_t nearest = std::min<size_t>((typed.size() + 1) / 3, 3) + 1;
    std::string suggestion;
    for (const std::string& candidate : candidates) {
        const size_t distance = typoDistance(typed, lowerCase(candidate));
        if (distance < nearest) {
            nearest = distance;
            suggestion = fmt::format(" Did you mean {}?", candidate);
        }
    }
    return suggestion;
}

} // namespace bucketscope
