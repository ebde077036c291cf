#pragma once

#include "core/sql/Lexer.h"

namespace bucketscope::sql {

/// Thrown by the grammar, and turned back into a value by the functions of Parser.h.
struct SyntaxError {
    Status status;
};

/// Walks the tokens of one statement, and words the errors.
///
/// A phrase is one or more keywords in upper case, or symbols, parted by single spaces.
class Cursor {
public:
    Cursor(std::string_view script, Span span);

    bool atEnd() const { return m_position >= m_tokens.size(); }
    bool sees(Token::Kind kind, size_t ahead = 0) const;
    bool sees(std::string_view phrase) const;
    /// A word in upper case, or a symbol. Empty for any other token.
    std::string_view word(size_t ahead = 0) const;
    /// Whether the next token could be a column's name in an expression.
    bool seesName() const;

    /// As sees(), but a miss is remembered for "did you mean". `phrase` must outlive the cursor.
    bool comes(std::string_view phrase);
    /// As comes(), and passes the phrase.
    bool accept(std::string_view phrase);
    void expect(std::string_view phrase);
    /// Passes the next token, and gives it as it was written.
    std::string_view take();
    /// Passes all that is left.
    std::string_view takeRest();

    // `what` says what was expected: "a table name".
    std::string name(std::string_view what);
    /// For places where even a reserved word can only be a name.
    std::string anyName(std::string_view what);
    /// Strings that follow each other are joined.
    std::string string(std::string_view what);
    int64_t integer(std::string_view what);
    /// `[AS] name`, or "".
    std::string alias();

    /// One or more, parted by commas.
    template <typename Parse>
    auto list(Parse parse)
    {
        std::vector<decltype(parse(*this))> items;
        do {
            items.push_back(parse(*this));
        } while (accept(","));
        return items;
    }

    template <typename Parse>
    auto listInParentheses(Parse parse)
    {
        expect("(");
        auto items = list(parse);
        if (!accept(")"))
            expected("',' or ')'");
        return items;
    }

    /// The next token, or the last one at the end.
    Span here() const;
    /// From `start` to the last token that was passed.
    Span since(Span start) const;

    [[noreturn]] void expected(std::string_view what) const;
    [[noreturn]] static void reject(Span span, std::string_view message);
    /// "`feature` is not supported. `remedy`"
    [[noreturn]] static void refuse(Span span, std::string_view feature,
                                    std::string_view remedy = {});
    /// Refuses the first of `phrases` that comes next, under its own name.
    void refuseAny(std::initializer_list<std::string_view> phrases,
                   std::string_view remedy = {}) const;

    /// Counts one level of the tree for as long as it lives.
    class Level {
    public:
        explicit Level(Cursor& cursor);
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level();

        /// Notes that all that was parsed in this level has become the child of a new node.
        void wrap() const;

    private:
        Cursor& m_cursor;
        int m_outerDeepest;
    };

private:
    struct Item {
        Token::Kind kind;
        Span span;
        std::string word;
    };

    std::string_view text(size_t position) const;
    /// How many of the phrase's first words come next, and the first one that does not.
    std::pair<size_t, std::string_view> match(std::string_view phrase) const;
    void advance(size_t count);
    void rejectMistypedKeyword() const;

    std::string_view m_script;
    std::vector<Item> m_tokens;
    size_t m_position = 0;
    /// The keywords that would have fitted at or after this position, each with its distance.
    std::vector<std::pair<size_t, std::string_view>> m_tried;
    /// The position after the last alias that had no AS. It may have been a mistyped keyword.
    size_t m_afterBareAlias = 0;
    int m_depth = 0;
    int m_deepest = 0;
};

} // namespace bucketscope::sql
