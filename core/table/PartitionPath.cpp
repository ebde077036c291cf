#include "core/table/PartitionPath.h"

#include "core/base/Text.h"

#include <fmt/format.h>

namespace bucketscope {
namespace {

std::string escaped(std::string_view text)
{
    constexpr std::string_view special = "\"#%'*/:=?\\{[]^\x7f";
    std::string result;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < ' ' || special.find(c) != std::string_view::npos)
            result += fmt::format("%{:02X}", byte);
        else
            result += c;
    }
    return result;
}

std::string unescaped(std::string_view text)
{
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        if (text[i] == '%' && i + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            result += static_cast<char>(byte);
            i += 2;
        } else {
            result += text[i];
        }
    }
    return result;
}

} // namespace

std::string partitionPath(const Schema& columns, const PartitionValues& values)
{
    std::vector<std::string> levels;
    for (size_t i = 0; i < values.size(); ++i) {
        const bool isDefault = !values[i] || values[i]->empty();
        levels.push_back(escaped(columns[i].name) + "=" +
                         escaped(isDefault ? defaultPartitionName : *values[i]));
    }
    return joined(levels, "/");
}

std::optional<PartitionFolder> parsePartitionFolder(std::string_view name)
{
    const size_t equals = name.find('=');
    if (equals == 0 || equals == std::string_view::npos)
        return std::nullopt;
    PartitionFolder folder{lowerCase(unescaped(name.substr(0, equals)))};
    if (const std::string_view value = name.substr(equals + 1); value != defaultPartitionName)
        folder.value = unescaped(value);
    return folder;
}

} // namespace bucketscope
