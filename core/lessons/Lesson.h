#pragma once

#include "core/base/Errors.h"

#include <optional>

namespace bucketscope::lessons {

/// Text or HiveQL from a lesson file. It may hold {placeholders}.
struct Passage {
    std::string text;
    int line = 0; ///< Where it starts, from 1. 0 when the file has no such entry.

    bool isGiven() const { return line > 0; }
};

/// `files(india)`: a measure or a picture. A bare query has no function.
struct Call {
    std::string function;
    Passage argument;
};

struct Let {
    std::string name;
    Call value;
};

/// A picture, and the title that replaces its own.
struct Show {
    Call picture;
    Passage title;
};

/// What is worked out and drawn at one moment.
struct Moment {
    std::vector<Let> lets;
    std::vector<Show> shows;
};

/// A script, with the entries above and below it.
struct Action {
    Moment before;
    Passage script;
    Moment after;
};

/// A number, a choice or a task's condition, and what is said about it.
struct Reply {
    Passage value;
    Passage feedback;
    bool isRight = false;
};

enum class Exercise { None, Number, Choice, Task };

struct Step {
    std::string title;
    int line = 0;
    Passage text;
    Action action;
    /// Conditions that the step's words rely on. They hold once its script has run.
    std::vector<Passage> checks;

    Exercise exercise = Exercise::None;
    Passage question;
    std::vector<Reply> replies;
    /// For a wrong number that no reply foresees.
    Passage otherwise;

    std::vector<Reply> needs;
    Passage solution;
    Passage done;
    Passage score;
};

/// docs/lessons.md describes the file.
struct Lesson {
    std::string title;
    std::string about;
    Action setup;
    std::vector<Step> steps;
};

constexpr size_t maxLessonBytes = size_t{1} << 20;

/// Touches no file and runs nothing. An error starts with its line.
Result<Lesson> parseLesson(std::string_view text);

/// `status` as "Line 12: message".
Status atLine(int line, const Status& status);

template <typename T>
Result<T> atLine(int line, Result<T> result)
{
    return about(fmt::format("Line {}", line), std::move(result));
}

} // namespace bucketscope::lessons
