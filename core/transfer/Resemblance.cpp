#include "core/transfer/Resemblance.h"

#include "core/base/Text.h"
#include "core/sql/Keywords.h"
#include "core/transfer/CsvSplitter.h"
#include "core/transfer/Moment.h"
#include "core/transfer/Numeral.h"

#include <algorithm>

namespace bucketscope::transfer {
namespace {

bool resemblesDate(std::string_view text)
{
    constexpr size_t isoLength = 10; // What follows may be a zone, or too fine a fraction.
    return readMoment(text, DateOrder::DayFirst) || readMoment(text, DateOrder::MonthFirst) ||
           (text.size() > isoLength && text[4] == '-' &&
            readMoment(text.substr(0, isoLength), DateOrder::DayFirst));
}

bool resemblesNumber(std::string_view text)
{
    constexpr std::string_view ornaments = "$€£¥%()- ";
    constexpr size_t longestUnit = 3;
    const size_t space = text.rfind(' ');
    if (space != std::string_view::npos && text.size() - space - 1 <= longestUnit)
        text = text.substr(0, space);
    if (!text.starts_with("−"))
        text.remove_prefix(std::min(text.find_first_not_of(ornaments), text.size()));
    text = text.substr(0, text.find_last_not_of(ornaments) + 1);
    return std::ranges::any_of(std::string_view(".,"), [text](char mark) {
        Numeral numeral;
        return readNumeral(text, mark, numeral);
    });
}

} // namespace

Resemblance resemblanceOf(Field field)
{
    const std::string_view text = unpadded(field);
    if (parse::boolean(text))
        return Resemblance::Boolean;
    if (resemblesDate(text))
        return Resemblance::Date;
    return resemblesNumber(text) ? Resemblance::Number : Resemblance::Text;
}

Resemblance resemblanceOf(std::span<const Field> fields)
{
    std::array<size_t, 4> counts{};
    size_t telling = 0;
    for (const Field field : fields) {
        if (!isBlank(field) && !isMissingWord(field)) {
            ++counts[static_cast<size_t>(resemblanceOf(field))];
            ++telling;
        }
    }
    const auto* most = std::max_element(counts.begin() + 1, counts.end());
    return *most > 0 && 2 * *most >= telling ? static_cast<Resemblance>(most - counts.data())
                                             : Resemblance::Text;
}

bool isYear(Field field)
{
    const auto year = toNumber<int>(unpadded(field));
    return year && *year >= 1900 && *year <= 2100;
}

bool isMissingWord(Field field)
{
    constexpr size_t longest = 4;
    const std::string_view text = unpadded(field);
    return text.size() <= longest && sql::isAmong(upperCase(text), "NA N/A #N/A NULL \\N NONE - ?");
}

} // namespace bucketscope::transfer
