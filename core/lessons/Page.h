#pragma once

#include "core/lessons/Lesson.h"
#include "core/lessons/Pictures.h"
#include "core/lessons/Placeholders.h"

namespace bucketscope::lessons {

struct Feedback {
    bool isRight = false;
    std::string text;
    std::optional<double> score;
};

/// What a script did.
struct Outcome {
    std::string summary;
    /// Why the step's own pictures are missing, when the script was changed too much for them.
    std::string note;
    std::vector<Picture> pictures;
    /// The judgement of a task.
    std::optional<Feedback> feedback;
};

/// A step with its placeholders filled in. Prose keeps its **term** and `code` marks.
struct Page {
    struct Answer {
        std::string value;
        Feedback feedback;
    };

    std::string title;
    std::string text;
    std::string script;
    /// As things are before the script.
    std::vector<Picture> pictures;

    Exercise exercise = Exercise::None;
    std::string question;
    /// The choices in the order shown, or the numbers that the lesson foresees.
    std::vector<Answer> answers;
    /// Still has {guess}.
    std::string otherwise;
    std::string solution;
    /// Of the script as it is written, or of a task's solution.
    Outcome outcome;

    /// Of a number or a choice.
    const Answer& rightAnswer() const;
    /// Fails when `guess` is no number, which does not count as a try.
    Result<Feedback> judgeNumber(std::string_view guess) const;
};

/// A finite number as people type it, with or without commas between thousands.
std::optional<double> typedNumber(std::string_view text);

} // namespace bucketscope::lessons
