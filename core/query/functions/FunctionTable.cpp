#include "core/query/functions/FunctionTable.h"

#include "core/base/Text.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Distinct.h"
#include "core/sql/Keywords.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace bucketscope {
namespace {

using namespace functions;

struct Function {
    FunctionInfo info;
    Text parameters;
    Binder bind;
    std::function<Result<AggregateCall>(Call&)> bindAggregate;
};

using Functions = std::map<std::string, Function, std::less<>>;

const Definitions windowFunctions = {
    {"row_number", "", "The row's number in its window, from 1."},
    {"rank", "", "The row's rank in its window, with gaps after ties."},
    {"dense_rank", "", "The row's rank in its window, with no gaps."},
    {"ntile", "n", "Which of n equal parts of its window the row is in, from 1."},
    {"percent_rank", "", "The row's rank, scaled to lie from 0 to 1."},
    {"cume_dist", "", "The share of the window's rows that sort no later than this one."},
    {"lag", "value[, offset[, default]]", "The value in an earlier row of the window."},
    {"lead", "value[, offset[, default]]", "The value in a later row of the window."},
};

const Definitions tableFunctions = {
    {"explode", "collection", "A row for each item of an array, or each entry of a map."},
    {"posexplode", "array", "A row for each item of an array, with its position from 0."},
};

constexpr std::string_view onlyInHive =
    "aes_decrypt aes_encrypt context_ngrams current_user first_value grouping histogram_numeric "
    "in_file inline java_method json_tuple last_value logged_in_user mask mask_first_n mask_hash "
    "mask_last_n mask_show_first_n mask_show_last_n ngrams parse_url_tuple reflect sentences stack "
    "version xpath xpath_int xpath_string";

const Definitions sessionFunctions = {
    {"current_database", "", "The name of the database in use."},
};

template <typename Bind>
void add(Functions& table, const char* group, FunctionKind kind,
         const std::vector<Entry<Bind>>& entries)
{
    for (const Entry<Bind>& entry : entries) {
        for (const auto word : std::views::split(entry.names, ' ')) {
            const std::string name(word.begin(), word.end());
            Function& function = table[name];
            function.info = {name, kind, group, fmt::format("{}({})", name, entry.parameters),
                             std::string(entry.summary)};
            if (!entry.syntax.empty()) {
                function.info.kind = FunctionKind::Operator;
                function.info.group = "Operators";
                function.info.signature = entry.syntax;
            }
            function.parameters = entry.parameters;
            if constexpr (std::is_same_v<Bind, Binder>)
                function.bind = entry.bind;
            else
                function.bindAggregate = entry.bind;
        }
    }
}

Functions makeTable()
{
    using enum FunctionKind;
    Functions all;
    add(all, "Numbers", Scalar, arithmetic());
    add(all, "Conditions", Scalar, comparisons());
    add(all, "Conditions", Scalar, conditionals());
    add(all, "Text", Scalar, strings());
    add(all, "Text", Scalar, patterns());
    add(all, "Numbers", Scalar, roundings());
    add(all, "Numbers", Scalar, mathematics());
    add(all, "Text", Scalar, searches());
    add(all, "Text", Scalar, formatting());
    add(all, "Text", Scalar, documents());
    add(all, "Encodings and digests", Scalar, encodings());
    add(all, "Dates", Scalar, dates());
    add(all, "Dates", Scalar, timeFormats());
    add(all, "Dates", Scalar, intervals());
    add(all, "Arrays, maps and structs", Scalar, collections());
    add(all, "Buckets and samples", Scalar, sampling());
    add(all, "Aggregates", Aggregate, totals());
    add(all, "Aggregates", Aggregate, statistics());
    add(all, "Windows", Window, windowFunctions);
    add(all, "Rows from collections", Table, tableFunctions);
    add(all, "Session", Scalar, sessionFunctions);
    return all;
}

const Functions& table()
{
    static const Functions all = makeTable();
    return all;
}

bool takes(Text parameters, size_t count)
{
    const auto countNames = [](Text list) {
        return list.empty() ? 0 : static_cast<size_t>(std::ranges::count(list, ',')) + 1;
    };
    const Text required =
        parameters.substr(0, std::min(parameters.find('['), parameters.find(", ...")));
    return count >= countNames(required) &&
           (parameters.find("...") != Text::npos || count <= countNames(parameters));
}

/// The function that is to take these arguments.
Result<const Function*> lookUp(const Call& call)
{
    const auto found = table().find(call.name);
    if (found == table().end()) {
        std::vector<std::string> names;
        for (const auto& [name, function] : table()) {
            if (function.info.kind != FunctionKind::Operator)
                names.push_back(name);
        }
        if (sql::isAmong(call.name, onlyInHive))
            return fail("Hive's function {} is not supported", call.name);
        return fail("There is no function {}.{}", call.name, didYouMean(call.name, names));
    }
    const Function& function = found->second;
    if (!takes(function.parameters, call.size()))
        return fail("{} cannot take {}. Write {}", call.name,
                    counted(std::ssize(call.arguments), "argument"), function.info.signature);
    return &function;
}

} // namespace

const std::vector<FunctionInfo>& allFunctions()
{
    static const std::vector<FunctionInfo> all = [] {
        const auto infos = table() | std::views::values | std::views::transform(&Function::info);
        return std::vector(infos.begin(), infos.end());
    }();
    return all;
}

const FunctionInfo* findFunction(std::string_view name)
{
    const auto found = table().find(lowerCase(name));
    return found == table().end() ? nullptr : &found->second.info;
}

Result<ExpressionPtr> makeCall(std::string_view name, std::vector<ExpressionPtr> arguments)
{
    Call call{lowerCase(name), std::move(arguments)};
    ARROW_ASSIGN_OR_RAISE(const Function* function, lookUp(call));
    if (!function->bind)
        return fail("{} cannot be used here: it does not work on one row at a time", call.name);
    if (std::ranges::any_of(call.arguments, [](const auto& part) { return isInterval(*part); }))
        return bindShiftedMoment(call);
    return function->bind(call);
}

Result<AggregateCall> makeAggregate(std::string_view name, std::vector<ExpressionPtr> arguments,
                                    bool distinct)
{
    Call call{lowerCase(name), std::move(arguments)};
    ARROW_ASSIGN_OR_RAISE(const Function* function, lookUp(call));
    if (!function->bindAggregate)
        return fail("{} is not an aggregate function", call.name);
    if (call.name == "count" && (distinct ? call.size() == 0 : call.size() > 1))
        return fail("Write count(*), count(value) or count(DISTINCT value, ...)");
    initializeArrow();
    ARROW_ASSIGN_OR_RAISE(AggregateCall aggregate, function->bindAggregate(call));
    aggregate.distinct = distinct;
    if (distinct)
        aggregate.makeAccumulator = overDistinctRows(std::move(aggregate.makeAccumulator));
    return aggregate;
}

} // namespace bucketscope
