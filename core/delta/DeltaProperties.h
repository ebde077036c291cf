#pragma once

#include "core/table/TableDefinition.h"

namespace bucketscope {

/// The size at which to end a file: whichever comes first.
struct FileTarget {
    int64_t bytes = INT64_MAX;
    int64_t rows = INT64_MAX;
};

/// The table properties that bear on writing. docs/delta.md lists their keys.
struct DeltaProperties {
    FileTarget target = {.bytes = int64_t{100} << 20};
    /// How many of the first data columns get statistics.
    int64_t indexedColumns = 32;
    double retentionHours = 7 * 24;
    bool appendOnly = false;

    static Result<DeltaProperties> of(const TableDefinition& table);
    /// Refuses, by name, a property that would turn on a feature that we lack.
    static Status checkKeys(const Properties& properties);
};

} // namespace bucketscope
