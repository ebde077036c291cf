#pragma once

#include "core/base/Errors.h"

namespace bucketscope::cli {

/// `trash` and `undo`.
struct TrashCall {
    std::string warehouse;
    bool empties = false;
    bool undoes = false;
    int number = 0; ///< Of the change to undo, as `trash` lists it. 0 is the last change.
};

class Work;
Status run(const TrashCall& call, const Work& work);

} // namespace bucketscope::cli
