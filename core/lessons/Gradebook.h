#pragma once

#include "core/lessons/Course.h"

#include <map>
#include <tuple>

namespace bucketscope::lessons {

struct Mark {
    enum class State { Open, Solved, Shown };

    State state = State::Open;
    /// Up to and including the one that was right.
    int tries = 0;
    /// The best, of a task that is scored.
    std::optional<double> score;

    bool isDone() const { return state != State::Open; }
};

/// How far a student has come. Steps go by title, so a lesson may be edited and reordered.
class Gradebook {
public:
    /// A variant, a lesson's title and a step's title.
    using Place = std::tuple<int, std::string, std::string>;

    /// What toJson() gave. Anything else gives an empty one.
    static Gradebook fromJson(std::string_view text);
    std::string toJson() const;

    Mark markAt(const Place& place) const;
    int stepsDone(const Lesson& lesson, int variant) const;

    void recordTry(const Place& place, bool isRight, std::optional<double> score = {});
    /// The student asked for the answer, after which no try counts.
    void recordShown(const Place& place);

    /// A row for each step of the course, in `variant` and in every other that was begun.
    std::string toCsv(const Course& course, int variant, std::string_view student) const;

private:
    std::map<Place, Mark> m_marks;
};

} // namespace bucketscope::lessons
