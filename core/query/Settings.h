#pragma once

#include "core/base/Job.h"
#include "core/table/TableDefinition.h"

namespace bucketscope {

/// How a PERCENT, byte or ROWS sample ends. Auto cuts at a row in a bare SELECT, and takes whole
/// blocks in any other query.
enum class SampleUnit { Auto, Block, Row };

/// What SET changes. docs/hiveql.md lists the keys.
struct Settings {
    /// Takes auto, block or row.
    static constexpr std::string_view sampleUnitKey = "bucketscope.sample.unit";

    SampleUnit sampleUnit = SampleUnit::Auto;
    int64_t blockBytes = int64_t{128} << 20;
    int64_t sampleSeed = 0;
    bool dynamicPartitions = true;
    bool strictPartitions = false;
    int64_t maxPartitions = 20'000;
    int64_t memoryBudget = MemoryBudget::defaultLimit;
    int64_t threads = coreCount();
    /// Off, nothing is skipped and no layout is used. The rows are the same.
    bool shortcuts = true;
    /// Tab-separated output starts with the columns' names.
    bool printHeader = false;
    /// VACUUM refuses to keep less than the table's retention.
    bool checksRetention = true;
    /// Every key as it was set.
    Properties values;

    /// Returns a note for the user when the key has no effect here, and otherwise "".
    Result<std::string> set(const std::string& key, const std::string& value);
    /// `values`, and the default of each key that has an effect and was not set.
    Properties current() const;
    /// `text` with each ${hiveconf:x}, ${hivevar:x} and ${x} that is set replaced by its value.
    std::string withVariables(std::string_view text) const;
};

} // namespace bucketscope
