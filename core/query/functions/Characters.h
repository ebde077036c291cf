#pragma once

#include "core/base/Errors.h"

/// UTF-8 text by code point. A stray byte counts as part of the character before it.
namespace bucketscope::functions {

inline bool startsCharacter(char byte)
{
    return (byte & 0xC0) != 0x80;
}

int32_t countCharacters(std::string_view text);
/// Where the character `count` places on from byte `from` starts, or the end of the text.
size_t skipCharacters(std::string_view text, int64_t count, size_t from = 0);
std::vector<std::string_view> characters(std::string_view text);

/// With full case mapping, so that ß becomes SS.
std::string toUpper(std::string_view text);
std::string toLower(std::string_view text);

/// Refuses a text too long to be meant, before it is made.
Status checkTextSize(std::string_view function, double bytes);

} // namespace bucketscope::functions
