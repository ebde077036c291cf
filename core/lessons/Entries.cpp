#include "core/lessons/Entries.h"

#include "core/base/Text.h"

#include <arrow/util/utf8.h>

#include <algorithm>
#include <ranges>

namespace bucketscope::lessons {

namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

Result<FileEntry> startEntry(std::string_view line, int number)
{
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos)
        return fail("This line has no 'key:'. Indent it if it continues the entry above");
    const std::string_view words = trimmed(line.substr(0, colon));
    const size_t blank = std::min(words.find(' '), words.size());
    return FileEntry{std::string(words.substr(0, blank)),
                     std::string(trimmed(words.substr(blank))),
                     {std::string(trimmed(line.substr(colon + 1))), number}};
}

/// Keeps blank lines and comments as line breaks, so that a place in the body tells its line.
class BodyBuilder {
public:
    void add(Passage& body, std::string_view line, int number)
    {
        const size_t indent = line.find_first_not_of(" \t");
        if (body.isGiven()) {
            body.text.append(number - m_lastLine, '\n');
        } else {
            body.line = number;
            m_indent = indent;
        }
        body.text += line.substr(std::min(indent, m_indent));
        m_lastLine = number;
    }

private:
    size_t m_indent = 0;
    int m_lastLine = 0;
};

} // namespace

Passage FileEntry::whole() const
{
    if (!body.isGiven())
        return head;
    if (head.text.empty())
        return body;
    return {head.text + std::string(body.line - head.line, '\n') + body.text, head.line};
}

Status atLine(int line, const Status& status)
{
    return about(fmt::format("Line {}", line), status);
}

Result<std::vector<FileEntry>> splitEntries(std::string_view text)
{
    if (text.size() > maxLessonBytes)
        return atLine(1, fail("A lesson may have at most {}", formatBytes(maxLessonBytes)));
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    arrow::util::InitializeUTF8();

    std::vector<FileEntry> entries;
    BodyBuilder builder;
    int number = 0;
    for (const auto part : std::views::split(text, '\n')) {
        ++number;
        std::string_view line(part.begin(), part.end());
        line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        if (!arrow::util::ValidateUTF8(line))
            return atLine(number, fail("This line is not UTF-8. Save the file in that encoding"));
        if (line.empty() || line.starts_with('#'))
            continue;
        if (!line.starts_with(' ') && !line.starts_with('\t')) {
            ARROW_ASSIGN_OR_RAISE(entries.emplace_back(), atLine(number, startEntry(line, number)));
        } else if (entries.empty()) {
            return atLine(number, fail("A lesson starts with 'lesson: its title', not indented"));
        } else {
            builder.add(entries.back().body, line, number);
        }
    }
    return entries;
}

} // namespace bucketscope::lessons
