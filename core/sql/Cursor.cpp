#include "core/sql/Cursor.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/sql/Parser.h"
#include "core/sql/Quoting.h"

#include <algorithm>

namespace bucketscope::sql {
namespace {

using Kind = Token::Kind;

/// Variables that are set were filled in before the statement came here.
constexpr std::string_view variablesMessage =
    "This variable is not set. After SET hivevar:name=value, write it as ${hivevar:name}.";

std::string describeInvalid(std::string_view text)
{
    if (isAmong(text, "‘ ’ “ ” „ ′ ″")) {
        return fmt::format("{} is a curly quote, as web pages and word processors write them. "
                           "Use a straight ' or \" in its place.",
                           text);
    }
    if (isAmong(text, "– — −"))
        return fmt::format("{} is a typographic dash. Use -, or -- for a comment.", text);
    if (text == "$")
        return std::string(variablesMessage);
    if (text.starts_with("/*"))
        return "This comment has no closing */";
    if (text[0] == '\'' || text[0] == '"')
        return fmt::format("This string has no closing {}", text[0]);
    if (text[0] == '`')
        return "This name has no closing `";
    if (text[0] == '.' || (text[0] >= '0' && text[0] <= '9'))
        return fmt::format("{} is not a number", text);
    return fmt::format("{} cannot stand here. Put text in 'quotes', or a name in `backticks`.",
                       printString(text));
}

std::string shortened(std::string_view text)
{
    size_t length = 40;
    while (length < text.size() && (text[length] & 0xC0) == 0x80)
        ++length;
    return std::string(text.substr(0, length)) + (length < text.size() ? "..." : "");
}

} // namespace

Cursor::Cursor(std::string_view script, Span span) : m_script(script)
{
    const size_t start = std::min(span.offset, script.size());
    const std::string_view statement = script.substr(start, span.length);
    for (const auto& [kind, place] : tokenize(statement)) {
        if (kind == Kind::Comment)
            continue;
        const bool hasWord = kind == Kind::Word || kind == Kind::Symbol;
        m_tokens.push_back(
            {kind,
             {start + place.offset, place.length},
             hasWord ? upperCase(statement.substr(place.offset, place.length)) : ""});
    }
}

bool Cursor::sees(Kind kind, size_t ahead) const
{
    return m_position + ahead < m_tokens.size() && m_tokens[m_position + ahead].kind == kind;
}

bool Cursor::sees(std::string_view phrase) const
{
    return match(phrase).second.empty();
}

std::string_view Cursor::word(size_t ahead) const
{
    if (m_position + ahead >= m_tokens.size())
        return {};
    return m_tokens[m_position + ahead].word;
}

bool Cursor::seesName() const
{
    return sees(Kind::QuotedName) || (sees(Kind::Word) && !isStructural(word()));
}

std::string_view Cursor::text(size_t position) const
{
    return m_script.substr(m_tokens[position].span.offset, m_tokens[position].span.length);
}

std::pair<size_t, std::string_view> Cursor::match(std::string_view phrase) const
{
    size_t count = 0;
    for (; !phrase.empty(); ++count) {
        const std::string_view first = phrase.substr(0, phrase.find(' '));
        if (first != word(count))
            return {count, first};
        phrase.remove_prefix(std::min(first.size() + 1, phrase.size()));
    }
    return {count, {}};
}

void Cursor::advance(size_t count)
{
    m_position += count;
    std::erase_if(m_tried, [count](const auto& tried) { return tried.first < count; });
    for (auto& tried : m_tried)
        tried.first -= count;
}

bool Cursor::comes(std::string_view phrase)
{
    const auto [count, missing] = match(phrase);
    if (!missing.empty())
        m_tried.emplace_back(count, missing);
    return missing.empty();
}

bool Cursor::accept(std::string_view phrase)
{
    if (!comes(phrase))
        return false;
    advance(match(phrase).first);
    return true;
}

void Cursor::expect(std::string_view phrase)
{
    if (accept(phrase))
        return;
    const auto [count, missing] = match(phrase);
    advance(count);
    const std::string_view rest = phrase.substr(missing.data() - phrase.data());
    expected(rest.size() == 1 ? fmt::format("'{}'", rest) : std::string(rest));
}

std::string_view Cursor::take()
{
    advance(1);
    return text(m_position - 1);
}

std::string_view Cursor::takeRest()
{
    if (atEnd())
        return {};
    const Span start = here();
    advance(m_tokens.size() - m_position);
    return m_script.substr(start.offset, since(start).length);
}

std::string Cursor::name(std::string_view what)
{
    if (!seesName() && sees(Kind::Word)) {
        rejectMistypedKeyword();
        reject(here(), fmt::format("Expected {}, but found {}. To use that keyword as a name, put "
                                   "it in `backticks`.",
                                   what, word()));
    }
    return anyName(what);
}

std::string Cursor::anyName(std::string_view what)
{
    if (sees(Kind::Word))
        return lowerCase(take());
    if (!sees(Kind::QuotedName) || text(m_position) == "``")
        expected(what);
    return unquoteName(take());
}

std::string Cursor::string(std::string_view what)
{
    if (!sees(Kind::String))
        expected(fmt::format("{} in quotes", what));
    std::string value;
    while (sees(Kind::String)) {
        for (const char* variable : {"${hivevar:", "${hiveconf:", "${env:", "${system:"}) {
            if (text(m_position).find(variable) != std::string_view::npos)
                reject(here(), variablesMessage);
        }
        value += unquoteString(take());
    }
    return value;
}

int64_t Cursor::integer(std::string_view what)
{
    const auto value = sees(Kind::Number) ? toNumber<int64_t>(text(m_position)) : std::nullopt;
    if (!value)
        expected(what);
    advance(1);
    return *value;
}

std::string Cursor::alias()
{
    if (accept("AS"))
        return name("an alias");
    const bool startsClause = word(1) == "BY" || sees("LIMIT") || sees("MINUS") || sees("WINDOW") ||
                              sees("QUALIFY") || sees("NATURAL") || sees("SEMI JOIN") ||
                              sees("ANTI JOIN");
    if (!seesName() || startsClause)
        return {};
    m_afterBareAlias = m_position + 1;
    return name("an alias");
}

Span Cursor::here() const
{
    return m_tokens.empty() ? Span{} : m_tokens[std::min(m_position, m_tokens.size() - 1)].span;
}

Span Cursor::since(Span start) const
{
    const Span last = m_tokens[m_position - 1].span;
    return {start.offset, last.offset + last.length - start.offset};
}

void Cursor::rejectMistypedKeyword() const
{
    const auto check = [this](size_t position, const std::vector<std::string>& candidates) {
        if (position >= m_tokens.size() || m_tokens[position].kind != Kind::Word ||
            std::ranges::binary_search(keywords(), m_tokens[position].word))
            return;
        if (const std::string hint = didYouMean(text(position), candidates); !hint.empty()) {
            reject(m_tokens[position].span,
                   fmt::format("Expected a keyword, but found {}.{}", text(position), hint));
        }
    };
    if (m_position > 0 && m_afterBareAlias == m_position) {
        check(m_position - 1, {"FROM", "WHERE", "HAVING", "LIMIT", "JOIN", "LEFT", "RIGHT", "INNER",
                               "UNION", "TABLESAMPLE", "LATERAL", "BETWEEN", "LIKE", "DISTINCT"});
    }
    constexpr size_t longestPhrase = 4;
    for (size_t ahead = 0; ahead < longestPhrase; ++ahead) {
        std::vector<std::string> candidates;
        for (const auto& [distance, keyword] : m_tried) {
            if (distance == ahead && keyword[0] >= 'A' && keyword[0] <= 'Z')
                candidates.emplace_back(keyword);
        }
        check(m_position + ahead, candidates);
    }
}

void Cursor::expected(std::string_view what) const
{
    if (sees(Kind::Invalid))
        reject(here(), describeInvalid(text(m_position)));
    rejectMistypedKeyword();
    if (atEnd())
        reject(here(), fmt::format("Expected {}, but the statement ends here", what));
    const std::string found = shortened(text(m_position));
    reject(here(), fmt::format("Expected {}, but found {}", what,
                               sees(Kind::Symbol) ? "'" + found + "'" : found));
}

void Cursor::reject(Span span, std::string_view message)
{
    throw SyntaxError{failAt(span, "{}", message)};
}

void Cursor::refuse(Span span, std::string_view feature, std::string_view remedy)
{
    reject(span,
           fmt::format("{} is not supported{}{}", feature, remedy.empty() ? "" : ". ", remedy));
}

void Cursor::refuseAny(std::initializer_list<std::string_view> phrases,
                       std::string_view remedy) const
{
    for (const std::string_view phrase : phrases) {
        if (sees(phrase))
            refuse(here(), phrase, remedy);
    }
}

Cursor::Level::Level(Cursor& cursor) : m_cursor(cursor), m_outerDeepest(cursor.m_deepest)
{
    cursor.m_deepest = cursor.m_depth++;
    wrap();
}

Cursor::Level::~Level()
{
    --m_cursor.m_depth;
    m_cursor.m_deepest = std::max(m_cursor.m_deepest, m_outerDeepest);
}

void Cursor::Level::wrap() const
{
    if (++m_cursor.m_deepest > maxNesting) {
        reject(m_cursor.here(),
               fmt::format("The statement nests deeper than {} levels. Each parenthesis, operator, "
                           "JOIN and UNION adds one. Split it into several statements.",
                           maxNesting));
    }
}

} // namespace bucketscope::sql
