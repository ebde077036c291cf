#pragma once

#include "core/sql/Span.h"

namespace bucketscope::sql {

struct Token {
    enum class Kind { Word, QuotedName, String, Number, Symbol, Comment, Invalid };
    Kind kind = Kind::Invalid;
    Span span;
};

/// Never fails, so that an editor can colour half-typed text: what cannot be read is Invalid.
std::vector<Token> tokenize(std::string_view script);

/// Every word that the grammar knows, in upper case and in order.
const std::vector<std::string>& keywords();

} // namespace bucketscope::sql
