#include "core/formats/ValueRange.h"

#include "core/formats/ValueText.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_base.h>
#include <arrow/chunked_array.h>
#include <arrow/compute/exec.h>
#include <arrow/scalar.h>

namespace bucketscope {

Result<ArrayPtr> extremesOf(const std::vector<ArrayPtr>& arrays)
{
    const auto values = std::make_shared<arrow::ChunkedArray>(arrays);
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum both,
                          arrow::compute::CallFunction("min_max", {values}));
    ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilder(values->type()));
    ARROW_RETURN_NOT_OK(builder->AppendScalars(both.scalar_as<arrow::StructScalar>().value));
    return builder->Finish();
}

Result<ValueRange> rangeOf(const std::vector<ArrayPtr>& arrays, const Type& type)
{
    ARROW_ASSIGN_OR_RAISE(ArrayPtr extremes, extremesOf(arrays));
    if (extremes->null_count() > 0)
        return ValueRange();
    ARROW_ASSIGN_OR_RAISE(extremes, formatValues(extremes, type));
    const auto& texts = static_cast<const arrow::StringArray&>(*extremes);
    return ValueRange{texts.GetString(0), texts.GetString(1)};
}

} // namespace bucketscope
