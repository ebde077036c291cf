#include "core/query/functions/Call.h"

#include "core/base/Text.h"
#include "core/formats/ParseValue.h"
#include "core/query/expression/Convert.h"

namespace bucketscope::functions {
namespace {

Status checkConstant(const Call& call, size_t argument, Text what)
{
    const Expression& value = *call.arguments[argument];
    if (value.isConstant() && value.value->is_valid)
        return Status::OK();
    return fail("{} needs a constant as its {}", call.name, what);
}

} // namespace

std::optional<Date> leadingDate(Text text)
{
    text = trimmed(text);
    const auto days = parse::date(text.substr(0, text.find_first_not_of("0123456789-")));
    return days ? std::optional(Date{*days}) : std::nullopt;
}

Status Call::convert(size_t argument, const Type& to)
{
    ExpressionPtr& value = arguments[argument];
    const Type from = value->type;
    if (from.is(TypeKind::Boolean) && to.is(TypeKind::String)) {
        const auto print = [](bool truth) { return Text(truth ? "true" : "false"); };
        return Call{"boolean_text", {value}}.finishByRow(to, print).Value(&value);
    }
    if (from.isNumber() && (to.is(TypeKind::Date) || to.is(TypeKind::Binary))) {
        ARROW_RETURN_NOT_OK(convert(argument, stringType));
        return convert(argument, to);
    }
    if (from.isText() && to.is(TypeKind::Date))
        return Call{"to_date", {value}}.finishByRow(to, leadingDate).Value(&value);
    if (!isCastable(from, to) || (from.is(TypeKind::Date) && to.isNumber()))
        return fail("{} takes a value of type {} as argument {}, not one of type {}", name,
                    to.name(), argument + 1, from.name());
    return makeCast(value, to).Value(&value);
}

Status Call::convertAll(const Type& to)
{
    for (size_t i = 0; i < size(); ++i)
        ARROW_RETURN_NOT_OK(convert(i, to));
    return Status::OK();
}

Result<Type> Call::unify(size_t first, size_t step)
{
    Type common;
    for (size_t i = first; i < size(); i += step) {
        ARROW_ASSIGN_OR_RAISE(common, about(name, commonType(common, type(i))));
    }
    for (size_t i = first; i < size(); i += step)
        ARROW_RETURN_NOT_OK(convert(i, common));
    return common;
}

Status Call::setDefault(size_t argument, const Type& type, Text literal)
{
    if (argument < size())
        return Status::OK();
    return makeLiteral(type, literal).Value(&arguments.emplace_back());
}

Result<std::string> Call::constantText(size_t argument, Text what)
{
    ARROW_RETURN_NOT_OK(convert(argument, stringType));
    ARROW_RETURN_NOT_OK(checkConstant(*this, argument, what));
    return std::string(static_cast<const arrow::StringScalar&>(*arguments[argument]->value).view());
}

Result<int64_t> Call::constantInteger(size_t argument, Text what)
{
    ARROW_RETURN_NOT_OK(convert(argument, bigintType));
    ARROW_RETURN_NOT_OK(checkConstant(*this, argument, what));
    return static_cast<const arrow::Int64Scalar&>(*arguments[argument]->value).value;
}

Status Call::refuse(Text wanted) const
{
    std::vector<std::string> given;
    given.reserve(size());
    for (const ExpressionPtr& argument : arguments)
        given.push_back(argument->type.name());
    return fail("{} takes {}, not ({})", name, wanted, joined(given, ", "));
}

Result<ExpressionPtr> Call::finish(Type type, Kernel kernel) const
{
    return completeCall({.type = std::move(type),
                         .name = name,
                         .arguments = arguments,
                         .kernel = std::move(kernel)});
}

Kernel arrowKernel(std::string function)
{
    return [function = std::move(function)](const Datums& arguments, const CallContext&) {
        return callArrow(function, arguments);
    };
}

Binder withSignature(std::vector<TypeKind> parameters, TypeKind result, Kernel kernel,
                     std::vector<Text> defaults)
{
    return [parameters = std::move(parameters), result, kernel = std::move(kernel),
            defaults = std::move(defaults)](Call& call) -> Result<ExpressionPtr> {
        const size_t required = parameters.size() - defaults.size();
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (i >= required)
                ARROW_RETURN_NOT_OK(call.setDefault(i, {parameters[i]}, defaults[i - required]));
            ARROW_RETURN_NOT_OK(call.convert(i, {parameters[i]}));
        }
        return call.finish({result}, kernel);
    };
}

Result<Type> numberType(const Call& call, size_t argument)
{
    const Type& type = call.type(argument);
    if (type.isNumber())
        return type;
    if (type.isText() || type.is(TypeKind::Void))
        return doubleType;
    return call.refuse("numbers");
}

} // namespace bucketscope::functions
