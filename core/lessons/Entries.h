#pragma once

#include "core/lessons/Lesson.h"

namespace bucketscope::lessons {

/// `key: head` at the left margin, and the indented lines under it.
struct FileEntry {
    std::string key;
    std::string name; ///< The second word of `let name:`.
    Passage head;
    Passage body; ///< Without the indentation of its first line.

    /// The head and the body as one.
    Passage whole() const;
};

Result<std::vector<FileEntry>> splitEntries(std::string_view text);

} // namespace bucketscope::lessons
