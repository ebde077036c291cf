#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bucketscope {

/// The numbers are in Hive's widening order. Void is the type of a bare NULL.
enum class TypeKind {
    Void,
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Decimal,
    Float,
    Double,
    String,
    Varchar,
    Char,
    Binary,
    Date,
    Timestamp,
    Array,
    Map,
    Struct,
};

/// A Hive type. In memory each has exactly one Arrow type: see toArrow().
struct Type {
    static constexpr int maxPrecision = 38;

    TypeKind kind = TypeKind::Void;
    int precision = 0; ///< A decimal's digits, or the length of a VARCHAR or CHAR.
    int scale = 0;
    std::vector<Type> children; ///< An array's element, a map's key and value, a struct's fields.
    std::vector<std::string> fieldNames;

    static Type decimal(int precision, int scale) { return {TypeKind::Decimal, precision, scale}; }
    static Type array(Type element);
    static Type map(Type key, Type value);

    bool is(TypeKind other) const { return kind == other; }
    bool isInteger() const { return kind >= TypeKind::TinyInt && kind <= TypeKind::BigInt; }
    bool isFloating() const { return kind == TypeKind::Float || kind == TypeKind::Double; }
    bool isNumber() const { return kind >= TypeKind::TinyInt && kind <= TypeKind::Double; }
    bool isText() const { return kind >= TypeKind::String && kind <= TypeKind::Char; }
    bool isTemporal() const { return kind == TypeKind::Date || kind == TypeKind::Timestamp; }
    bool isNested() const { return kind >= TypeKind::Array; }

    /// As Hive prints it: "decimal(8,2)", "array<string>".
    std::string name() const;

    /// Decimals are decimal128, dates date32, and timestamps microseconds with no zone. All text
    /// is utf8, and a CHAR is held padded to its length, as it prints.
    std::shared_ptr<arrow::DataType> toArrow() const;

    bool operator==(const Type&) const = default;
};

/// "int", "decimal", "array"
std::string_view kindName(TypeKind kind);
std::optional<TypeKind> kindNamed(std::string_view name);

struct Column {
    std::string name; ///< Lower case.
    Type type;
    std::string comment;

    bool operator==(const Column&) const = default;
};

using Schema = std::vector<Column>;

std::optional<int> findColumn(const Schema& schema, std::string_view name);
std::vector<std::string> columnNames(const Schema& schema);
std::vector<Type> columnTypes(const Schema& schema);
std::shared_ptr<arrow::Schema> toArrow(const Schema& schema);

} // namespace bucketscope
