#pragma once

#include "core/base/Errors.h"

#include <map>

namespace bucketscope::lessons {

using Values = std::map<std::string, std::string, std::less<>>;

/// Lower-case letters, digits and `_`, starting with a letter.
bool isPlaceholderName(std::string_view name);

/// `text` with each {name} replaced. Other braces, and HiveQL's ${name}, stay. In '{name}' the
/// value stays one string. Fails on a name that has no value.
Result<std::string> fillCode(std::string_view text, const Values& values);
/// The same for people: long numbers get commas, and only a blank line breaks a line.
Result<std::string> fillProse(std::string_view text, const Values& values);

/// A stretch of prose in one style. No other markup exists, so prose can load nothing.
struct TextRun {
    enum class Style { Plain, Term, Code };
    Style style = Style::Plain;
    std::string text;
};

/// Cuts prose at **terms** and `code`. A mark that is not closed is plain text.
std::vector<TextRun> textRuns(std::string_view prose);
std::string withoutMarks(std::string_view prose);

} // namespace bucketscope::lessons
