#pragma once

#include "core/hash/Digits.h"
#include "core/query/expression/Expression.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/datum.h>
#include <arrow/scalar.h>

#include <cstring>

/// The loop over rows, for what no Arrow kernel does as Hive does it.
namespace bucketscope {

using arrow::Datum;
using Datums = std::vector<Datum>;
using digits::Int128;
using ArrowType = std::shared_ptr<arrow::DataType>;

struct Date {
    int32_t days;
};
struct Timestamp {
    int64_t micros;
};
struct BinaryView : std::string_view {};
struct Binary : std::string {};

/// Where a list or a map lies among its array's items.
struct Items {
    int32_t begin;
    int32_t end;
};

/// The Hive type that a C++ type stands for. A decimal's Int128 has none, as it needs a scale.
template <typename T>
constexpr TypeKind kindOf =
    std::is_same_v<T, bool>                                      ? TypeKind::Boolean
    : std::is_same_v<T, int32_t>                                 ? TypeKind::Int
    : std::is_same_v<T, int64_t>                                 ? TypeKind::BigInt
    : std::is_same_v<T, float>                                   ? TypeKind::Float
    : std::is_same_v<T, double>                                  ? TypeKind::Double
    : std::is_same_v<T, Date>                                    ? TypeKind::Date
    : std::is_same_v<T, Timestamp>                               ? TypeKind::Timestamp
    : std::is_same_v<T, BinaryView> || std::is_same_v<T, Binary> ? TypeKind::Binary
    : std::is_convertible_v<T, std::string_view>                 ? TypeKind::String
                                                                 : TypeKind::Void;

/// A scalar is repeated.
Result<ArrayPtr> toArray(const Datum& values, int64_t rows);
/// One of Arrow's compute functions.
Result<Datum> callArrow(const std::string& function, const Datums& arguments);
/// Refuses more text than a batch should hold.
Status checkBatchText(int64_t bytes);

/// An array's values as T. An array of one value gives it for every row.
template <typename T>
class Reader {
public:
    explicit Reader(const arrow::ArrayData& data)
        : m_values(data.GetValues<char>(1, 0)),
          m_text(data.buffers.size() > 2 ? data.GetValues<char>(2, 0) : nullptr),
          m_offset(data.offset), m_rowMask(data.length == 1 ? 0 : -1)
    {
    }

    T operator[](int64_t row) const
    {
        const int64_t index = m_offset + (row & m_rowMask);
        if constexpr (std::is_same_v<T, bool>) {
            return (m_values[index >> 3] >> (index & 7) & 1) != 0;
        } else if constexpr (std::is_same_v<T, Items>) {
            return load<Items>(index * 4);
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            const auto [begin, end] = load<Items>(index * 4);
            return T{std::string_view(m_text + begin, m_text + end)};
        } else {
            return load<T>(index * int64_t{sizeof(T)});
        }
    }

private:
    template <typename Value>
    Value load(int64_t at) const
    {
        Value value;
        std::memcpy(&value, m_values + at, sizeof value);
        return value;
    }

    const char* m_values;
    const char* m_text;
    int64_t m_offset;
    int64_t m_rowMask;
};

/// The arguments of a call, and the rows to visit.
struct Rows {
    enum class Nulls { Skip, Visit };
    struct Run {
        int64_t begin;
        int64_t end;
    };

    static Result<Rows> of(const Datums& arguments, int64_t count, Nulls nulls = Nulls::Skip);

    template <typename T>
    Reader<T> reader(size_t argument) const
    {
        return Reader<T>(*columns[argument]->data());
    }
    /// Where the row is in its column, which holds a scalar only once.
    int64_t index(size_t argument, int64_t row) const
    {
        return columns[argument]->length() == 1 ? 0 : row;
    }
    bool isNull(size_t argument, int64_t row) const
    {
        return columns[argument]->IsNull(index(argument, row));
    }

    int64_t count = 0;
    std::vector<ArrayPtr> columns;
    std::vector<Run> runs;
};

/// The array that a loop fills, in row order. Rows that it does not visit are NULL.
class Output {
public:
    Status open(const Rows& rows, const ArrowType& type);
    Result<Datum> finish();

