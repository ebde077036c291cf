#include "core/query/functions/Characters.h"

#include "core/base/Text.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>

#include <algorithm>

namespace bucketscope::functions {
namespace {

bool isAscii(std::string_view text)
{
    return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

std::string mapCase(std::string_view text, bool upper)
{
    if (isAscii(text))
        return upper ? upperCase(text) : lowerCase(text);
    std::string mapped;
    icu::StringByteSink<std::string> sink(&mapped);
    UErrorCode error = U_ZERO_ERROR;
    if (upper)
        icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, error);
    else
        icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, error);
    return mapped;
}

} // namespace

int32_t countCharacters(std::string_view text)
{
    return static_cast<int32_t>(std::ranges::count_if(text, startsCharacter));
}

size_t skipCharacters(std::string_view text, int64_t count, size_t from)
{
    for (; count > 0 && from < text.size(); --count) {
        ++from;
        while (from < text.size() && !startsCharacter(text[from]))
            ++from;
    }
    return from;
}

std::vector<std::string_view> characters(std::string_view text)
{
    std::vector<std::string_view> all;
    for (; !text.empty(); text.remove_prefix(all.back().size()))
        all.push_back(text.substr(0, skipCharacters(text, 1)));
    return all;
}

std::string toUpper(std::string_view text)
{
    return mapCase(text, true);
}

std::string toLower(std::string_view text)
{
    return mapCase(text, false);
}

Status checkTextSize(std::string_view function, double bytes)
{
    constexpr int64_t maxBytes = 64 << 20;
    if (bytes <= maxBytes)
        return Status::OK();
    return fail("{} would make a text of more than {}. Ask for a shorter one", function,
                formatBytes(maxBytes));
}

} // namespace bucketscope::functions
