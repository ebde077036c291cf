#pragma once

#include "core/analysis/check/BucketLayout.h"

namespace bucketscope {

struct Detection {
    enum class Confidence { NotBucketed, CannotTell, Likely, Certain };

    Confidence confidence = Confidence::NotBucketed;
    /// The best first, then any that the sample cannot tell from it. Empty unless it is Likely or
    /// Certain.
    std::vector<BucketLayout> layouts;
    /// How sure it is and why, in a sentence or two.
    std::string explanation;
};

/// "not-bucketed", "cannot-tell", "likely", "certain"
std::string_view confidenceName(Detection::Confidence confidence);

/// Finds the bucket key (one or two columns), count and hash from a sample of the rows and the
/// names of their files. docs/checking.md describes the method.
Result<Detection> detectLayout(const StoragePtr& storage, const TableSnapshot& table,
                               const Job& job);

} // namespace bucketscope
