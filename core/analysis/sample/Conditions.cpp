#include "core/analysis/sample/Conditions.h"

#include "core/base/Text.h"
#include "core/formats/ValueText.h"
#include "core/sql/Parser.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>

#include <array>
#include <cmath>

namespace bucketscope {

using sql::Expr;
using Test = SampleForm::Condition::Test;

namespace {

bool isValueOf(const Type& type, const std::string& text)
{
    if (type.isNumber())
        return std::isfinite(toNumber<double>(text).value_or(NAN));
    Tally tally;
    const auto texts = arrow::MakeArrayFromScalar(arrow::StringScalar(text), 1);
    const auto values = texts.ok() ? parseValues(*texts, type, tally) : texts;
    return values.ok() && (*values)->IsValid(0);
}

std::string_view exampleOf(const Type& type)
{
    if (type.isNumber())
        return "a number, such as 1250.5";
    if (type.is(TypeKind::Boolean))
        return "true or false";
    return type.is(TypeKind::Date) ? "a date, such as 2025-01-31"
                                   : "a time, such as 2025-01-31 18:30:00";
}

/// HiveQL would turn a mistyped value into NULL and quietly match nothing, so it is refused here.
Result<Expr> valueFor(const Column& column, const std::string& typed)
{
    const Type& type = column.type;
    if (type.isText() || type.is(TypeKind::Binary))
        return Expr::string(typed);
    if (type.isNested())
        return fail("{} is {}, which can only be tested for NULL.", column.name, type.name());
    std::string text = lowerCase(trimmed(typed));
    if (type.is(TypeKind::Timestamp) && text.find(' ') == std::string::npos)
        text += " 00:00:00";
    if (!isValueOf(type, text))
        return fail("The condition on {} needs {}.", column.name, exampleOf(type));
    if (type.isTemporal())
        return Expr::literal(type, text);
    ARROW_ASSIGN_OR_RAISE(Expr value, sql::parseExpression(text));
    // The float nearest to 1.1 is not equal to the double nearest to it.
    return type.is(TypeKind::Float) ? Expr::cast(std::move(value), type) : value;
}

} // namespace

std::vector<Test> testsFor(const Type& type)
{
    using enum Test;
    if (type.isNested())
        return {IsNull, IsNotNull};
    if (type.is(TypeKind::Boolean))
        return {Equal, NotEqual, IsNull, IsNotNull};
    if (type.isText())
        return {Equal, NotEqual, Less, AtMost, Greater, AtLeast, Contains, IsNull, IsNotNull};
    return {Equal, NotEqual, Less, AtMost, Greater, AtLeast, IsNull, IsNotNull};
}

Result<Expr> testOf(const SampleForm::Condition& condition, const Column& column, Expr subject)
{
    if (!condition.takesValue())
        return Expr::call(condition.test == Test::IsNull ? "isnull" : "isnotnull", {subject});
    if (condition.test == Test::Contains) {
        if (!column.type.isText())
            subject = Expr::cast(subject, {TypeKind::String});
        // Not LIKE, in which % and _ would be wildcards.
        return Expr::call(
            ">", {Expr::call("instr", {subject, Expr::string(condition.value)}), Expr::integer(0)});
    }
    static constexpr std::array comparisons = {"=", "<>", "<", "<=", ">", ">="};
    // CSV columns and partition values are text for want of a type, and as text '91' is above
    // '900'.
    const Type number{TypeKind::Double};
    const bool ordersNumbers = column.type.isText() && condition.test != Test::Equal &&
                               condition.test != Test::NotEqual &&
                               isValueOf(number, std::string(trimmed(condition.value)));
    ARROW_ASSIGN_OR_RAISE(Expr value, valueFor(ordersNumbers ? Column{column.name, number} : column,
                                               condition.value));
    return Expr::call(comparisons[static_cast<int>(condition.test)], {subject, value});
}

std::optional<Expr> connected(const std::string& connective, std::vector<Expr> tests)
{
    if (tests.empty())
        return std::nullopt;
    return tests.size() == 1 ? tests.front() : Expr::call(connective, std::move(tests));
}

} // namespace bucketscope
