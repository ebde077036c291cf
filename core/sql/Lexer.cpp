#include "core/sql/Lexer.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"

#include <algorithm>

namespace bucketscope::sql {
namespace {

using Kind = Token::Kind;
constexpr size_t npos = std::string_view::npos;

struct Lexeme {
    Kind kind;
    size_t length;
};

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isWordPart(char c)
{
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

size_t skip(std::string_view text, size_t from, bool (*matches)(char))
{
    while (from < text.size() && matches(text[from]))
        ++from;
    return from;
}

size_t blankLength(std::string_view text)
{
    if (std::string_view(" \t\r\n\f\v").find(text[0]) != npos)
        return 1;
    // Web pages and editors leave these behind, and nobody can see them.
    for (const std::string_view blank : {"\u00A0", "\u200B", "\uFEFF"}) {
        if (text.starts_with(blank))
            return blank.size();
    }
    return 0;
}

Lexeme quotedText(std::string_view text)
{
    const char quote = text[0];
    const bool isName = quote == '`';
    for (size_t i = 1; i < text.size(); ++i) {
        if (isName ? text.substr(i).starts_with("``") : text[i] == '\\')
            ++i;
        else if (text[i] == quote)
            return {isName ? Kind::QuotedName : Kind::String, i + 1};
    }
    return {Kind::Invalid, text.size()};
}

/// Hive's names may start with digits, so 10L is a number, and 10K and 2024_sales are words.
Lexeme numberOrWord(std::string_view text)
{
    const size_t whole = skip(text, 0, isDigit);
    size_t end = text.substr(whole).starts_with('.') ? skip(text, whole + 1, isDigit) : whole;
    if (end + 1 < text.size() && (text[end] == 'e' || text[end] == 'E')) {
        const size_t digits = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
        if (const size_t last = skip(text, digits, isDigit); last > digits)
            end = last;
    }
    const size_t wordEnd = skip(text, end, isWordPart);
    const std::string suffix = upperCase(text.substr(end, wordEnd - end));
    if (suffix.empty() || isAmong(suffix, end == whole ? "L S Y D BD" : "D BD"))
        return {Kind::Number, wordEnd};
    return {skip(text, 0, isWordPart) == wordEnd ? Kind::Word : Kind::Invalid, wordEnd};
}

Lexeme symbol(std::string_view text)
{
    for (const std::string_view pair : {"<=>", "<=", ">=", "<>", "!=", "==", "||"}) {
        if (text.starts_with(pair))
            return {Kind::Symbol, pair.size()};
    }
    if (std::string_view("()[],.;:+-*/%&|^~=<>!").find(text[0]) != npos)
        return {Kind::Symbol, 1};
    return {Kind::Invalid, skip(text, 1, [](char byte) { return (byte & 0xC0) == 0x80; })};
}

Lexeme nextLexeme(std::string_view text, bool followsName)
{
    if (text.starts_with("--"))
        return {Kind::Comment, std::min(text.find_first_of("\r\n"), text.size())};
    if (text.starts_with("/*")) {
        const size_t end = text.find("*/", 2);
        return end == npos ? Lexeme{Kind::Invalid, text.size()} : Lexeme{Kind::Comment, end + 2};
    }
    if (text[0] == '\'' || text[0] == '"' || text[0] == '`')
        return quotedText(text);
    if (isDigit(text[0]) || (text[0] == '.' && !followsName && skip(text, 1, isDigit) > 1))
        return numberOrWord(text);
    if (isWordPart(text[0]))
        return {Kind::Word, skip(text, 0, isWordPart)};
    return symbol(text);
}

} // namespace

std::vector<Token> tokenize(std::string_view script)
{
    std::vector<Token> tokens;
    bool followsName = false;
    for (size_t offset = 0; offset < script.size();) {
        const std::string_view rest = script.substr(offset);
        if (const size_t blank = blankLength(rest); blank > 0) {
            offset += blank;
            followsName = false;
            continue;
        }
        const auto [kind, length] = nextLexeme(rest, followsName);
        tokens.push_back({kind, {offset, length}});
        followsName = kind == Kind::Word || kind == Kind::QuotedName;
        offset += length;
    }
    return tokens;
}

} // namespace bucketscope::sql
