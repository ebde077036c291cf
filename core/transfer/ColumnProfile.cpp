#include "core/transfer/ColumnProfile.h"

#include "core/base/Parallel.h"
#include "core/transfer/Moment.h"
#include "core/transfer/Numeral.h"

#include <algorithm>

namespace bucketscope::transfer {
namespace {

/// Calls `fits` with each value that is not blank, up to the first that does not fit.
template <typename Fits>
void untilMisfit(const FieldColumn& column, Witness& misfit, Fits fits)
{
    if (misfit.offset < column.textOffset)
        return;
    for (const Field field : column.fields) {
        const std::string_view text = unpadded(field);
        if (!text.empty() && !fits(text, column.offsetOf(text))) {
            misfit.note(column.offsetOf(text), text);
            return;
        }
    }
}

template <typename T>
bool isInRange(digits::Int128 value)
{
    return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max();
}

/// Adds to both profiles. The second reading is spared where the first shows that the two agree.
template <typename Profile, typename Choice>
void addBoth(const FieldColumn& column, Profile& first, Choice firstChoice, Profile& second,
             Choice secondChoice, Witness Profile::* disagreement)
{
    first.add(column, firstChoice);
    if (first.misfit || first.*disagreement)
        second.add(column, secondChoice);
    else
        second.merge(first);
}

} // namespace

void Witness::note(int64_t at, std::string_view value)
{
    constexpr size_t longest = 400;
    if (at < offset) {
        offset = at;
        text = value.substr(0, longest);
    }
}

void NumberProfile::add(const FieldColumn& column, char mark)
{
    untilMisfit(column, misfit, [&](std::string_view text, int64_t offset) {
        constexpr int safeIntDigits = 9;
        Numeral numeral;
        if (!readNumeral(text, mark, numeral))
            return false;
        if (numeral.code)
            code.note(offset, text);
        if (numeral.plus)
            plus.note(offset, text);
        if (numeral.marked && offset < marked.offset)
            marked.note(offset, text);
        if (numeral.isPlainInteger() && numeral.wholeDigits > safeIntDigits) {
            pastInt = pastInt || !isInRange<int32_t>(numeral.value());
            if (!isInRange<int64_t>(numeral.value()))
                pastLong.note(offset, text);
        }
        if (offset < pastDouble.offset && !fitsDouble(text, mark, numeral))
            pastDouble.note(offset, text);
        wholeDigits = std::max(wholeDigits, numeral.wholeDigits);
        scale = std::max(scale, numeral.scale);
        negative = negative || numeral.negative;
        floating = floating || numeral.floating;
        return true;
    });
}

void NumberProfile::merge(const NumberProfile& other)
{
    for (const auto witness :
         {&NumberProfile::misfit, &NumberProfile::code, &NumberProfile::plus,
          &NumberProfile::marked, &NumberProfile::pastLong, &NumberProfile::pastDouble})
        (this->*witness).merge(other.*witness);
    wholeDigits = std::max(wholeDigits, other.wholeDigits);
    scale = std::max(scale, other.scale);
    pastInt = pastInt || other.pastInt;
    negative = negative || other.negative;
    floating = floating || other.floating;
}

void DateProfile::add(const FieldColumn& column, DateOrder order)
{
    untilMisfit(column, misfit, [&](std::string_view text, int64_t offset) {
        const auto moment = readMoment(text, order);
        if (!moment)
            return false;
        if (moment->ordered)
            ordered.note(offset, text);
        if (moment->shortYear)
            shortYear.note(offset, text);
        hasTime = hasTime || moment->hasTime;
        undotted = undotted || (moment->ordered && !moment->dotted);
        return true;
    });
}

void DateProfile::merge(const DateProfile& other)
{
    misfit.merge(other.misfit);
    ordered.merge(other.ordered);
    shortYear.merge(other.shortYear);
    hasTime = hasTime || other.hasTime;
    undotted = undotted || other.undotted;
}

void ColumnProfile::add(const FieldColumn& column)
{
    hasValues = hasValues || !std::ranges::all_of(column.fields, isBlank);
    const auto first = std::ranges::find_if_not(column.fields, [](Field it) { return isNull(it); });
    hasQuotes = hasQuotes || (first != column.fields.end() && wasQuoted(*first, column.text));
    if (!emptyText) {
        const auto found = std::ranges::find_if(
            column.fields, [](Field field) { return field.empty() && !isNull(field); });
        if (found != column.fields.end())
            emptyText.note(column.offsetOf(*found), "");
    }
    untilMisfit(column, notBoolean,
                [](std::string_view text, int64_t) { return parse::boolean(text).has_value(); });
    addBoth(column, withPoint, '.', withComma, ',', &NumberProfile::marked);
    addBoth(column, dayFirst, DateOrder::DayFirst, monthFirst, DateOrder::MonthFirst,
            &DateProfile::ordered);
}

void ColumnProfile::merge(const ColumnProfile& other)
{
    hasValues = hasValues || other.hasValues;
    hasQuotes = hasQuotes || other.hasQuotes;
    emptyText.merge(other.emptyText);
    notBoolean.merge(other.notBoolean);
    withPoint.merge(other.withPoint);
    withComma.merge(other.withComma);
    dayFirst.merge(other.dayFirst);
    monthFirst.merge(other.monthFirst);
}

Result<FileProfile> profileHead(const CsvFile& file)
{
    constexpr size_t glance = 100;
    FileProfile head{std::vector<ColumnProfile>(file.layout().headings.size()), file.headIsAll()};
    bool isFirstBatch = true;
    ARROW_RETURN_NOT_OK(file.head([&](std::span<const FieldColumn> columns) {
        for (size_t i = 0; i < columns.size(); ++i) {
            const auto fields = columns[i].fields;
            if (isFirstBatch)
                head.columns[i].resemblance =
                    resemblanceOf(fields.first(std::min(glance, fields.size())));
            head.columns[i].add(columns[i]);
        }
        isFirstBatch = false;
        return Batch();
    }));
    return head;
}

Result<FileProfile> profileAll(const CsvFile& file, const FileProfile& head, const Job& job)
{
    if (head.complete)
        return head;
    FileProfile all{head.columns, true};
    std::mutex mutex;
    const auto add = [&](std::span<const FieldColumn> columns) {
        std::vector<ColumnProfile> profiles = head.columns;
        for (size_t i = 0; i < columns.size(); ++i)
            profiles[i].add(columns[i]);
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < columns.size(); ++i)
            all.columns[i].merge(profiles[i]);
        return Batch();
    };
    job.progress->begin("Finding types that fit every row", file.text().size());
    PassReport unused;
    Pieces pieces = file.pieces(add, unused, job);
    ARROW_RETURN_NOT_OK(parallelFor(pieces.size(), job, [&pieces](size_t i) {
        return std::exchange(pieces[i], nullptr)().status();
    }));
    return all;
}

} // namespace bucketscope::transfer
