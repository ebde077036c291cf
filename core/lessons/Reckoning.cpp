#include "core/lessons/Reckoning.h"

#include "core/hash/Murmur.h"
#include "core/lessons/Measures.h"

#include <algorithm>

namespace bucketscope::lessons {

namespace {

/// The line of the file that an error in `filled` is on. No value holds a line break.
int lineOf(const Status& status, const Passage& passage, std::string_view filled)
{
    const auto span = sql::spanOf(status);
    return passage.line + (span ? std::ranges::count(filled.substr(0, span->offset), '\n') : 0);
}

} // namespace

Reckoning::Reckoning(Scratch& scratch, Values values, int variant, const Job& job)
    : m_scratch(scratch), m_values(std::move(values)), m_variant(variant), m_job(job)
{
    m_values["variant"] = std::to_string(variant);
}

uint32_t Reckoning::lot(std::string_view label) const
{
    return m_variant == 0 ? 0 : murmur::spark(label, m_variant);
}

Status Reckoning::define(const std::vector<Let>& lets)
{
    for (const auto& [name, call] : lets) {
        ARROW_ASSIGN_OR_RAISE(const std::string argument, code(call.argument));
        const auto value = measure(subject(), call.function, argument, lot(name + argument));
        if (!value.ok())
            return atLine(lineOf(value.status(), call.argument, argument), value.status());
        m_values[name] = *value;
    }
    return Status::OK();
}

Status Reckoning::run(const Passage& script)
{
    ARROW_ASSIGN_OR_RAISE(const std::string filled, code(script));
    const Status status = runTyped(filled);
    return atLine(lineOf(status, script, filled), status);
}

Status Reckoning::runTyped(std::string_view script)
{
    return m_scratch.run(script, m_job).Value(&m_results);
}

Result<std::string> Reckoning::code(const Passage& passage) const
{
    return atLine(passage.line, fillCode(passage.text, m_values));
}

Result<std::string> Reckoning::prose(const Passage& passage) const
{
    Values values = m_values;
    values.emplace("guess", "{guess}");
    return atLine(passage.line, fillProse(passage.text, values));
}

Result<double> Reckoning::number(const Passage& passage) const
{
    ARROW_ASSIGN_OR_RAISE(const std::string text, code(passage));
    if (const auto value = typedNumber(text))
        return *value;
    return atLine(passage.line, fail("A number is needed here, not '{}'", text));
}

Result<bool> Reckoning::isTrue(const Passage& condition) const
{
    ARROW_ASSIGN_OR_RAISE(const std::string filled, code(condition));
    return atLine(condition.line, holds(subject(), filled));
}

Result<std::vector<Picture>> Reckoning::draw(const std::vector<Show>& shows) const
{
    std::vector<Picture> pictures;
    for (const auto& [call, title] : shows) {
        ARROW_ASSIGN_OR_RAISE(const std::string argument, code(call.argument));
        ARROW_ASSIGN_OR_RAISE(
            pictures.emplace_back(),
            atLine(call.argument.line, drawPicture(subject(), call.function, argument)));
        if (title.isGiven()) {
            ARROW_ASSIGN_OR_RAISE(pictures.back().title, prose(title));
        }
    }
    return pictures;
}

} // namespace bucketscope::lessons
