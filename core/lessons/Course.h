#pragma once

#include "core/base/Storage.h"
#include "core/lessons/Lesson.h"

namespace bucketscope::lessons {

/// One lesson file, read or not.
struct CourseFile {
    std::string name;
    /// Null when the file has a mistake.
    std::shared_ptr<const Lesson> lesson;
    /// With the file's name and the line.
    std::string problem;

    static CourseFile of(std::string name, std::string_view text);
};

using Course = std::vector<CourseFile>;

/// The `.lesson` files directly in a folder, in name order.
Result<Course> readCourse(Storage& storage, const std::string& folder);

constexpr int maxVariant = 9999;

/// "3", "1-30" or "0, 5-8"
Result<std::vector<int>> parseVariants(std::string_view text);

/// Every question with its answer, as plain text. It runs every step, so it also finds the first
/// mistake that only running shows.
Result<std::string> answerKey(const Course& course, const std::vector<int>& variants,
                              const Job& job);

} // namespace bucketscope::lessons
