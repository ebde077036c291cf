#include "core/base/Text.h"

#include <fmt/ranges.h>

#include <array>

namespace bucketscope {
namespace {

std::string movedLetters(std::string_view text, char from, char to)
{
    std::string result(text);
    for (char& c : result) {
        if (c >= from && c < from + 26)
            c = static_cast<char>(c - from + to);
    }
    return result;
}

} // namespace

std::string lowerCase(std::string_view text)
{
    return movedLetters(text, 'A', 'a');
}

std::string upperCase(std::string_view text)
{
    return movedLetters(text, 'a', 'A');
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    return fmt::format("{}", fmt::join(parts, separator));
}

std::string formatCount(int64_t count)
{
    return fmt::format("{}", fmt::group_digits(count));
}

std::string counted(int64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(int64_t bytes)
{
    constexpr std::array units = {"B", "kB", "MB", "GB", "TB"};
    auto size = static_cast<double>(bytes);
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < units.size(); ++unit)
        size /= 1024;
    return fmt::format("{:.{}f} {}", size, unit > 0 && size < 100 ? 1 : 0, units[unit]);
}

} // namespace bucketscope
