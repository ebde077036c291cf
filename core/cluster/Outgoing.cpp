#include "core/cluster/Outgoing.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/sql/Lexer.h"

#include <algorithm>

namespace bucketscope {
namespace {

using Token = sql::Token::Kind;
constexpr size_t npos = std::string_view::npos;

/// The same string, with an octal escape for whatever beeline would act on.
std::string escaped(std::string_view literal)
{
    std::string text;
    bool isEscaped = false;
    for (const char c : literal) {
        const bool isActedOn =
            c == ';' || c == '\n' || c == '\r' || c == '\0' || (c == '-' && text.ends_with('-'));
        if (isActedOn)
            text += fmt::format("{}{:03o}", isEscaped ? "" : "\\", static_cast<int>(c));
        else
            text += c;
        isEscaped = !isEscaped && c == '\\';
    }
    return text;
}

Result<std::string> safeText(Token kind, std::string_view text, bool isRaw)
{
    const bool isHint = text.starts_with("/*+");
    if (kind == Token::Comment && !isHint)
        return " ";
    if (kind == Token::String && !isRaw)
        return escaped(text);
    std::string safe(text);
    if (isHint)
        std::ranges::replace_if(safe, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    if (safe.find_first_of(";\r\n") != npos || safe.find("--") != npos)
        return fail("beeline cannot pass on {}, because of a ;, -- or line break in it",
                    text.substr(0, 60));
    return safe;
}

/// `words` are those outside parentheses, in upper case.
Result<Outgoing::Kind> kindOf(const std::vector<std::string>& words)
{
    using Kind = Outgoing::Kind;
    const std::string& first = words.front();
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    if (sql::isAmong(first, "SELECT VALUES TABLE ("))
        return Kind::Query;
    if (sql::isAmong(first, "WITH FROM")) {
        return has("INTO") || (has("INSERT") && has("OVERWRITE")) ? Kind::Change : Kind::Query;
    }
    if (sql::isAmong(first, "SHOW DESCRIBE DESC EXPLAIN LIST") ||
        (first == "SET" && !has("=") && !has("ZONE") && !has("CATALOG") && !has("ROLE")))
        return Kind::Listing;
    if (sql::isAmong(first, "USE SET RESET"))
        return Kind::Setting;
    if (sql::isAmong(first, "EXECUTE BEGIN CALL"))
        return fail("{} cannot run on a cluster: beeline would not give its rows whole", first);
    if (first == "SOURCE" || first == "HELP" || first[0] < 'A' || first[0] > 'Z')
        return fail("{} starts a command of beeline's own, and only SQL is sent", first);
    return Kind::Change;
}

/// `texts` are the same words as written.
std::vector<std::string> targetsOf(const std::vector<std::string>& words,
                                   const std::vector<std::string>& texts)
{
    const bool compacts = std::ranges::count(words, "CONCATENATE") > 0;
    std::vector<std::string> targets;
    for (size_t i = 0; i + 1 < words.size(); ++i) {
        if (!sql::isAmong(words[i], "INTO OVERWRITE TRUNCATE") &&
            !(compacts && words[i] == "ALTER"))
            continue;
        const size_t name = i + (words[i + 1] == "TABLE" ? 2 : 1);
        if (name >= words.size() || sql::isAmong(words[name], "? INTO LOCAL DIRECTORY"))
            continue;
        const bool isQualified = name + 2 < words.size() && words[name + 1] == ".";
        targets.push_back(texts[name] + (isQualified ? "." + texts[name + 2] : ""));
    }
    return targets;
}

} // namespace

Result<Outgoing> Outgoing::of(std::string_view statement)
{
    Outgoing outgoing;
    std::vector<std::string> words;
    std::vector<std::string> texts;
    std::string previous;
    size_t done = 0;
    int depth = 0;
    for (const auto& [kind, span] : sql::tokenize(statement)) {
        const std::string_view text = statement.substr(span.offset, span.length);
        const bool adjoins = std::exchange(done, span.offset + span.length) == span.offset;
        if (kind == Token::Comment && words.empty())
            continue;
        ARROW_ASSIGN_OR_RAISE(const std::string safe,
                              safeText(kind, text, adjoins && previous == "R"));
        previous = kind == Token::String || kind == Token::Number ? "?" : upperCase(text);
        depth -= previous == ")" ? 1 : 0;
        if (depth < 0)
            return fail("There is a ) with no ( before it");
        if (depth == 0 && kind != Token::Comment) {
            if (!words.empty() && words.front() == "WITH" && outgoing.with.empty() &&
                sql::isAmong(previous, "SELECT FROM"))
                outgoing.with = std::exchange(outgoing.rest, {}) + ' ';
            if (previous == "LIMIT" || (previous == "BY" && std::ranges::count(words, "ORDER") > 0))
                outgoing.isSortedWhole = previous == "BY";
            words.push_back(previous);
            texts.push_back(safe);
        }
        depth += previous == "(" ? 1 : 0;
        outgoing.rest += (adjoins || outgoing.rest.empty() ? "" : " ") + safe;
    }
    if (words.empty())
        return fail("There is no statement to run");
    ARROW_ASSIGN_OR_RAISE(outgoing.kind, kindOf(words));
    if (outgoing.kind == Kind::Change)
        outgoing.targets = targetsOf(words, texts);
    return outgoing;
}

} // namespace bucketscope
