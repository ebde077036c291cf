#pragma once

#include "core/transfer/CsvOptions.h"

#include <string_view>

namespace bucketscope::transfer {

/// A date, perhaps with a time, as people write it: `2025-03-04T10:30:00`, `4.3.2025`,
/// `3/4/2025 1:05 PM`, `4 Mar 2025`, `March 4, 2025`.
struct Moment {
    int32_t days = 0;   ///< Since 1970.
    int64_t micros = 0; ///< Since midnight.
    bool hasTime = false;
    bool ordered = false;   ///< The other DateOrder would give another day, or none.
    bool dotted = false;    ///< As in 4.3.2025, which nobody writes with the month first.
    bool shortYear = false; ///< Two digits, read as 1969 to 2068.
};

/// None for a day that does not exist, digits finer than a microsecond, or a zone other than UTC.
std::optional<Moment> readMoment(std::string_view text, DateOrder order);

} // namespace bucketscope::transfer
