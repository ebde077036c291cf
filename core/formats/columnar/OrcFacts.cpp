#include "core/formats/FileFacts.h"
#include "core/formats/PrintValue.h"
#include "core/formats/columnar/OrcInput.h"

#include <algorithm>
#include <utility>

namespace bucketscope {
namespace {

/// Sets `range` if the statistics are of that kind.
template <typename Kind, typename Print>
void takeRange(ValueRange& range, const orc::ColumnStatistics& statistics, Print print)
{
    const auto* typed = dynamic_cast<const Kind*>(&statistics);
    if (typed && typed->hasMinimum() && typed->hasMaximum())
        range = {print(typed->getMinimum()), print(typed->getMaximum())};
}

ValueRange rangeIn(const orc::ColumnStatistics& statistics, const Type& type)
{
    ValueRange range;
    takeRange<orc::IntegerColumnStatistics>(range, statistics,
                                            [](int64_t value) { return std::to_string(value); });
    takeRange<orc::DoubleColumnStatistics>(range, statistics, [&](double value) {
        return type.is(TypeKind::Float) ? print::text(print::float32, static_cast<float>(value))
                                        : print::text(print::float64, value);
    });
    takeRange<orc::StringColumnStatistics>(range, statistics, std::identity());
    takeRange<orc::DecimalColumnStatistics>(range, statistics, [&](const orc::Decimal& value) {
        bool overflow = false;
        const orc::Int128 scaled = orc::scaleUpInt128ByPowerOfTen(
            value.value, std::clamp(type.scale - value.scale, 0, type.scale), overflow);
        return overflow ? value.toString()
                        : scaled.toDecimalString(std::max(type.scale, value.scale));
    });
    takeRange<orc::DateColumnStatistics>(
        range, statistics, [](int32_t days) { return print::text(print::date, days); });
    takeRange<orc::TimestampColumnStatistics>(range, statistics, [](int64_t millis) {
        constexpr int64_t limit = INT64_MAX / 1000;
        return print::text(print::timestamp, std::clamp(millis, -limit, limit) * 1000);
    });
    return range;
}

} // namespace

Result<FileFacts> orcFacts(const SourceFile& file, std::optional<int> block)
{
    ARROW_ASSIGN_OR_RAISE(const Schema columns, orcColumns(file));
    ARROW_ASSIGN_OR_RAISE(const auto reader, openOrc(file));
    FileFacts facts{.format = FileFormat::Orc,
                    .writer = reader->getSoftwareVersion(),
                    .blocks = stripesOf(*reader)};
    if (reader->getCompression() != orc::CompressionKind_NONE)
        facts.codec = orc::compressionKindToString(reader->getCompression());

    std::unique_ptr<orc::Statistics> statistics;
    if (!block)
        statistics = reader->getStatistics();
    else if (std::cmp_less(*block, reader->getNumberOfStripeStatistics()))
        statistics = reader->getStripeStatistics(*block, false);
    const int64_t rows = block ? *facts.blocks.at(*block).rows : reader->getNumberOfRows();
    for (size_t index = 0; index < columns.size(); ++index) {
        FileFacts::StoredColumn& stored = facts.columns.emplace_back(columns[index]);
        const uint64_t id = reader->getType().getSubtype(index)->getColumnId();
        if (!statistics || id >= statistics->getNumberOfColumns())
            continue;
        const orc::ColumnStatistics& ofColumn = *statistics->getColumnStatistics(id);
        stored.range = rangeIn(ofColumn, stored.column.type);
        stored.nulls = rows - static_cast<int64_t>(ofColumn.getNumberOfValues());
    }
    return facts;
}

} // namespace bucketscope
