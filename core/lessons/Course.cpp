#include "core/lessons/Course.h"

#include "core/base/Text.h"
#include "core/lessons/Classroom.h"

namespace bucketscope::lessons {

namespace {

std::string indented(std::string_view label, std::string_view text)
{
    constexpr std::string_view margin = "\n              ";
    return fmt::format("    {:<10}{}\n", label, joined(splitAt(text, '\n'), margin));
}

std::string keyOf(const Page& page)
{
    if (page.exercise == Exercise::None)
        return "";
    const bool isTask = page.exercise == Exercise::Task;
    const Feedback& why = isTask ? *page.outcome.feedback : page.rightAnswer().feedback;
    // Many questions speak of "this query", whose figures differ between variants.
    const bool hasQuery = !isTask && !page.script.empty();
    return (hasQuery ? indented("SQL", page.script) : "") +
           indented("Question", withoutMarks(page.question)) +
           indented("Answer", isTask ? page.solution : withoutMarks(page.rightAnswer().value)) +
           indented("Why", withoutMarks(why.text));
}

Result<std::string> keyOf(const CourseFile& file, size_t number, int variant, const Job& job)
{
    std::string key = fmt::format("\n{}. {}\n", number, file.lesson->title);
    Classroom classroom(file.lesson, variant);
    for (size_t step = 0; step < file.lesson->steps.size(); ++step) {
        ARROW_ASSIGN_OR_RAISE(const Page page, classroom.open(step, {.stop = job.stop}));
        key += fmt::format("\n  {}.{} {}\n{}", number, step + 1, page.title, keyOf(page));
    }
    return key;
}

} // namespace

CourseFile CourseFile::of(std::string name, std::string_view text)
{
    Result<Lesson> lesson = about(name, parseLesson(text));
    if (!lesson.ok())
        return {std::move(name), nullptr, lesson.status().message()};
    return {std::move(name), std::make_shared<const Lesson>(*std::move(lesson))};
}

Result<Course> readCourse(Storage& storage, const std::string& folder)
{
    constexpr size_t maxLessons = 100;
    ARROW_ASSIGN_OR_RAISE(const std::vector<Entry> entries, storage.list(folder));
    Course course;
    for (const Entry& entry : entries) {
        const std::string name = baseName(entry.path);
        if (!entry.isFile() || !name.ends_with(".lesson") || name.starts_with('.'))
            continue;
        if (course.size() == maxLessons)
            return fail("{} has more than {} lessons. Split it up.", folder, maxLessons);
        Result<std::string> text =
            fail("A lesson may have at most {}", formatBytes(maxLessonBytes));
        if (std::cmp_less_equal(entry.bytes, maxLessonBytes))
            text = storage.readText(entry.path);
        course.push_back(text.ok()
                             ? CourseFile::of(name, *text)
                             : CourseFile{name, nullptr, about(name, text.status()).message()});
    }
    if (course.empty())
        return fail("{} has no file whose name ends in .lesson.", folder);
    return course;
}

Result<std::vector<int>> parseVariants(std::string_view text)
{
    constexpr size_t most = 200;
    const Status refusal = fail("Give up to {} variants from 0 to {}, such as 3 or 1-30, not '{}'.",
                                most, maxVariant, text);
    std::vector<int> variants;
    for (const std::string& range : splitAt(text, ',')) {
        const size_t dash = range.find('-');
        const auto first = toNumber<int>(trimmed(range.substr(0, dash)));
        const auto last = toNumber<int>(trimmed(range.substr(dash + 1)));
        if (!first || !last || *first > *last || *last > maxVariant ||
            variants.size() + *last - *first >= most)
            return refusal;
        for (int variant = *first; variant <= *last; ++variant)
            variants.push_back(variant);
    }
    if (variants.empty())
        return refusal;
    return variants;
}

Result<std::string> answerKey(const Course& course, const std::vector<int>& variants,
                              const Job& job)
{
    job.progress->begin("Running the lessons", std::ssize(course) * std::ssize(variants));
    std::vector<std::string> keys;
    for (const int variant : variants) {
        std::string& key = keys.emplace_back(fmt::format("ANSWER KEY, VARIANT {}\n", variant));
        for (size_t index = 0; index < course.size(); ++index) {
            const CourseFile& file = course[index];
            if (!file.lesson)
                return fail("{}", file.problem);
            ARROW_ASSIGN_OR_RAISE(const std::string part,
                                  about(fmt::format("{}, variant {}", file.name, variant),
                                        keyOf(file, index + 1, variant, job)));
            key += part;
            job.progress->advance(1);
        }
    }
    return joined(keys, "\n\n");
}

} // namespace bucketscope::lessons
