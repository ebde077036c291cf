#pragma once

#include "core/query/expression/Rows.h"

/// Taking arrays and maps apart, and putting them together.
namespace bucketscope::functions {

/// The items of all rows: an array's elements, or a map's keys (part 0) or values (part 1).
/// Reader<Items> says which belong to a row.
ArrayPtr itemsOf(const arrow::Array& lists, int part = 0);

/// Bytes that compare as the values do.
Result<ArrayPtr> bytesFor(const ArrayPtr& values);

/// The items at `indices`, where -1 gives NULL.
Result<ArrayPtr> takeItems(const ArrayPtr& items, std::vector<int32_t> indices);

/// Arrays or maps, from each row's number of items, or NULL, and from the parts of those items.
Result<Datum> assembleLists(const Type& type, const Datum& lengths,
                            const std::vector<ArrayPtr>& parts);

/// Maps from entries that may repeat a key, which keeps its first place and its last value. An
/// entry whose key is NULL is dropped.
Result<Datum> assembleMaps(const Type& type, const Datum& lengths, const ArrayPtr& keys,
                           const ArrayPtr& values);

/// Arrays of the same lengths as `lists`, with other items.
Datum withItems(const arrow::Array& lists, const ArrayPtr& items);

/// An array of the values, each of which may be optional.
template <typename T>
Result<ArrayPtr> arrayOf(const std::vector<T>& values)
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of({}, std::ssize(values)));
    const Type type{kindOf<typename Unwrapped<T>::type>};
    ARROW_ASSIGN_OR_RAISE(const Datum all,
                          mapRows(rows, type.toArrow(), [&](int64_t i) { return values[i]; }));
    return all.make_array();
}

} // namespace bucketscope::functions
