#include "core/base/Text.h"
#include "core/lessons/Entries.h"
#include "core/lessons/Measures.h"
#include "core/lessons/Pictures.h"
#include "core/lessons/Placeholders.h"

#include <algorithm>

namespace bucketscope::lessons {

namespace {

constexpr size_t maxSteps = 20;
constexpr size_t maxReplies = 12;
constexpr size_t maxShows = 3;
constexpr size_t maxValues = 200;

const std::vector<std::string> lessonKeys = {"lesson", "about", "let", "setup", "step"};
const std::vector<std::string> stepKeys = {
    "step",  "text",      "let",  "show", "run",      "check", "ask",   "answer", "right",
    "wrong", "otherwise", "task", "need", "solution", "done",  "score", "title"};

bool isAmong(const std::vector<std::string>& words, const std::string& word)
{
    return std::ranges::find(words, word) != words.end();
}

Result<Call> parseCall(const Passage& passage, std::string_view kind,
                       const std::vector<std::string>& functions)
{
    const std::string& text = passage.text;
    const size_t open = std::min(text.find('('), text.size());
    const std::string function = text.substr(0, open);
    if (!isAmong(functions, function))
        return fail("There is no {} named '{}'.{} The {}s are {}", kind, function.substr(0, 40),
                    didYouMean(function.substr(0, 40), functions), kind, joined(functions, ", "));
    if (!text.ends_with(')'))
        return fail("Write this as {}(...), with a closing parenthesis", function);
    return Call{function, {text.substr(open + 1, text.size() - open - 2), passage.line}};
}

bool isQuery(std::string_view text)
{
    const std::string word = upperCase(text.substr(0, text.find_first_of(" \n")));
    return word == "SELECT" || word == "WITH" || word == "SET";
}

Status setOnce(Passage& passage, const FileEntry& entry)
{
    if (passage.isGiven())
        return fail("'{}' was already given on line {}", entry.key, passage.line);
    passage = entry.whole();
    return Status::OK();
}

Status addReply(std::vector<Reply>& replies, const FileEntry& entry)
{
    if (entry.head.text.empty() || !entry.body.isGiven())
        return fail("'{}' takes its value on this line, and its feedback indented below",
                    entry.key);
    if (replies.size() == maxReplies)
        return fail("A step may have at most {} of these", maxReplies);
    replies.push_back({entry.head, entry.body, entry.key == "answer" || entry.key == "right"});
    return Status::OK();
}

Status checkTask(const Step& step)
{
    if (!step.action.script.isGiven() || !step.solution.isGiven() || step.needs.empty() ||
        !step.done.isGiven())
        return fail("A step with a 'task' also has 'run', 'solution', 'need' and 'done'");
    if (!step.replies.empty() || step.otherwise.isGiven())
        return fail("A step with a 'task' is judged by 'need', and has no answers");
    return Status::OK();
}

Status checkExercise(const Step& step)
{
    if (step.exercise == Exercise::Task)
        return checkTask(step);
    if (!step.needs.empty() || step.solution.isGiven() || step.done.isGiven() ||
        step.score.isGiven())
        return fail("This step has 'need', 'solution', 'done' or 'score', but no 'task'");
    if (!step.question.isGiven())
        return step.replies.empty() ? Status::OK() : fail("This step has answers, but no 'ask'");
    if (std::ranges::count_if(step.replies, &Reply::isRight) != 1)
        return fail("A step with 'ask' has exactly one 'answer' or one 'right'");
    if (step.exercise == Exercise::Choice && step.replies.size() < 2)
        return fail("A choice needs at least one 'wrong' beside its 'right'");
    if ((step.exercise == Exercise::Number) != step.otherwise.isGiven())
        return fail("A step has 'otherwise' exactly when it has 'answer': it explains a number "
                    "that no 'wrong' foresees");
    return Status::OK();
}

class Parser {
public:
    Status add(const FileEntry& entry)
    {
        const auto& keys = m_lesson.steps.empty() ? lessonKeys : stepKeys;
        if (m_lesson.title.empty() != (entry.key == "lesson"))
            return fail("A lesson starts with 'lesson: its title', and has only one");
        if (!isAmong(keys, entry.key) || (entry.key != "let" && !entry.name.empty()))
            return fail("'{}' is not a key that can stand here.{} These can: {}",
                        entry.key.substr(0, 40), didYouMean(entry.key.substr(0, 40), keys),
                        joined(keys, ", "));
        if (entry.whole().text.empty())
            return fail("'{}' is empty", entry.key);
        if (entry.key == "lesson" || entry.key == "about" || entry.key == "step")
            return addHeading(entry);

        Values known = m_known;
        if (entry.key == "otherwise")
            known["guess"];
        ARROW_RETURN_NOT_OK(fillCode(entry.whole().text, known));
        if (entry.key == "let")
            return addLet(entry);
        if (entry.key == "show")
            return addShow(entry);
        if (entry.key == "title")
            return moment().shows.empty() ? fail("'title' belongs under a 'show'")
                                          : setOnce(moment().shows.back().title, entry);
        if (entry.key == "setup" || entry.key == "run")
            return setOnce(action().script, entry);
        return addToStep(m_lesson.steps.back(), entry);
    }

