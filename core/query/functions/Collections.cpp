#include "core/base/Columns.h"
#include "core/base/Text.h"
#include "core/query/functions/Definitions.h"
#include "core/query/functions/Lists.h"
#include "core/query/functions/Splitting.h"

#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>

#include <algorithm>

namespace bucketscope::functions {
namespace {

/// Every `step`th argument from `first`, with each row's values side by side.
Result<ArrayPtr> interleaved(const Rows& rows, const Type& type, size_t first, size_t step)
{
    if (rows.columns.empty())
        return arrow::MakeEmptyArray(type.toArrow());
    const size_t width = rows.columns.size() / step;
    if (!std::in_range<int32_t>(width * rows.count))
        return fail("An array or map cannot be made of {} values in each row", width);
    std::vector<ArrayPtr> columns;
    std::vector<int32_t> order(width * rows.count);
    int64_t start = 0;
    for (size_t i = first; i < rows.columns.size(); i += step) {
        for (int64_t row = 0; row < rows.count; ++row)
            order[row * width + columns.size()] = static_cast<int32_t>(start + rows.index(i, row));
        start += columns.emplace_back(rows.columns[i])->length();
    }
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr all, arrow::Concatenate(columns));
    return takeItems(all, std::move(order));
}

/// array() and map(), whose arguments take turns in giving the type's children.
Binder constructing(TypeKind kind)
{
    return [kind](Call& call) -> Result<ExpressionPtr> {
        const size_t step = kind == TypeKind::Map ? 2 : 1;
        if (call.size() % step != 0)
            return call.refuse("pairs of a key and a value");
        Type type{kind};
        for (size_t part = 0; part < step; ++part) {
            ARROW_ASSIGN_OR_RAISE(const Type common, call.unify(part, step));
            type.children.push_back(common.is(TypeKind::Void) ? stringType : common);
            for (size_t i = part; i < call.size(); i += step)
                ARROW_RETURN_NOT_OK(call.convert(i, type.children[part]));
        }
        if (kind == TypeKind::Map && type.children[0].isNested())
            return call.refuse("keys of a primitive type");
        return call.finish(
            type, [=](const Datums& values, const CallContext& context) -> Result<Datum> {
                ARROW_ASSIGN_OR_RAISE(const Rows rows,
                                      Rows::of(values, context.rows, Rows::Nulls::Visit));
                std::vector<ArrayPtr> parts(step);
                for (size_t part = 0; part < step; ++part) {
                    ARROW_ASSIGN_OR_RAISE(parts[part],
                                          interleaved(rows, type.children[part], part, step));
                }
                const Datum width(static_cast<int32_t>(values.size() / step));
                ARROW_ASSIGN_OR_RAISE(const Datum lengths, toArray(width, context.rows));
                return kind == TypeKind::Map ? assembleMaps(type, lengths, parts[0], parts[1])
                                             : assembleLists(type, lengths, parts);
            });
    };
}

Result<ExpressionPtr> bindStruct(Call& call)
{
    const size_t step = call.name == "named_struct" ? 2 : 1;
    if (call.size() % step != 0)
        return call.refuse("pairs of a name and a value");
    Type type{TypeKind::Struct};
    for (size_t i = 0; i < call.size(); i += step) {
        ARROW_ASSIGN_OR_RAISE(const std::string name, step == 1
                                                          ? fmt::format("col{}", i + 1)
                                                          : call.constantText(i, "field name"));
        type.fieldNames.push_back(lowerCase(name));
        type.children.push_back(call.type(i + step - 1));
    }
    return call.finish(
        type, [=](const Datums& values, const CallContext& context) -> Result<Datum> {
            std::vector<ArrayPtr> fields;
            for (size_t i = step - 1; i < values.size(); i += step) {
                ARROW_ASSIGN_OR_RAISE(fields.emplace_back(), toArray(values[i], context.rows));
            }
            return arrow::StructArray(type.toArrow(), context.rows, fields).data();
        });
}

/// Where each row's second argument is among the items, or keys, of its first.
Result<Datum> findItems(const Rows& rows)
{
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr items, bytesFor(itemsOf(*rows.columns[0])));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr sought, bytesFor(rows.columns[1]));
    return mapRows(rows, arrow::int32(), [&](int64_t row) -> std::optional<int32_t> {
        const Text wanted = Reader<Text>(*sought->data())[row];
        const auto [begin, end] = rows.reader<Items>(0)[row];
        for (int32_t item = begin; item < end; ++item) {
            if (items->IsValid(item) && Reader<Text>(*items->data())[item] == wanted)
                return item;
        }
        return std::nullopt;
    });
}

/// Gives the items, or keys, of the first argument and the second argument one type.
Status prepareSearch(Call& call)
{
    Type searched = call.type(0);
    ARROW_ASSIGN_OR_RAISE(searched.children[0], comparisonType(searched.children[0], call.type(1)));
    ARROW_RETURN_NOT_OK(call.convert(0, searched));
    return call.convert(1, searched.children[0]);
}

