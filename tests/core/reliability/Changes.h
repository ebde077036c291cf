#pragma once

#include "tests/support/TestWarehouse.h"

namespace bucketscope::testing {

/// One way to write, on a warehouse made ready for it.
struct Change {
    std::string name;
    std::string setUp;
    std::function<Status(TestWarehouse&, const Job&)> make;
    /// An undo may be interrupted before it clears its entry out of the trash.
    bool isUndo = false;

    /// Also leaves rows.csv and an older out.csv beside the warehouse.
    void prepare(TestWarehouse& warehouse) const;
};

/// Every kind of statement or job that writes.
const std::vector<Change>& allChanges();

} // namespace bucketscope::testing
