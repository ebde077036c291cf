#include "core/query/functions/Characters.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Regex.h"

namespace bucketscope::functions {
namespace {

/// A LIKE pattern, as the fixed-length parts that lie between its % signs.
class LikePattern {
public:
    bool operator()(Text text, Text pattern)
    {
        if (m_parts.empty() || pattern.data() != m_pattern.data() ||
            pattern.size() != m_pattern.size())
            compile(pattern);
        size_t at = endOfMatch(m_parts.front(), text, 0);
        if (m_parts.size() == 1)
            return at == text.size();
        for (size_t i = 1; i + 1 < m_parts.size() && at != Text::npos; ++i)
            at = endOfFirstMatch(m_parts[i], text, at);
        return at != Text::npos && endsWith(text.substr(at), m_parts.back());
    }

private:
    /// Literal texts, with any one character between each and the next.
    using Part = std::vector<std::string>;

    void compile(Text pattern)
    {
        m_pattern = pattern;
        m_parts.assign(1, Part(1));
        for (size_t i = 0; i < pattern.size(); ++i) {
            if (pattern.substr(i, 2) == "\\%" || pattern.substr(i, 2) == "\\_")
                m_parts.back().back() += pattern[++i];
            else if (pattern[i] == '%')
                m_parts.emplace_back(1);
            else if (pattern[i] == '_')
                m_parts.back().emplace_back();
            else
                m_parts.back().back() += pattern[i];
        }
    }

    static size_t endOfMatch(const Part& part, Text text, size_t at)
    {
        for (size_t i = 0; i < part.size(); ++i) {
            if (i > 0 && at == text.size())
                return Text::npos;
            if (i > 0)
                at = skipCharacters(text, 1, at);
            if (!text.substr(at).starts_with(part[i]))
                return Text::npos;
            at += part[i].size();
        }
        return at;
    }

    static size_t endOfFirstMatch(const Part& part, Text text, size_t from)
    {
        for (size_t at = text.find(part[0], from); at != Text::npos;
             at = text.find(part[0], at + 1)) {
            const bool isWhole = at == from || at == text.size() || startsCharacter(text[at]);
            if (const size_t end = endOfMatch(part, text, at); isWhole && end != Text::npos)
                return end;
        }
        return Text::npos;
    }

    static bool endsWith(Text text, const Part& part)
    {
        if (part.size() == 1)
            return text.ends_with(part[0]);
        int64_t spare = countCharacters(text) - (std::ssize(part) - 1);
        for (const std::string& literal : part)
            spare -= countCharacters(literal);
        return endOfMatch(part, text, skipCharacters(text, spare)) == text.size();
    }

    Text m_pattern;
    std::vector<Part> m_parts;
};

/// Searches only when the values differ from the row before, as a file's name seldom does.
template <typename Answer, typename... Values>
auto remembering(Result<Answer> (*search)(Regex&, Values...))
{
    return [search, regex = Regex(), asked = std::optional<std::tuple<Values...>>(),
            answer = Answer()](Values... values) mutable -> Result<Answer> {
        if (asked != std::tuple(values...)) {
            ARROW_ASSIGN_OR_RAISE(answer, search(regex, values...));
            asked.emplace(values...);
        }
        return answer;
    };
}

Result<bool> containsMatch(Regex& regex, Text text, Text pattern)
{
    if (pattern.empty())
        return false;
    ARROW_RETURN_NOT_OK(regex.start(pattern, text));
    return regex.next();
}

Result<std::optional<Text>> extract(Regex& regex, Text text, Text pattern, int64_t group)
{
    ARROW_RETURN_NOT_OK(regex.start(pattern, text));
    ARROW_ASSIGN_OR_RAISE(const bool found, regex.next());
    if (!found)
        return Text();
    if (group < 0 || group > regex.groupCount())
        return fail("regexp_extract: '{}' has no group {}. Group 0 is the whole match", pattern,
                    group);
    return regex.group(static_cast<int>(group));
}

/// `$1` stands for a group, and a backslash takes the next character as it is.
Status appendReplacement(std::string& out, const Regex& regex, Text replacement)
{
    const auto digitAt = [&](size_t at) {
        const bool is = at < replacement.size() && replacement[at] >= '0' && replacement[at] <= '9';
        return is ? replacement[at] - '0' : regex.groupCount() + 1;
    };
    for (size_t i = 0; i < replacement.size(); ++i) {
        if (replacement[i] != '$') {
            i += replacement[i] == '\\' && i + 1 < replacement.size() ? 1 : 0;
            out += replacement[i];
            continue;
        }
        int group = digitAt(++i);
        if (group > regex.groupCount())
            return fail("regexp_replace: a $ in '{}' names no group. For the sign itself, write "
                        "\\\\$",
                        replacement);
        while (group * 10 + digitAt(i + 1) <= regex.groupCount())
            group = group * 10 + digitAt(++i);
        out += regex.group(group).value_or("");
    }
    return checkTextSize("regexp_replace", static_cast<double>(out.size()));
}

Result<std::string> replaceMatches(Regex& regex, Text text, Text pattern, Text replacement)
{
    ARROW_RETURN_NOT_OK(regex.start(pattern, text));
    std::string out;
    const char* from = text.data();
    while (true) {
        ARROW_ASSIGN_OR_RAISE(const bool found, regex.next());
        if (!found)
            return out.append(from, text.data() + text.size());
        const Text match = *regex.group(0);
        out.append(from, match.data());
        ARROW_RETURN_NOT_OK(appendReplacement(out, regex, replacement));
        from = match.data() + match.size();
    }
}

} // namespace

Definitions patterns()
{
    return {
        {"like", "text, pattern", "Whether the text fits: % is any text, and _ any one character.",
         byRow(LikePattern()), "text LIKE pattern"},
        {"rlike", "text, regex", "Whether the text holds a match. Also written REGEXP.",
         byRow(remembering(containsMatch)), "text RLIKE regex"},
        {"regexp_extract", "text, regex[, group]",
         "A group of the first match, by default group 1; empty if nothing matches.",
         byRow(remembering(extract), {"1"})},
        {"regexp_replace", "text, regex, replacement",
         "The text with every match replaced; $1 stands for group 1.",
         byRow(remembering(replaceMatches))},
    };
}

} // namespace bucketscope::functions