Result<Datum> lookUp(const Datums& values, const CallContext& context)
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(values, context.rows));
    const bool isMap = values[0].type()->id() == arrow::Type::MAP;
    const auto place = [](Items items, int64_t index) {
        return index >= 0 && index < items.end - items.begin
                   ? std::optional(items.begin + static_cast<int32_t>(index))
                   : std::nullopt;
    };
    ARROW_ASSIGN_OR_RAISE(const Datum places,
                          isMap ? findItems(rows)
                                : mapValues({rows.columns[0], values[1]}, context.rows, place));
    return callArrow("take", {itemsOf(*rows.columns[0], 1), places});
}

Result<ExpressionPtr> bindIndex(Call& call)
{
    if (call.type(0).is(TypeKind::Map))
        ARROW_RETURN_NOT_OK(prepareSearch(call));
    else if (call.type(0).is(TypeKind::Array))
        ARROW_RETURN_NOT_OK(call.convert(1, bigintType));
    else
        return call.refuse("an array and an index, or a map and a key");
    return call.finish(call.type(0).children.back(), lookUp);
}

Result<ExpressionPtr> bindContains(Call& call)
{
    if (!call.type(0).is(TypeKind::Array))
        return call.refuse("an array and a value");
    ARROW_RETURN_NOT_OK(prepareSearch(call));
    return call.finish(booleanType,
                       [](const Datums& values, const CallContext& context) -> Result<Datum> {
                           ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(values, context.rows));
                           ARROW_ASSIGN_OR_RAISE(const Datum places, findItems(rows));
                           return callArrow("is_valid", {places});
                       });
}

Result<ExpressionPtr> bindSize(Call& call)
{
    if (call.type(0).is(TypeKind::Void))
        ARROW_RETURN_NOT_OK(call.convert(0, Type::array(intType)));
    if (!call.type(0).is(TypeKind::Array) && !call.type(0).is(TypeKind::Map))
        return call.refuse("an array or a map");
    return call.finish(
        intType, [](const Datums& values, const CallContext& context) -> Result<Datum> {
            const auto size = [](Items items) { return items.end - items.begin; };
            ARROW_ASSIGN_OR_RAISE(const Datum sizes, mapValues(values, context.rows, size));
            return callArrow("coalesce", {sizes, Datum(-1)});
        });
}

/// A kernel of one argument, which it needs as an array.
Kernel onArray(std::function<Result<Datum>(const ArrayPtr&)> function)
{
    return [function = std::move(function)](const Datums& values,
                                            const CallContext& context) -> Result<Datum> {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr array, toArray(values[0], context.rows));
        return function(array);
    };
}

Binder mapPart(int part)
{
    return [part](Call& call) -> Result<ExpressionPtr> {
        if (!call.type(0).is(TypeKind::Map))
            return call.refuse("a map");
        return call.finish(Type::array(call.type(0).children[part]),
                           onArray([part](const ArrayPtr& maps) {
                               return withItems(*maps, itemsOf(*maps, part));
                           }));
    };
}

Result<Datum> sortItems(const ArrayPtr& lists)
{
    const ArrayPtr items = itemsOf(*lists);
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr bytes, bytesFor(items));
    const auto keyOf = [&](int32_t item) {
        return bytes->IsValid(item) ? std::optional(Reader<Text>(*bytes->data())[item])
                                    : std::nullopt;
    };
    std::vector<int32_t> order = rowNumbers(items->length());
    for (int64_t row = 0; row < lists->length(); ++row) {
        const auto [begin, end] = Reader<Items>(*lists->data())[row];
        std::ranges::sort(order.begin() + begin, order.begin() + end, {}, keyOf);
    }
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr sorted, takeItems(items, std::move(order)));
    return withItems(*lists, sorted);
}

Result<ExpressionPtr> bindSort(Call& call)
{
    if (!call.type(0).is(TypeKind::Array))
        return call.refuse("an array");
    return call.finish(call.type(0), onArray(sortItems));
}

} // namespace

Definitions collections()
{
    return {
        {"[]", "a, b", "An array's item, from 0, or a map's value; NULL if there is none.",
         bindIndex, "a[b]"},
        {"array", "[value, ...]", "An array of the values.", constructing(TypeKind::Array)},
        {"map", "[key, value, ...]", "A map of the keys and values.", constructing(TypeKind::Map)},
        {"struct", "value, ...", "A struct with the fields col1, col2 and so on.", bindStruct},
        {"named_struct", "name, value, ...", "A struct with the named fields.", bindStruct},
        {"size", "collection", "How many items an array or map has; -1 for NULL.", bindSize},
        {"array_contains", "array, value", "Whether the array holds the value.", bindContains},
        {"map_keys", "map", "The keys, as an array.", mapPart(0)},
        {"map_values", "map", "The values, as an array.", mapPart(1)},
        {"sort_array", "array", "The items in ascending order.", bindSort},
        {"split", "text, regex", "The parts between the matches, as an array.", bindSplit},
        {"str_to_map", "text[, entry_regex[, key_regex]]",
         "A map from text such as a:1,b:2, or with other separators.", bindTextToMap},
    };
}

} // namespace bucketscope::functions
