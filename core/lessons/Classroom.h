#pragma once

#include "core/lessons/Reckoning.h"

namespace bucketscope::lessons {

/// One variant of a lesson, on a scratch warehouse of its own. A step always starts from the tables
/// that the lesson's own scripts leave, whatever was run before. Thread-safe: calls take turns.
class Classroom {
public:
    /// Variant 0 is the lesson as it is written.
    Classroom(std::shared_ptr<const Lesson> lesson, int variant);

    const std::string& folder() const { return m_scratch.folder(); }

    /// Tries the step out, and fails with the file's line if it has a mistake.
    Result<Page> open(size_t step, const Job& job);
    /// Runs what a student typed. An error has its place in `script`: see sql::describeError().
    Result<Outcome> run(size_t step, const std::string& script, const Job& job);
    /// The same as open(), after throwing the warehouse away.
    Result<Page> reset(size_t step, const Job& job);

private:
    /// Brings the tables to where the step starts, and works out the values above its script.
    Result<Reckoning> enter(size_t step, const Job& job);
    Status rebuild(const Job& job);
    /// Notes where the tables stand after a script of this step.
    void leave(size_t step, const Results& results, bool wasAsWritten);

    std::mutex m_mutex;
    std::shared_ptr<const Lesson> m_lesson;
    int m_variant;
    Scratch m_scratch;
    Values m_shared;
    /// The step whose starting tables are on disk, if any's are.
    std::optional<size_t> m_position;
};

} // namespace bucketscope::lessons
