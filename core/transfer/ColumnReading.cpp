#include "core/transfer/ColumnReading.h"

#include <set>

namespace bucketscope::transfer {
namespace {

/// Numbers with more places than this come from programs that print doubles.
constexpr int mostDecimalPlaces = 12;
/// The widest decimal that Parquet and Spark hold in 64 bits.
constexpr int shortPrecision = 18;

/// The mark that a column's own values call for: the one that reads further.
std::optional<char> ownMark(const ColumnProfile& column)
{
    if (column.withPoint.misfit.offset == column.withComma.misfit.offset)
        return std::nullopt;
    return column.withPoint.misfit.offset > column.withComma.misfit.offset ? '.' : ',';
}

std::optional<DateOrder> ownOrder(const ColumnProfile& column)
{
    const int64_t dayFirst = column.dayFirst.misfit.offset;
    const int64_t monthFirst = column.monthFirst.misfit.offset;
    if (dayFirst != monthFirst)
        return dayFirst > monthFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
    if (column.dayFirst.ordered && !column.dayFirst.undotted)
        return DateOrder::DayFirst;
    return std::nullopt;
}

/// The spellings that the file's unambiguous columns use.
struct Customs {
    std::set<char> marks;
    std::set<DateOrder> orders;

    explicit Customs(const FileProfile& profile)
    {
        for (const ColumnProfile& column : profile.columns) {
            if (const auto mark = ownMark(column);
                mark && !(column.withPoint.misfit && column.withComma.misfit))
                marks.insert(*mark);
            if (const auto order = ownOrder(column);
                order && !(column.dayFirst.misfit && column.monthFirst.misfit))
                orders.insert(*order);
        }
    }
};

/// Settles `1,234` and `1.234`, which fit either mark, if anything does.
std::optional<char> markOf(const ColumnProfile& column, const Customs& customs, char separator)
{
    if (const auto mark = ownMark(column); mark || !column.withPoint.marked)
        return mark;
    if (customs.marks == std::set{'.'})
        return '.';
    // Where commas part the fields, a stray `1,2` may be a list, and proves nothing.
    if (customs.marks == std::set{','} && separator != ',')
        return ',';
    const bool hasComma = column.withPoint.marked.text.find(',') != std::string::npos;
    const bool pointIsUsual = separator != ';' && customs.marks.empty();
    return !hasComma && pointIsUsual ? std::optional('.') : std::nullopt;
}

std::optional<DateOrder> orderOf(const ColumnProfile& column, const Customs& customs)
{
    if (const auto order = ownOrder(column); order || !column.dayFirst.ordered)
        return order;
    return customs.orders.size() == 1 ? std::optional(*customs.orders.begin()) : std::nullopt;
}

void keepAsText(ColumnReading& reading, const Witness& cause, std::string_view trouble,
                ImportChoice doubt = ImportChoice::None)
{
    reading.type = {TypeKind::String};
    reading.cause = cause;
    reading.trouble = trouble;
    reading.doubt = doubt;
    reading.provisional = doubt != ImportChoice::None;
}

void findNumberType(const NumberProfile& numbers, ColumnReading& reading)
{
    const int digits = numbers.wholeDigits + numbers.scale;
    const bool fitsDecimal = !numbers.floating && digits <= Type::maxPrecision;
    const bool isInteger = !numbers.floating && numbers.scale == 0;
    reading.takesPlus = numbers.negative || !isInteger;
    if (numbers.code.text.ends_with(')') || numbers.code.text.ends_with('-'))
        keepAsText(reading, numbers.code,
                   "is read as a negative number only if you choose the column's type");
    else if (numbers.code)
        keepAsText(reading, numbers.code, "would change as a number");
    else if (numbers.plus && !reading.takesPlus)
        keepAsText(reading, numbers.plus, "would lose its + as a number");
    else if (numbers.marked && !reading.decimalMark)
        keepAsText(reading, numbers.marked, "may have a fraction or thousands",
                   ImportChoice::DecimalMark);
    else if (isInteger && numbers.pastLong)
        keepAsText(reading, numbers.pastLong, "is too long for a BIGINT");
    else if (isInteger)
        reading.type = {numbers.pastInt ? TypeKind::BigInt : TypeKind::Int};
    else if (fitsDecimal && (numbers.scale <= mostDecimalPlaces || numbers.pastDouble))
        reading.type = Type::decimal(digits <= shortPrecision ? shortPrecision : Type::maxPrecision,
                                     numbers.scale);
    else if (numbers.pastDouble)
        keepAsText(reading, numbers.pastDouble, "has more digits than a DOUBLE holds");
    else
        reading.type = {TypeKind::Double};
    // A later fraction or minus would show that these are amounts, and not ids or phone numbers.
    if (isInteger && reading.type.isText() && !numbers.code)
        reading.provisional = true;
}

void findDateType(const DateProfile& dates, ColumnReading& reading)
{
    if (dates.shortYear && !reading.takesShortYears)
        keepAsText(reading, dates.shortYear, "has a year of two digits", ImportChoice::DateOrder);
    else if (dates.ordered && !reading.dateOrder)
        keepAsText(reading, dates.ordered, "may have the day or the month first",
                   ImportChoice::DateOrder);
    else
        reading.type = {dates.hasTime ? TypeKind::Timestamp : TypeKind::Date};
}

void findType(const ColumnProfile& column, ColumnReading& reading)
{
    const NumberProfile& numbers = reading.decimalMark == ',' ? column.withComma : column.withPoint;
    const DateProfile& dates =
        reading.dateOrder == DateOrder::MonthFirst ? column.monthFirst : column.dayFirst;
    if (!column.hasValues)
        return;
    if (!column.notBoolean)
        reading.type = {TypeKind::Boolean};
    else if (!numbers.misfit)
        findNumberType(numbers, reading);
    else if (!dates.misfit)
        findDateType(dates, reading);
    else if (column.resemblance == Resemblance::Number)
        keepAsText(reading, numbers.misfit, "is not a plain number");
    else if (column.resemblance == Resemblance::Date)
        keepAsText(reading, dates.misfit, "no DATE or TIMESTAMP holds exactly");
    else if (column.resemblance == Resemblance::Boolean)
        keepAsText(reading, column.notBoolean, "is neither true nor false");
    else
        reading.type = {TypeKind::String};
    if (!reading.type.isText() && column.emptyText && !reading.takesEmptyText)
        keepAsText(reading, column.emptyText, "is empty text and not NULL");
}

} // namespace

std::vector<ColumnReading> chooseReadings(const CsvFile& file, const FileProfile& profile,
                                          const std::map<size_t, Type>& chosen)
{
    const Customs customs(profile);
    const CsvOptions& options = file.options();
    const CsvLayout& layout = file.layout();
    std::vector<ColumnReading> readings;
    for (const ColumnProfile& column : profile.columns) {
        const auto choice = chosen.find(readings.size());
        ColumnReading& reading = readings.emplace_back();
        reading.chosen = reading.rounds = reading.takesPlus = choice != chosen.end();
        reading.decimalMark = options.decimalMark ? options.decimalMark
                              : layout.isExactExport
                                  ? '.'
                                  : markOf(column, customs, layout.dialect.separator);
        reading.dateOrder = options.dateOrder ? options.dateOrder : orderOf(column, customs);
        reading.takesShortYears = options.dateOrder.has_value();
        reading.takesEmptyText = reading.chosen || !layout.quotesSparingly;
        if (reading.chosen)
            reading.type = choice->second;
        else if (layout.isExactExport && column.hasQuotes)
            reading.type = {TypeKind::String};
        else
            findType(column, reading);
    }
    return readings;
}

ImportNote explainText(const CsvFile& file, const std::string& name, const ColumnReading& reading)
{
    const Witness& cause = reading.cause;
    if (!cause)
        return {};
    const std::string why =
        fmt::format("Column {} is text because line {} holds {}, which {}.", name,
                    file.text().lineAt(cause.offset), excerpt(cause.text), reading.trouble);
    if (reading.doubt == ImportChoice::DateOrder)
        return {why + " To get dates, choose the order.", reading.doubt};
    if (reading.doubt == ImportChoice::DecimalMark)
        return {why + " To get numbers, choose the decimal mark.", reading.doubt};
    if (isMissingWord(cause.text))
        return {why + " If that means NULL, say so.", ImportChoice::NullText};
    return {why};
}

} // namespace bucketscope::transfer
