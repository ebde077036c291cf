#include "core/formats/columnar/ParquetTimestamps.h"

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/compute/api_scalar.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include <algorithm>

namespace bucketscope::int96 {
namespace {

std::optional<std::string> noteIn(const parquet::FileMetaData& footer, const char* key)
{
    const auto& notes = footer.key_value_metadata();
    const int at = notes ? notes->FindKey(key) : -1;
    return at < 0 ? std::nullopt : std::optional(notes->value(at));
}

} // namespace

bool mayHaveFineDigits(const parquet::FileMetaData& footer)
{
    return !noteIn(footer, wholeMicrosecondsKey) && !noteIn(footer, "org.apache.spark.version");
}

int64_t countFine(parquet::ColumnReader& column)
{
    constexpr int step = 4096;
    std::vector<parquet::Int96> values(step);
    std::vector<int16_t> definitions(step);
    std::vector<int16_t> repetitions(step);
    int64_t fine = 0;
    for (int64_t levels = 1; levels > 0;) {
        int64_t count = 0;
        levels = static_cast<parquet::Int96Reader&>(column).ReadBatch(
            step, definitions.data(), repetitions.data(), values.data(), &count);
        fine += std::count_if(values.begin(), values.begin() + count, [](const auto& value) {
            return parquet::DecodeInt96Timestamp(value).nanoseconds % 1000 != 0;
        });
    }
    return fine;
}

std::optional<std::string> writerZone(const parquet::FileMetaData& footer)
{
    return noteIn(footer, "writer.time.zone");
}

Result<ArrayPtr> onWallClock(const ArrayPtr& values, const std::string& zone)
{
    const auto data = values->data()->Copy();
    if (values->type_id() == arrow::Type::TIMESTAMP) {
        data->type =
            arrow::timestamp(static_cast<const arrow::TimestampType&>(*data->type).unit(), zone);
        ARROW_ASSIGN_OR_RAISE(const arrow::Datum local, arrow::compute::LocalTimestamp(data));
        return local.make_array();
    }
    for (auto& child : data->child_data) {
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr shifted, onWallClock(arrow::MakeArray(child), zone));
        child = shifted->data();
    }
    return arrow::MakeArray(data);
}

} // namespace bucketscope::int96
