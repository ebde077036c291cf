#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bucketscope {

/// Case changes touch ASCII letters only, as Hive's do for names and keywords.
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// The number that is the whole of `text`.
template <typename T>
std::optional<T> toNumber(std::string_view text)
{
    T value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end)
        return std::nullopt;
    return value;
}

/// "1,200,000"
std::string formatCount(int64_t count);
/// "1 file", "1,200 files"
std::string counted(int64_t count, std::string_view noun);
/// "912 B", "28.4 MB". Units are powers of 1,024, as in Hive's byte lengths.
std::string formatBytes(int64_t bytes);

} // namespace bucketscope
