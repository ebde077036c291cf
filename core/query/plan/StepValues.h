#pragma once

#include "core/query/plan/Node.h"

namespace bucketscope {

/// What a step evaluates for each row, besides the columns that it passes on.
Expressions valuesRead(const Node& node);

/// rand(seed) gives a row the number of its place among the rows that reach it. So below such a
/// step no shortcut may leave rows out or cut them into other pieces: the answer would change.
bool drawsSeededRand(const Node& node);
bool hasSeededRand(const Expressions& values);

} // namespace bucketscope
