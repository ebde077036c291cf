#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bucketscope::lessons {

/// A file with the values that are in it, to be drawn as a box of chips.
struct FileBox {
    enum class Use { Unknown, Read, Skipped };
    struct Chip {
        std::string text;
        int64_t count = 1;
        /// The query returned it, or it has just moved.
        bool isMarked = false;
    };

    /// Its folder, or else its bucket. May be empty.
    std::string heading;
    std::string name;
    bool isInFolder = false;
    int64_t rows = 0;
    Use use = Use::Unknown;
    std::vector<Chip> chips;
};

using FileBoxes = std::vector<FileBox>;

} // namespace bucketscope::lessons
