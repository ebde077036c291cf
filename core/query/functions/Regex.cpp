#include "core/query/functions/Regex.h"

#include <unicode/regex.h>

#include <algorithm>

namespace bucketscope::functions {
namespace {

/// In ICU's steps, each of which takes a fraction of a millisecond.
constexpr int maxSteps = 5000;

/// Java's classes hold only ASCII, where ICU's hold all of Unicode.
constexpr std::pair<std::string_view, std::string_view> javaClasses[] = {
    {"\\d", "[0-9]"},
    {"\\D", "[^0-9]"},
    {"\\w", "[a-zA-Z_0-9]"},
    {"\\W", "[^a-zA-Z_0-9]"},
    {"\\s", "[\\x20\\t-\\r]"},
    {"\\S", "[^\\x20\\t-\\r]"},
    {"\\p{Lower}", "[a-z]"},
    {"\\p{Upper}", "[A-Z]"},
    {"\\p{Alpha}", "[a-zA-Z]"},
    {"\\p{Alnum}", "[a-zA-Z0-9]"},
    {"\\p{Digit}", "[0-9]"},
    {"\\p{Punct}", R"([!-/\:-@\[-`\{-~])"},
    {"\\p{Print}", "[\\x20-~]"},
    {"\\p{Graph}", "[!-~]"},
};

std::string inIcuSyntax(std::string_view pattern)
{
    std::string translated;
    while (!pattern.empty()) {
        const auto* known = std::ranges::find_if(
            javaClasses, [&](const auto& names) { return pattern.starts_with(names.first); });
        size_t length = pattern.front() == '\\' ? 2 : 1;
        if (known != std::end(javaClasses)) {
            length = known->first.size();
            translated += known->second;
        } else if (pattern.starts_with("[:")) {
            // Java has no [:alpha:], and reads it as a set of those characters.
            length = 2;
            translated += "[\\:";
        } else {
            if (pattern.starts_with("\\Q"))
                length = std::min(pattern.find("\\E"), pattern.size()) + 2;
            translated += pattern.substr(0, length);
        }
        pattern.remove_prefix(std::min(length, pattern.size()));
    }
    return translated.empty() ? "(?:)" : translated;
}

} // namespace

struct Regex::Compiled {
    std::string pattern;
    std::unique_ptr<icu::RegexMatcher> matcher;
    icu::LocalUTextPointer input;
};

Status Regex::start(std::string_view pattern, std::string_view text)
{
    UErrorCode error = U_ZERO_ERROR;
    if (!m_compiled || m_compiled->pattern != pattern) {
        auto matcher = std::make_unique<icu::RegexMatcher>(
            icu::UnicodeString::fromUTF8(inIcuSyntax(pattern)), 0, error);
        if (U_FAILURE(error))
            return fail("'{}' is not a regular expression ({}). To match a sign such as ( or *, "
                        "write \\\\ before it",
                        pattern, u_errorName(error));
        matcher->setTimeLimit(maxSteps, error);
        m_compiled = std::make_shared<Compiled>();
        m_compiled->pattern = pattern;
        m_compiled->matcher = std::move(matcher);
    }
    m_text = text;
    auto& input = m_compiled->input;
    input.adoptInstead(utext_openUTF8(input.orphan(), text.data(), std::ssize(text), &error));
    m_compiled->matcher->reset(input.getAlias());
    return Status::OK();
}

Result<bool> Regex::next()
{
    UErrorCode error = U_ZERO_ERROR;
    const bool found = m_compiled->matcher->find(error) != 0;
    if (U_FAILURE(error))
        return fail("The regular expression '{}' has too many ways to match a value. Simplify it, "
                    "above all where one repetition lies within another",
                    m_compiled->pattern);
    return found;
}

int Regex::groupCount() const
{
    return m_compiled->matcher->groupCount();
}

std::optional<std::string_view> Regex::group(int number) const
{
    UErrorCode error = U_ZERO_ERROR;
    const int32_t begin = m_compiled->matcher->start(number, error);
    if (begin < 0)
        return std::nullopt;
    return m_text.substr(begin, m_compiled->matcher->end(number, error) - begin);
}

Result<std::vector<std::string_view>> Regex::split(std::string_view pattern, std::string_view text,
                                                   size_t limit)
{
    std::vector<std::string_view> parts;
    if (pattern.size() == 1 && pattern.find_first_of(".$|()[]{}^?*+\\") == std::string_view::npos) {
        for (size_t at = text.find(pattern[0]); at < text.size() && parts.size() + 1 < limit;
             at = text.find(pattern[0])) {
            parts.push_back(text.substr(0, at));
            text.remove_prefix(at + 1);
        }
        parts.push_back(text);
        return parts;
    }
    ARROW_RETURN_NOT_OK(start(pattern, text));
    const char* from = text.data();
    while (parts.size() + 1 < limit) {
        ARROW_ASSIGN_OR_RAISE(const bool found, next());
        if (!found)
            break;
        const std::string_view match = *group(0);
        if (match.empty() && match.data() == text.data())
            continue;
        parts.emplace_back(from, match.data());
        from = match.data() + match.size();
    }
    parts.emplace_back(from, text.data() + text.size());
    return parts;
}

} // namespace bucketscope::functions
