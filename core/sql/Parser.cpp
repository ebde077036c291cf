#include "core/sql/Parser.h"

#include "core/sql/Grammar.h"
#include "core/sql/Keywords.h"

namespace bucketscope::sql {
namespace {

template <typename T>
Result<T> parseWhole(std::string_view script, Span span, T (*rule)(Cursor&), std::string_view end)
{
    try {
        Cursor in(script, span);
        T result = rule(in);
        while (in.accept(";")) {
        }
        if (isAmong(in.word(), "SELECT INSERT CREATE DROP ALTER LOAD SHOW DESCRIBE USE SET"))
            in.expected("';' between statements");
        if (!in.atEnd())
            in.expected(end);
        return result;
    } catch (const SyntaxError& error) {
        return error.status;
    }
}

} // namespace

std::vector<Span> splitScript(std::string_view script)
{
    std::vector<Span> statements;
    bool open = false;
    for (const auto& [kind, span] : tokenize(script)) {
        if (kind == Token::Kind::Comment)
            continue;
        const bool ends = script[span.offset] == ';';
        if (!ends && !open)
            statements.push_back(span);
        else if (!ends)
            statements.back().length = span.offset + span.length - statements.back().offset;
        open = !ends;
    }
    return statements;
}

Result<Statement> parseStatement(std::string_view script, Span span)
{
    return parseWhole(script, span, grammar::statement, "the end of the statement");
}

Result<Expr> parseExpression(std::string_view text)
{
    return parseWhole(text, {0, text.size()}, grammar::expression, "the end of the expression");
}

Result<Type> parseType(std::string_view text)
{
    return parseWhole(text, {0, text.size()}, grammar::type, "the end of the type");
}

} // namespace bucketscope::sql
