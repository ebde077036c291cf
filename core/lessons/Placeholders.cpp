#include "core/lessons/Placeholders.h"

#include "core/base/Text.h"
#include "core/lessons/Lesson.h"
#include "core/sql/Quoting.h"

#include <algorithm>
#include <ranges>

namespace bucketscope::lessons {

namespace {

constexpr std::string_view nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_";

Status unknownName(std::string_view name, const Values& values)
{
    const auto names = std::views::keys(values);
    return fail("{{{}}} has no value here. Put 'let {}:' above it.{}", name, name,
                didYouMean(name, {names.begin(), names.end()}));
}

std::string withCommas(const std::string& value)
{
    const auto number = toNumber<int64_t>(value);
    return number && *number >= 1'000 && value.front() != '0' ? formatCount(*number) : value;
}

bool isInCode(std::string_view before, std::string_view after)
{
    return std::ranges::count(before, '`') % 2 == 1 && after.find('`') != std::string_view::npos;
}

std::string escaped(const std::string& value)
{
    const std::string literal = sql::printString(value);
    return literal.substr(1, literal.size() - 2);
}

Result<std::string> fill(std::string_view text, const Values& values, bool isProse)
{
    std::string filled;
    for (size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        filled += text.substr(0, open);
        text.remove_prefix(open + 1);
        const std::string_view name = text.substr(0, text.find_first_not_of(nameCharacters));
        if (!isPlaceholderName(name) || !text.substr(name.size()).starts_with('}') ||
            filled.ends_with('$')) {
            filled += '{';
            continue;
        }
        const auto found = values.find(name);
        if (found == values.end())
            return unknownName(name, values);
        text.remove_prefix(name.size() + 1);
        if (isProse)
            filled += isInCode(filled, text) ? found->second : withCommas(found->second);
        else if (filled.ends_with('\'') && text.starts_with('\''))
            filled += escaped(found->second);
        else
            filled += found->second;
        if (filled.size() > maxLessonBytes)
            return fail("With its values, this text passes {}", formatBytes(maxLessonBytes));
    }
    return filled.append(text);
}

std::string unwrapped(std::string_view text)
{
    std::string prose;
    char separator = ' ';
    for (const auto part : std::views::split(text, '\n')) {
        const std::string_view line = trimmed({part.begin(), part.end()});
        if (!line.empty() && !prose.empty())
            prose += separator;
        prose += line;
        separator = line.empty() ? '\n' : ' ';
    }
    return prose;
}

} // namespace

bool isPlaceholderName(std::string_view name)
{
    return !name.empty() && name.front() >= 'a' &&
           name.find_first_not_of(nameCharacters) == std::string_view::npos;
}

Result<std::string> fillCode(std::string_view text, const Values& values)
{
    return fill(text, values, false);
}

Result<std::string> fillProse(std::string_view text, const Values& values)
{
    return fill(unwrapped(text), values, true);
}

std::vector<TextRun> textRuns(std::string_view prose)
{
    std::vector<TextRun> runs(1);
    while (!prose.empty()) {
        const bool isCode = prose.starts_with('`');
        const std::string_view mark = isCode ? "`" : "**";
        const size_t end =
            prose.starts_with(mark) ? prose.find(mark, mark.size()) : std::string_view::npos;
        if (end == std::string_view::npos) {
            runs.back().text += prose.front();
            prose.remove_prefix(1);
            continue;
        }
        runs.push_back({isCode ? TextRun::Style::Code : TextRun::Style::Term,
                        std::string(prose.substr(mark.size(), end - mark.size()))});
        runs.emplace_back();
        prose.remove_prefix(end + mark.size());
    }
    return runs;
}

std::string withoutMarks(std::string_view prose)
{
    std::string text;
    for (const TextRun& run : textRuns(prose))
        text += run.text;
    return text;
}

} // namespace bucketscope::lessons
