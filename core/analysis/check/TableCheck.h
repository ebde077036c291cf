#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/check/Detection.h"
#include "core/analysis/check/KeyCensus.h"
#include "core/analysis/check/RowCheck.h"

namespace bucketscope {

/// All that reading a table's rows shows about its layout.
struct TableCheck {
    /// Counted, and defined with the layout that its rows were checked against: the declared one,
    /// or else the detected one. It is for drawing: a detected layout is not declared by this.
    SnapshotPtr table;
    std::optional<BucketLayout> declared;
    /// Certain of the declared layout, when every row fits that.
    Detection detection;
    RowCheck rows;
    /// Empty without a layout.
    KeyCensus census;
    /// The gravest first.
    std::vector<Finding> findings;

    std::optional<BucketLayout> detected() const;
    /// Whether Hive or Spark could return wrong rows from it, or none.
    bool givesWrongAnswers() const;
};

/// Reads the key and sort columns of every file. The files that fit a declared layout are
/// remembered as verified, so that queries may rely on their buckets. So is the whole result.
Result<TableCheck> checkTable(const StoragePtr& storage, const OpenTable& table, const Job& job);

/// The last result of checkTable(), if neither the definition nor a file has changed. It reads no
/// data file. `table` is counted.
std::optional<TableCheck> recallCheck(Storage& storage, const SnapshotPtr& table);

} // namespace bucketscope
