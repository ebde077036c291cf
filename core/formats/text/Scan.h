#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// The passes that touch every byte of a text file, in the widest vectors that the CPU has. Their
/// text ends with a line end (LF, CRLF or CR), and `padding` readable bytes follow it.
namespace bucketscope::scan {

constexpr int padding = 64;

int64_t countLines(std::string_view text);

/// Field `i` of a line lies between marks `before + i` and `before + i + 1`. Mark `end` is the
/// line's end.
struct Line {
    int32_t before;
    int32_t end;
};

/// Notes in `marks` the position of each line end and unescaped delimiter, after a first mark at
/// -1. Returns the number of `lines`. Both need room for `text.size() + padding` items.
int64_t markFields(std::string_view text, char delimiter, std::optional<char> escape,
                   int32_t* marks, Line* lines);

/// A bit for each byte that is not a digit, and a word to spare.
std::vector<uint64_t> markNonDigits(std::string_view text);

} // namespace bucketscope::scan
