#include "core/lessons/Page.h"

#include "core/base/Text.h"

#include <algorithm>
#include <cmath>

namespace bucketscope::lessons {

const Page::Answer& Page::rightAnswer() const
{
    return *std::ranges::find_if(answers,
                                 [](const Answer& answer) { return answer.feedback.isRight; });
}

Result<Feedback> Page::judgeNumber(std::string_view guess) const
{
    const auto number = typedNumber(guess);
    if (!number)
        return fail("Type a number, such as 12 or 2.5.");
    // In some variants a foreseen mistake happens to give the right number.
    const double right = *typedNumber(rightAnswer().value);
    if (*number == right)
        return rightAnswer().feedback;
    for (const Answer& answer : answers) {
        if (typedNumber(answer.value) == number)
            return answer.feedback;
    }
    const Values values = {{"guess", std::string(trimmed(guess))}};
    return Feedback{false, fmt::format("That is too {}. {}", *number < right ? "low" : "high",
                                       fillCode(otherwise, values).ValueOr(otherwise))};
}

std::optional<double> typedNumber(std::string_view text)
{
    std::string digits(trimmed(text));
    // Only before three digits: 2,5 must not pass for 25.
    for (size_t comma = digits.find(','); comma != std::string::npos; comma = digits.find(',')) {
        if (std::min(digits.find_first_of(",.", comma + 1), digits.size()) != comma + 4)
            return std::nullopt;
        digits.erase(comma, 1);
    }
    const auto number = toNumber<double>(digits);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

} // namespace bucketscope::lessons
