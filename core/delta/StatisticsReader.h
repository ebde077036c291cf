#pragma once

#include "core/delta/Actions.h"
#include "core/formats/FileReader.h"

namespace bucketscope {

/// What the log promises about a file. Whatever is missing or makes no sense is unknown.
struct LoggedStatistics {
    std::optional<int64_t> rows;
    /// For each column that was asked for. Other writers cut strings, timestamps and decimals
    /// short, so their bounds are widened until no value can lie outside. NaN still may, unless the
    /// file hasTrueBounds.
    std::vector<ColumnStatistics> columns;
};

/// `columns` have their stored names.
LoggedStatistics readLoggedStatistics(const DeltaFile& file, const Schema& columns);

/// Follows the largest string, if that may be only the start of a value. It is in no UTF-8 text.
constexpr char beyondAnyText = '\xff';

} // namespace bucketscope
