#pragma once

#include "core/base/Errors.h"

namespace bucketscope {

/// A statement made safe for beeline, which reads lines, cuts them at `;` and `--`, and runs one
/// that starts with `!` on this computer. It may be SQL that we cannot parse.
struct Outgoing {
    enum class Kind {
        Query,
        Listing, ///< SHOW, DESCRIBE, EXPLAIN, or a SET that only asks.
        Setting, ///< USE, SET or RESET, which a new session needs again.
        Change,
    };

    Kind kind = Kind::Change;
    /// A query's WITH clause, which Hive takes only at the very start.
    std::string with;
    std::string rest;
    /// It ends with an ORDER BY and no LIMIT, which Hive drops from a subquery.
    bool isSortedWhole = false;

    /// The tables whose files it would add to or delete, as it names them.
    std::vector<std::string> targets;

    static Result<Outgoing> of(std::string_view statement);

    std::string line() const { return with + rest; }
};

} // namespace bucketscope
