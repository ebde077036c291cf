#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/design/Design.h"

namespace bucketscope {

/// The button that leads from a finding to its remedy: "Try another key". Empty if no layout helps.
std::string_view remedyCaption(Finding::Kind kind);

struct Remedy {
    Design design;
    /// What was filled in, and why.
    std::string explanation;
};

/// A design that cures a finding. `drawn` is the table with the layout that its check found.
Result<Remedy> remedyFor(const StoragePtr& storage, const OpenTable& table,
                         const TableSnapshot& drawn, Finding::Kind kind, const Job& job);

} // namespace bucketscope
