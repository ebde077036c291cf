#include "core/sql/Quoting.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/sql/Printer.h"

#include <unicode/unistr.h>

namespace bucketscope::sql {
namespace {

/// The number after `prefix`, if `text` starts with that and exactly so many digits follow.
std::optional<unsigned> codeAfter(std::string_view text, std::string_view prefix, size_t digits,
                                  int base)
{
    if (!text.starts_with(prefix) || text.size() < prefix.size() + digits)
        return std::nullopt;
    const char* first = text.data() + prefix.size();
    unsigned code = 0;
    if (std::from_chars(first, first + digits, code, base).ptr != first + digits)
        return std::nullopt;
    return code;
}

std::string escapedCharacter(char letter)
{
    constexpr std::string_view letters = "0bnrtZ";
    constexpr std::string_view meanings("\0\b\n\r\t\x1A", letters.size());
    if (const size_t found = letters.find(letter); found != std::string_view::npos)
        return {meanings[found]};
    // These keep their backslash, for LIKE.
    if (letter == '%' || letter == '_')
        return {'\\', letter};
    return {letter};
}

/// Appends the meaning of the escape that `text` starts with, and returns its length.
size_t unescape(std::string_view text, std::string& value)
{
    constexpr size_t unitLength = 6;
    icu::UnicodeString units; // A run of them, since two may form one character.
    while (const auto unit = codeAfter(text.substr(units.length() * unitLength), "\\u", 4, 16))
        units.append(static_cast<char16_t>(*unit));
    if (!units.isEmpty()) {
        units.toUTF8String(value);
        return units.length() * unitLength;
    }
    if (const auto code = codeAfter(text, "\\", 3, 8); code && *code < 0x80) {
        value += static_cast<char>(*code);
        return 4;
    }
    value += escapedCharacter(text[1]);
    return 2;
}

} // namespace

std::string unquoteString(std::string_view token)
{
    const std::string_view text = token.substr(1, token.size() - 2);
    std::string value;
    for (size_t i = 0; i < text.size();) {
        if (text[i] == '\\')
            i += unescape(text.substr(i), value);
        else
            value += text[i++];
    }
    return value;
}

std::string unquoteName(std::string_view token)
{
    std::string name;
    for (size_t i = 1; i + 1 < token.size(); i += token[i] == '`' ? 2 : 1)
        name += token[i];
    return lowerCase(name);
}

std::string printString(std::string_view text)
{
    constexpr std::string_view special = "\\'\n\r\t";
    constexpr std::string_view letters = "\\'nrt";
    std::string token = "'";
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        const bool opensVariable = c == '{' && token.back() == '$';
        if (const size_t found = special.find(c); found != std::string_view::npos)
            token += {'\\', letters[found]};
        else if (code < ' ' || code == 0x7F || opensVariable)
            token += fmt::format("\\{:03o}", code);
        else
            token += c;
    }
    return token + "'";
}

std::string printName(std::string_view name)
{
    const bool plain =
        !name.empty() && name[0] >= 'a' && name[0] <= 'z' &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
    if (name == "input__file__name")
        return upperCase(name);
    if (plain && !isReserved(upperCase(name)))
        return std::string(name);
    std::string token = "`";
    for (const char c : name)
        token.append(c == '`' ? 2 : 1, c);
    return token + "`";
}

} // namespace bucketscope::sql
