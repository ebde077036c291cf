#include "core/base/Text.h"
#include "core/query/functions/Characters.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/FunctionTable.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <numeric>

namespace bucketscope::functions {
namespace {

int32_t locate(Text part, Text text, int64_t start)
{
    if (start < 1 || start > std::ssize(text) + 1)
        return 0;
    const size_t at = text.find(part, skipCharacters(text, start - 1));
    return at == Text::npos ? 0 : countCharacters(text.substr(0, at)) + 1;
}

Result<ExpressionPtr> bindLocate(Call& call)
{
    if (call.size() == 3) {
        // Hive finds nothing from a start of NULL.
        ARROW_RETURN_NOT_OK(call.convert(2, bigintType));
        const ExpressionPtr nowhere = makeConstant(arrow::MakeScalar(0), intType);
        ARROW_ASSIGN_OR_RAISE(call.arguments[2], makeCall("nvl", {call.arguments[2], nowhere}));
    }
    return byRow(locate, {"1"})(call);
}

int32_t findInSet(Text item, Text list)
{
    for (int32_t place = 1;; ++place) {
        const size_t comma = list.find(',');
        if (list.substr(0, comma) == item)
            return place;
        if (comma == Text::npos)
            return 0;
        list.remove_prefix(comma + 1);
    }
}

/// field() and elt() are each a CASE on their first argument.
Binder byPlace(bool givesPlace)
{
    return [givesPlace](Call& call) -> Result<ExpressionPtr> {
        if (!givesPlace)
            ARROW_RETURN_NOT_OK(call.convert(0, bigintType));
        Expressions branches = {call.arguments[0]};
        for (int32_t i = 1; i < std::ssize(call.arguments); ++i) {
            const ExpressionPtr place = makeConstant(arrow::MakeScalar(i), intType);
            if (!givesPlace)
                ARROW_RETURN_NOT_OK(call.convert(i, stringType));
            branches.push_back(givesPlace ? call.arguments[i] : place);
            branches.push_back(givesPlace ? place : call.arguments[i]);
        }
        if (givesPlace)
            branches.push_back(makeConstant(arrow::MakeScalar(0), intType));
        return makeCall("case", std::move(branches));
    };
}

Result<int32_t> editDistance(Text a, Text b)
{
    constexpr size_t mostSteps = 100'000'000;
    if (a.size() * b.size() > mostSteps)
        return fail(
            "levenshtein takes texts of up to about 10,000 characters. Cut them with substr");
    const std::vector<Text> letters = characters(b);
    std::vector<int32_t> costs(letters.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const Text letter : characters(a)) {
        int32_t diagonal = costs[0]++;
        for (size_t i = 0; i < letters.size(); ++i) {
            const int32_t changed = diagonal + (letter == letters[i] ? 0 : 1);
            diagonal = costs[i + 1];
            costs[i + 1] = std::min({changed, diagonal + 1, costs[i] + 1});
        }
    }
    return costs.back();
}

std::optional<std::string> soundex(Text text)
{
    // By letter. A vowel, 0, parts equal codes; H and W do not.
    constexpr Text codes = "0123012-02245501262301-202";
    std::string code;
    char previous = 0;
    for (const char letter : upperCase(text)) {
        if ((letter & 0x80) != 0)
            return std::nullopt;
        if (letter < 'A' || letter > 'Z')
            continue;
        const char digit = codes[letter - 'A'];
        if (code.empty())
            code += letter;
        else if (digit > '0' && digit != previous)
            code += digit;
        if (digit != '-')
            previous = digit;
    }
    code.resize(code.empty() ? 0 : 4, '0');
    return code;
}

std::string latinCharacter(int64_t code)
{
    std::string text;
    return code < 0 ? text
                    : icu::UnicodeString(static_cast<UChar32>(code % 256)).toUTF8String(text);
}

} // namespace

Definitions searches()
{
    return {
        {"instr", "text, part", "Where the part first occurs, from 1; 0 if it does not.",
         byRow([](Text text, Text part) { return locate(part, text, 1); })},
        {"locate", "part, text[, start]",
         "Where the part first occurs from start; 0 if it does not.", bindLocate},
        {"find_in_set", "text, list", "The text's place in a list such as a,b,c, from 1; or 0.",
         byRow(findInSet)},
        {"field", "value, a, ...", "The value's place among the others, from 1; or 0.",
         byPlace(true)},
        {"elt", "n, text, ...", "The nth text.", byPlace(false)},
        {"levenshtein", "a, b", "How many edits of one character turn a into b.",
         byRow(editDistance)},
        {"soundex", "text", "A code that is the same for English names that sound alike.",
         byRow(soundex)},
        {"ascii", "text", "The first byte, as a signed number; 0 for empty text.",
         byRow([](Text text) { return text.empty() ? 0 : int32_t{static_cast<int8_t>(text[0])}; })},
        {"chr", "n", "The character whose code is n % 256.", byRow(latinCharacter)},
    };
}

} // namespace bucketscope::functions
