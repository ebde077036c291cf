#pragma once

#include "core/base/Errors.h"

#include <optional>

namespace bucketscope::functions {

/// Searches UTF-8 text with Java's regular expressions. A pattern is compiled only when it differs
/// from the one before. Copy it only before its first use.
class Regex {
public:
    /// Starts a search of `text`, which must outlive it.
    Status start(std::string_view pattern, std::string_view text);
    /// Moves to the next match. Fails on a search that would take all but for ever.
    Result<bool> next();

    int groupCount() const;
    /// A part of the text. Nothing for a group that took no part in the match.
    std::optional<std::string_view> group(int number) const;

    /// The parts of `text` between matches, as Hive's split gives them. The last of `limit` parts
    /// holds all the rest.
    Result<std::vector<std::string_view>> split(std::string_view pattern, std::string_view text,
                                                size_t limit = SIZE_MAX);

private:
    struct Compiled;

    std::shared_ptr<Compiled> m_compiled;
    std::string_view m_text;
};

} // namespace bucketscope::functions
