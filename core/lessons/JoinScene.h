#pragma once

#include "core/lessons/Subject.h"

#include <array>

namespace bucketscope::lessons {

/// Two small tables row by row, and how a cluster would bring their matching rows together.
struct JoinScene {
    static constexpr int maxRows = 100;
    static constexpr int maxFiles = 16;

    struct Row {
        std::string key;
        int file = 0;   ///< Its bucket, or in a table with none, the file that it is in.
        int worker = 0; ///< Where a shuffle sends it.
        /// It has a match, but in a file that its own is not paired with.
        bool isLost = false;
    };
    struct Side {
        std::string name;
        int files = 0;
        bool isBucketed = false;
        std::vector<Row> rows;
    };
    struct Pair {
        int left = 0;
        int right = 0;
        int matches = 0;
    };

    std::array<Side, 2> sides;
    /// The files that meet. Empty when the join needs a shuffle.
    std::vector<Pair> pairs;
    /// The matches that each worker finds after a shuffle, which are all that there are.
    std::vector<int> workerMatches;
    /// The planner's words on its choice.
    std::string reason;

    int rowCount() const { return sides[0].rows.size() + sides[1].rows.size(); }
    int rowsMoved() const { return pairs.empty() ? rowCount() : 0; }
    int pairedMatches() const;
    int allMatches() const;
};

/// `argument` is "table, table, column". The planner decides whether buckets are paired, unless
/// `trustsNames` pairs them by number alone, as an engine does that believes a declaration.
Result<JoinScene> stageJoin(const Subject& subject, std::string_view argument, bool trustsNames);

} // namespace bucketscope::lessons