    /// Each returns false if the loop should stop, and finish() then says why.
    template <typename T>
    bool set(int64_t row, const T& value)
    {
        if constexpr (std::is_convertible_v<T, std::string_view>)
            return setText(row, value);
        else
            std::memcpy(m_at + row * int64_t{sizeof value}, &value, sizeof value);
        return true;
    }
    template <typename T>
    bool set(int64_t row, const std::optional<T>& value)
    {
        return value ? set(row, *value) : setNull(row);
    }
    template <typename T>
    bool set(int64_t row, const Result<T>& value)
    {
        if (value.ok())
            return set(row, value.ValueUnsafe());
        m_status = value.status();
        return false;
    }

private:
    bool setText(int64_t row, std::string_view text);
    bool setNull(int64_t row);

    ArrowType m_type;
    int64_t m_rows = 0;
    int64_t m_width = 0;
    std::shared_ptr<arrow::Buffer> m_validity;
    std::shared_ptr<arrow::Buffer> m_values; ///< A byte for a boolean, and an offset for a text.
    uint8_t* m_at = nullptr;
    std::string m_text;
    Status m_status;
};

/// `valueAt(row)` gives a value, an optional one, or a Result of either.
template <typename ValueAt>
Result<Datum> mapRows(const Rows& rows, const ArrowType& type, ValueAt valueAt)
{
    Output output;
    ARROW_RETURN_NOT_OK(output.open(rows, type));
    for (const auto [begin, end] : rows.runs) {
        for (int64_t row = begin; row < end; ++row) {
            if (!output.set(row, valueAt(row)))
                return output.finish();
        }
    }
    return output.finish();
}

template <typename T>
struct Unwrapped : std::type_identity<T> {};
template <typename T>
struct Unwrapped<std::optional<T>> : Unwrapped<T> {};
template <typename T>
struct Unwrapped<Result<T>> : Unwrapped<T> {};

template <typename Positions, typename... Values>
class RowReader;
template <size_t... I, typename... Values>
class RowReader<std::index_sequence<I...>, Values...> {
public:
    explicit RowReader([[maybe_unused]] const Rows& rows) : m_readers(rows.reader<Values>(I)...) {}

    /// Calls `use` with the row's values.
    template <typename Use>
    auto apply(Use&& use, [[maybe_unused]] int64_t row) const
    {
        return use(std::get<I>(m_readers)[row]...);
    }

private:
    std::tuple<Reader<Values>...> m_readers;
};

/// What a function of single values takes and gives.
template <typename Function>
struct Signature : Signature<decltype(&Function::operator())> {};
template <typename Class, typename Return, typename... Values>
struct Signature<Return (Class::*)(Values...)> : Signature<Return (*)(Values...)> {};
template <typename Class, typename Return, typename... Values>
struct Signature<Return (Class::*)(Values...) const> : Signature<Return (*)(Values...)> {};
template <typename Return, typename... Values>
struct Signature<Return (*)(Values...)> {
    static constexpr TypeKind result = kindOf<typename Unwrapped<Return>::type>;
    static std::vector<TypeKind> parameters() { return {kindOf<Values>...}; }
    using Readers = RowReader<std::index_sequence_for<Values...>, Values...>;
};

/// `function` of each row's values, or NULL where one of them is. `type` is needed only where the
/// C++ type that it returns does not settle it.
template <typename Function>
Result<Datum> mapValues(const Datums& arguments, int64_t count, Function function,
                        const Type& type = {Signature<Function>::result})
{
    ARROW_ASSIGN_OR_RAISE(const Rows rows, Rows::of(arguments, count));
    const typename Signature<Function>::Readers readers(rows);
    return mapRows(rows, type.toArrow(), [&](int64_t row) { return readers.apply(function, row); });
}

/// Each batch has its own copy of `function`, which may therefore keep state.
template <typename Function>
Kernel rowKernel(Function function, const Type& type = {Signature<Function>::result})
{
    return [function = std::move(function), type](const Datums& arguments,
                                                  const CallContext& context) {
        return mapValues(arguments, context.rows, function, type);
    };
}

} // namespace bucketscope
