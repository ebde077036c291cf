#include "core/base/Text.h"
#include "core/query/functions/Call.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/functions/Lists.h"

#include <arrow/array/array_nested.h>

#include <algorithm>

namespace bucketscope {

Result<ExpressionPtr> makeField(const ExpressionPtr& value, std::string_view field)
{
    using namespace functions;
    const bool inArray = value->type.is(TypeKind::Array);
    const Type& owner = inArray ? value->type.children[0] : value->type;
    if (!owner.is(TypeKind::Struct))
        return fail("A value of type {} has no field {}: only a struct has fields",
                    value->type.name(), field);
    const auto found = std::ranges::find(owner.fieldNames, lowerCase(field), lowerCase);
    if (found == owner.fieldNames.end())
        return fail("{} has no field {}.{}", owner.name(), field,
                    didYouMean(field, owner.fieldNames));
    const int index = static_cast<int>(found - owner.fieldNames.begin());
    const auto kernel = [=](const Datums& values, const CallContext& context) -> Result<Datum> {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr whole, toArray(values[0], context.rows));
        const ArrayPtr structs = inArray ? itemsOf(*whole) : whole;
        ARROW_ASSIGN_OR_RAISE(
            const ArrayPtr part,
            static_cast<const arrow::StructArray&>(*structs).GetFlattenedField(index));
        return inArray ? withItems(*whole, part) : part;
    };
    // The index is an argument, so that two fields of one struct are different expressions.
    const Call call{".", {value, makeConstant(arrow::MakeScalar(index), intType)}};
    const Type& type = owner.children[index];
    return call.finish(inArray ? Type::array(type) : type, kernel);
}

} // namespace bucketscope
