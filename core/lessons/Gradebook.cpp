#include "core/lessons/Gradebook.h"

#include "core/base/Text.h"
#include "core/transfer/SpreadsheetCell.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace bucketscope::lessons {

namespace {

std::string cell(std::string_view text)
{
    return spreadsheetCell(text, true, isFormula(text));
}

std::string_view resultOf(const Mark& mark)
{
    if (mark.state == Mark::State::Open)
        return mark.tries > 0 ? "tried" : "not tried";
    return mark.state == Mark::State::Solved ? "solved" : "answer shown";
}

} // namespace

Gradebook Gradebook::fromJson(std::string_view text)
{
    Gradebook book;
    try {
        for (const auto& item : nlohmann::json::parse(text)) {
            Mark& mark = book.m_marks[item.at("place").get<Place>()];
            mark = {item.at("state").get<Mark::State>(), item.at("tries").get<int>()};
            if (item.contains("score"))
                mark.score = item.at("score").get<double>();
        }
    } catch (const nlohmann::json::exception&) {
        return {};
    }
    return book;
}

std::string Gradebook::toJson() const
{
    nlohmann::json items = nlohmann::json::array();
    for (const auto& [place, mark] : m_marks) {
        items.push_back({{"place", place}, {"state", mark.state}, {"tries", mark.tries}});
        if (mark.score)
            items.back()["score"] = *mark.score;
    }
    return items.dump();
}

Mark Gradebook::markAt(const Place& place) const
{
    const auto found = m_marks.find(place);
    return found == m_marks.end() ? Mark() : found->second;
}

int Gradebook::stepsDone(const Lesson& lesson, int variant) const
{
    return std::ranges::count_if(lesson.steps, [&](const Step& step) {
        return markAt({variant, lesson.title, step.title}).isDone();
    });
}

void Gradebook::recordTry(const Place& place, bool isRight, std::optional<double> score)
{
    Mark& mark = m_marks[place];
    if (mark.state != Mark::State::Shown)
        mark.score = std::max(mark.score, score);
    if (mark.isDone())
        return;
    ++mark.tries;
    if (isRight)
        mark.state = Mark::State::Solved;
}

void Gradebook::recordShown(const Place& place)
{
    if (Mark& mark = m_marks[place]; !mark.isDone())
        mark.state = Mark::State::Shown;
}

std::string Gradebook::toCsv(const Course& course, int variant, std::string_view student) const
{
    std::set<int> variants = {variant};
    for (const auto& [place, mark] : m_marks)
        variants.insert(std::get<int>(place));

    std::string csv = "student,variant,lesson,step,result,tries,score\r\n";
    for (const int number : variants) {
        for (const CourseFile& file : course) {
            for (size_t index = 0; file.lesson && index < file.lesson->steps.size(); ++index) {
                const std::string& step = file.lesson->steps[index].title;
                const Mark mark = markAt({number, file.lesson->title, step});
                csv += fmt::format("{},{},{},{},{},{},{}\r\n", cell(student), number,
                                   cell(file.lesson->title), cell(step), resultOf(mark), mark.tries,
                                   mark.score ? fmt::to_string(*mark.score) : "");
            }
        }
    }
    return csv;
}

} // namespace bucketscope::lessons
