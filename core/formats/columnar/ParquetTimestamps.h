#pragma once

#include "core/base/Batch.h"

#include <optional>

namespace parquet {
class ColumnReader;
class FileMetaData;
} // namespace parquet

/// What INT96 timestamps need beyond Arrow's own reading of them as microseconds.
namespace bucketscope::int96 {

/// In the footer of the files that we write: no timestamp has digits finer than a microsecond.
constexpr const char* wholeMicrosecondsKey = "bucketscope.whole.microseconds";

bool mayHaveFineDigits(const parquet::FileMetaData& footer);
/// Arrow drops the finer digits without a word, so counting them takes a pass of its own.
int64_t countFine(parquet::ColumnReader& column);

/// Hive 3 stores UTC, and notes the zone whose wall clock the values were on.
std::optional<std::string> writerZone(const parquet::FileMetaData& footer);
/// With each timestamp, however deeply nested, moved from UTC to that clock.
Result<ArrayPtr> onWallClock(const ArrayPtr& values, const std::string& zone);

} // namespace bucketscope::int96
