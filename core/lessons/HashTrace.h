#pragma once

#include "core/base/Errors.h"
#include "core/lessons/FileBox.h"
#include "core/table/TableDefinition.h"

#include <array>

namespace bucketscope::lessons {

/// None is NULL.
using Key = std::optional<std::string>;

/// One key on its way to a file.
struct KeyTrace {
    static constexpr int stages = 5;

    std::string bytes; ///< What the hash takes in.
    int32_t hash = 0;
    int32_t bucket = 0; ///< From 0.
    /// The key, its bytes, its hash, the modulo and the file, as they are shown.
    std::array<std::string, stages> cells;
    /// A sentence on how each of those comes about.
    std::array<std::string, stages> reasons;
};

struct HashTrace {
    HashScheme scheme = HashScheme::Hive1;
    int buckets = 1;
    std::vector<KeyTrace> keys;
};

constexpr int maxTracedKeys = 40;

/// The types that traceKeys() takes.
std::vector<Type> traceableTypes();

/// Keys between commas. A bare NULL is NULL, and 'single quotes' keep commas and blanks.
Result<std::vector<Key>> parseKeys(std::string_view text);

/// Refuses a key that is not of the type.
Result<HashTrace> traceKeys(const std::vector<Key>& keys, const Type& type, HashScheme scheme,
                            int buckets);

/// For each key, whether its bucket differs between two traces of the same keys.
std::vector<bool> movedKeys(const HashTrace& before, const HashTrace& after);

/// The files with the first `placed` keys in them. Of many buckets, the empty ones are left out.
FileBoxes boxesOf(const HashTrace& trace, int placed, const std::vector<bool>& marked = {});

/// A file's name, with Spark's long one cut down to the end that holds its bucket.
std::string shortFileName(std::string_view name);

} // namespace bucketscope::lessons
