#include "core/transfer/ColumnNames.h"

#include <fmt/format.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace bucketscope::transfer {
namespace {

/// Hive's catalog takes only ASCII names.
void dropAccents(icu::UnicodeString& text)
{
    static const std::unique_ptr<icu::Transliterator> toAscii = [] {
        UErrorCode error = U_ZERO_ERROR;
        return std::unique_ptr<icu::Transliterator>(
            icu::Transliterator::createInstance("NFKC; Latin-ASCII", UTRANS_FORWARD, error));
    }();
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (toAscii)
        toAscii->transliterate(text);
}

} // namespace

std::string identifierFrom(std::string_view text)
{
    auto characters = icu::UnicodeString::fromUTF8(text);
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; }))
        dropAccents(characters);
    std::string name;
    bool gap = false;
    for (int32_t i = 0; i < characters.length(); i = characters.moveIndex32(i, 1)) {
        const UChar32 character = characters.char32At(i);
        const bool kept = character == '_' || (U_GET_GC_MASK(character) &
                                               (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) != 0;
        if (kept && gap && character != '_' && !name.empty() && !name.ends_with('_'))
            name += '_';
        if (kept)
            icu::UnicodeString(character < 0x80 ? u_tolower(character) : character)
                .toUTF8String(name);
        gap = !kept;
    }
    return name;
}

std::string columnNameFrom(std::string_view heading)
{
    const std::string name = identifierFrom(heading);
    return !name.empty() && name[0] >= '0' && name[0] <= '9' ? "c_" + name : name;
}

std::vector<std::string> madeUnique(std::vector<std::string> names)
{
    std::map<std::string, int> uses;
    for (const std::string& name : names)
        uses[name] = 0;
    for (std::string& name : names) {
        int& count = uses[name];
        if (++count == 1)
            continue;
        while (!uses.emplace(fmt::format("{}_{}", name, count), 1).second)
            ++count;
        name += fmt::format("_{}", count);
    }
    return names;
}

std::vector<std::string> columnNamesFrom(const std::vector<std::string>& headings)
{
    std::vector<std::string> names;
    names.reserve(headings.size());
    for (const std::string& heading : headings) {
        const std::string name = columnNameFrom(heading);
        names.push_back(name.empty() ? fmt::format("column_{}", names.size() + 1) : name);
    }
    return madeUnique(std::move(names));
}

} // namespace bucketscope::transfer
