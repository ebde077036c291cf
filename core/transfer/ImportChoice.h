#pragma once

#include "core/base/Errors.h"

namespace bucketscope {

/// What the user can choose about an import. A message says in plain words that a choice would
/// help, and each front end points to its own flag or control for it.
enum class ImportChoice {
    None,
    Encoding,
    SkipLines,
    Header,
    EmptyRows,
    NullText,
    DateOrder,
    DecimalMark,
    Append,
    EmptyPartition,
    CutTimestamps,
};

struct ImportNote {
    std::string text;
    ImportChoice choice = ImportChoice::None;
};

/// `failure`, marked with the choice that would get past it.
Status asking(ImportChoice choice, const Status& failure);
ImportChoice choiceAskedBy(const Status& status);

} // namespace bucketscope
