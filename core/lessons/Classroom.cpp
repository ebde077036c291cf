#include "core/lessons/Classroom.h"

#include "core/base/Text.h"

#include <algorithm>

namespace bucketscope::lessons {

namespace {

const Passage& scriptAsMeant(const Step& step)
{
    return step.exercise == Exercise::Task ? step.solution : step.action.script;
}

/// One short row is told in full, so that it needs no grid.
bool fitsSummary(const ResultSet& rows)
{
    return rows.rowCount() == 1 && rows.schema().size() <= 3;
}

Result<std::string> summaryOf(const Results& results)
{
    if (results.empty())
        return "";
    const StatementResult& last = results.back();
    if (!last.rows)
        return last.summary;
    if (!fitsSummary(*last.rows))
        return counted(last.rows->rowCount(), "row");
    ARROW_ASSIGN_OR_RAISE(TextRows rows, textRows(*last.rows, 1));
    for (size_t column = 0; column < rows[0].size(); ++column)
        rows[0][column].insert(0, last.rows->schema()[column].name + " = ");
    return joined(rows[0], ", ");
}

Result<Feedback> judgeTask(const Step& step, const Reckoning& reckoning)
{
    Feedback feedback{.isRight = true};
    const Passage* words = &step.done;
    for (const Reply& need : step.needs) {
        ARROW_ASSIGN_OR_RAISE(feedback.isRight, reckoning.isTrue(need.value));
        if (!feedback.isRight) {
            words = &need.feedback;
            break;
        }
    }
    ARROW_ASSIGN_OR_RAISE(feedback.text, reckoning.prose(*words));
    if (feedback.isRight && step.score.isGiven()) {
        ARROW_ASSIGN_OR_RAISE(feedback.score, reckoning.number(step.score));
    }
    return feedback;
}

/// Everything below the script, once it has run.
Result<Outcome> outcomeOf(const Step& step, Reckoning& reckoning)
{
    const auto& [before, script, after] = step.action;
    Outcome outcome;
    ARROW_ASSIGN_OR_RAISE(outcome.summary, summaryOf(reckoning.results()));
    ARROW_RETURN_NOT_OK(reckoning.define(after.lets));
    ARROW_ASSIGN_OR_RAISE(outcome.pictures,
                          reckoning.draw(after.shows.empty() ? before.shows : after.shows));
    if (step.exercise == Exercise::Task) {
        ARROW_ASSIGN_OR_RAISE(outcome.feedback, judgeTask(step, reckoning));
    }
    return outcome;
}

/// For a script that ran, but left out something that the step measures or draws.
Result<Outcome> strayOutcome(const Step& step, const Results& results, const Status& lack)
{
    // The line of the lesson file means nothing to a student.
    const std::string why = lack.message().substr(lack.message().find(": ") + 2);
    Outcome outcome;
    ARROW_ASSIGN_OR_RAISE(outcome.summary, summaryOf(results));
    if (step.exercise == Exercise::Task)
        outcome.feedback = {false, "That ran, but the step cannot judge it. " + why};
    else
        outcome.note = "That ran, but the step cannot draw it. " + why;
    return outcome;
}

/// Whoever types a query of their own wants to see its rows.
void addRows(Outcome& outcome, const Results& results)
{
    const bool isShown = std::ranges::any_of(outcome.pictures, [](const Picture& picture) {
        return std::holds_alternative<ResultSetPtr>(picture.content);
    });
    if (isShown || results.empty() || !results.back().rows)
        return;
    const ResultSetPtr& rows = results.back().rows;
    if (outcome.pictures.size() < 3 && !fitsSummary(*rows))
        outcome.pictures.push_back({"Result", counted(rows->rowCount(), "row"), rows});
}

Status checkClaims(const Step& step, const Reckoning& reckoning, const Outcome& outcome)
{
    for (const Passage& check : step.checks) {
        ARROW_ASSIGN_OR_RAISE(const bool isTrue, reckoning.isTrue(check));
        if (!isTrue)
            return atLine(check.line,
                          fail("This check is false: {}", reckoning.code(check).ValueOr("")));
    }
    if (outcome.feedback && !outcome.feedback->isRight)
        return atLine(step.solution.line,
                      fail("The solution does not meet a need: {}", outcome.feedback->text));
    return Status::OK();
}

Status fillAnswers(Page& page, const Step& step, const Reckoning& reckoning)
{
    for (const Reply& reply : step.replies) {
        if (step.exercise == Exercise::Number)
            ARROW_RETURN_NOT_OK(reckoning.number(reply.value));
        Page::Answer& answer = page.answers.emplace_back();
        answer.feedback.isRight = reply.isRight;
        ARROW_ASSIGN_OR_RAISE(answer.value, reckoning.prose(reply.value));
        ARROW_ASSIGN_OR_RAISE(answer.feedback.text, reckoning.prose(reply.feedback));
    }
    if (step.exercise == Exercise::Choice)
        std::ranges::stable_sort(page.answers, {}, [&](const Page::Answer& answer) {
            return reckoning.lot(answer.value);
        });
    return Status::OK();
}

} // namespace

Classroom::Classroom(std::shared_ptr<const Lesson> lesson, int variant)
    : m_lesson(std::move(lesson)), m_variant(variant)
{
}

Status Classroom::rebuild(const Job& job)
{
    ARROW_RETURN_NOT_OK(m_scratch.reset(job));
    Reckoning reckoning(m_scratch, {}, m_variant, job);
    ARROW_RETURN_NOT_OK(reckoning.define(m_lesson->setup.before.lets));
    ARROW_RETURN_NOT_OK(reckoning.run(m_lesson->setup.script));
    ARROW_RETURN_NOT_OK(reckoning.define(m_lesson->setup.after.lets));
    m_shared = reckoning.values();
    return Status::OK();
}

Result<Reckoning> Classroom::enter(size_t step, const Job& job)
{
    // Unknown from here until leave(), so that a failure or a cancellation leads to a rebuild.
    std::optional<size_t> position = std::exchange(m_position, std::nullopt);
    if (!position || *position > step) {
        ARROW_RETURN_NOT_OK(rebuild(job));
        position = 0;
    }
    for (size_t index = *position;; ++index) {
        Reckoning reckoning(m_scratch, m_shared, m_variant, job);
        ARROW_RETURN_NOT_OK(reckoning.define(m_lesson->steps[index].action.before.lets));
        if (index == step)
            return reckoning;
        ARROW_RETURN_NOT_OK(reckoning.run(scriptAsMeant(m_lesson->steps[index])));
    }
}

void Classroom::leave(size_t step, const Results& results, bool wasAsWritten)
{
    if (std::ranges::none_of(results, &StatementResult::changedWarehouse))
        m_position = step;
    else if (wasAsWritten)
        m_position = step + 1;
}

Result<Page> Classroom::open(size_t index, const Job& job)
{
    const std::scoped_lock lock(m_mutex);
    const Step& step = m_lesson->steps[index];
    ARROW_ASSIGN_OR_RAISE(Reckoning reckoning, enter(index, job));
    Page page{.title = step.title, .exercise = step.exercise};
    ARROW_ASSIGN_OR_RAISE(page.pictures, reckoning.draw(step.action.before.shows));
    ARROW_ASSIGN_OR_RAISE(page.script, reckoning.code(step.action.script));
    ARROW_ASSIGN_OR_RAISE(page.solution, reckoning.code(step.solution));

    ARROW_RETURN_NOT_OK(reckoning.run(scriptAsMeant(step)));
    leave(index, reckoning.results(), true);
    ARROW_ASSIGN_OR_RAISE(page.outcome, outcomeOf(step, reckoning));
    ARROW_RETURN_NOT_OK(checkClaims(step, reckoning, page.outcome));
    ARROW_ASSIGN_OR_RAISE(page.text, reckoning.prose(step.text));
    ARROW_ASSIGN_OR_RAISE(page.question, reckoning.prose(step.question));
    ARROW_ASSIGN_OR_RAISE(page.otherwise, reckoning.prose(step.otherwise));
    ARROW_RETURN_NOT_OK(fillAnswers(page, step, reckoning));
    return page;
}

Result<Page> Classroom::reset(size_t step, const Job& job)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_position.reset();
    }
    return open(step, job);
}

Result<Outcome> Classroom::run(size_t index, const std::string& script, const Job& job)
{
    const std::scoped_lock lock(m_mutex);
    const Step& step = m_lesson->steps[index];
    ARROW_ASSIGN_OR_RAISE(Reckoning reckoning, enter(index, job));
    ARROW_ASSIGN_OR_RAISE(const std::string written, reckoning.code(step.action.script));
    ARROW_RETURN_NOT_OK(reckoning.runTyped(script));
    leave(index, reckoning.results(), false);

    Result<Outcome> outcome = outcomeOf(step, reckoning);
    if (!outcome.ok() && !outcome.status().IsCancelled())
        outcome = strayOutcome(step, reckoning.results(), outcome.status());
    if (outcome.ok() && script != written && step.exercise != Exercise::Task)
        addRows(*outcome, reckoning.results());
    return outcome;
}

} // namespace bucketscope::lessons
