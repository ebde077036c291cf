#pragma once

#include "core/query/expression/Cast.h"
#include "core/query/expression/Rows.h"

/// What the definitions of functions are made from.
namespace bucketscope::functions {

using Text = std::string_view;

inline const Type booleanType{TypeKind::Boolean};
inline const Type intType{TypeKind::Int};
inline const Type bigintType{TypeKind::BigInt};
inline const Type doubleType{TypeKind::Double};
inline const Type stringType{TypeKind::String};

/// A call on its way to being an expression. It has as many arguments as its definition allows.
struct Call {
    std::string name;
    Expressions arguments;

    size_t size() const { return arguments.size(); }
    const Type& type(size_t argument) const { return arguments[argument]->type; }

    /// A cast, but as Hive converts a function's arguments: a boolean becomes text in lower case,
    /// and text that starts with a date is that date.
    Status convert(size_t argument, const Type& to);
    Status convertAll(const Type& to);
    /// Casts every `step`th argument from `first` to their common type, and gives that type.
    Result<Type> unify(size_t first = 0, size_t step = 1);
    /// Supplies an argument, if it was left out.
    Status setDefault(size_t argument, const Type& type, Text literal);
    /// The value of an argument that must be a constant.
    Result<std::string> constantText(size_t argument, Text what);
    Result<int64_t> constantInteger(size_t argument, Text what);

    /// "size takes an array or a map, not (int)"
    Status refuse(Text wanted) const;
    Result<ExpressionPtr> finish(Type type, Kernel kernel) const;

    template <typename Function>
    Result<ExpressionPtr> finishByRow(const Type& type, Function function) const
    {
        return finish(type, rowKernel(std::move(function), type));
    }
};

using Binder = std::function<Result<ExpressionPtr>(Call&)>;

template <typename Bind>
struct Entry {
    Text names;      ///< With blanks between synonyms.
    Text parameters; ///< "text, start[, length]" or "value, ...". It also sets how many are taken.
    Text summary;
    Bind bind;
    Text syntax; ///< How it is written, if it is an operator.
};

using Definitions = std::vector<Entry<Binder>>;

Kernel arrowKernel(std::string function);

/// Converts the arguments to `parameters`, of which the last have `defaults`.
Binder withSignature(std::vector<TypeKind> parameters, TypeKind result, Kernel kernel,
                     std::vector<Text> defaults = {});

/// A function of single values, whose C++ types give its Hive types. NULL in gives NULL out.
template <typename Function>
Binder byRow(Function function, std::vector<Text> defaults = {})
{
    return withSignature(Signature<Function>::parameters(), Signature<Function>::result,
                         rowKernel(std::move(function)), std::move(defaults));
}

/// The date that the text starts with.
std::optional<Date> leadingDate(Text text);

/// The type in which an argument takes part in arithmetic: its own, or double for text and NULL.
Result<Type> numberType(const Call& call, size_t argument);

} // namespace bucketscope::functions