    Result<Lesson> finish()
    {
        if (m_lesson.steps.empty())
            return atLine(1, fail("A lesson needs 'lesson: its title' and at least one 'step'"));
        for (const Step& step : m_lesson.steps)
            ARROW_RETURN_NOT_OK(atLine(step.line, checkExercise(step)));
        return std::move(m_lesson);
    }

private:
    Action& action()
    {
        return m_lesson.steps.empty() ? m_lesson.setup : m_lesson.steps.back().action;
    }

    Moment& moment() { return action().script.isGiven() ? action().after : action().before; }

    Status addHeading(const FileEntry& entry)
    {
        ARROW_ASSIGN_OR_RAISE(const std::string text,
                              about("A title or summary cannot have a placeholder",
                                    fillProse(entry.whole().text, {})));
        if (text.empty())
            return fail("'{}' is empty", entry.key);
        if (entry.key != "step") {
            (entry.key == "lesson" ? m_lesson.title : m_lesson.about) = text;
            return Status::OK();
        }
        if (m_lesson.steps.size() == maxSteps)
            return fail("A lesson may have at most {} steps. Split it in two", maxSteps);
        if (std::ranges::find(m_lesson.steps, text, &Step::title) != m_lesson.steps.end())
            return fail("Another step has this title, and progress is kept by title");
        if (m_lesson.steps.empty())
            m_shared = m_known;
        m_known = m_shared;
        m_lesson.steps.push_back({text, entry.head.line});
        return Status::OK();
    }

    Status addLet(const FileEntry& entry)
    {
        if (!isPlaceholderName(entry.name))
            return fail("Write 'let name: value', with a name of a-z, 0-9 and _");
        if (m_known.size() == maxValues)
            return fail("A step may use at most {} values", maxValues);
        if (!m_known.emplace(entry.name, "").second)
            return fail("{{{}}} already has a value. Choose another name", entry.name);
        Call value{"", entry.whole()};
        if (!isQuery(value.argument.text)) {
            ARROW_ASSIGN_OR_RAISE(value, parseCall(entry.whole(), "measure", measureNames()));
        }
        moment().lets.push_back({entry.name, std::move(value)});
        return Status::OK();
    }

    Status addShow(const FileEntry& entry)
    {
        if (moment().shows.size() == maxShows)
            return fail("At most {} pictures fit side by side", maxShows);
        ARROW_ASSIGN_OR_RAISE(Call picture, parseCall(entry.whole(), "picture", pictureNames()));
        moment().shows.push_back({std::move(picture)});
        return Status::OK();
    }

    static Status addToStep(Step& step, const FileEntry& entry)
    {
        static const std::map<std::string, Passage Step::*> passages = {
            {"text", &Step::text},          {"ask", &Step::question}, {"task", &Step::question},
            {"solution", &Step::solution},  {"done", &Step::done},    {"score", &Step::score},
            {"otherwise", &Step::otherwise}};
        static const std::map<std::string, Exercise> exercises = {
            {"task", Exercise::Task}, {"answer", Exercise::Number}, {"right", Exercise::Choice}};

        if (const auto kind = exercises.find(entry.key); kind != exercises.end())
            step.exercise = std::max(step.exercise, kind->second);
        if (const auto passage = passages.find(entry.key); passage != passages.end())
            return setOnce(step.*(passage->second), entry);
        if (entry.key != "check")
            return addReply(entry.key == "need" ? step.needs : step.replies, entry);
        step.checks.push_back(entry.whole());
        return Status::OK();
    }

    Lesson m_lesson;
    Values m_known = {{"variant", ""}};
    /// The names above the first step, which every step may use.
    Values m_shared;
};

} // namespace

Result<Lesson> parseLesson(std::string_view text)
{
    ARROW_ASSIGN_OR_RAISE(const std::vector<FileEntry> entries, splitEntries(text));
    Parser parser;
    for (const FileEntry& entry : entries)
        ARROW_RETURN_NOT_OK(atLine(entry.head.line, parser.add(entry)));
    return parser.finish();
}

} // namespace bucketscope::lessons
