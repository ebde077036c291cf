#include "core/analysis/ColumnProfile.h"

#include "core/analysis/DistinctValues.h"
#include "core/analysis/Distribution.h"
#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/formats/PrintValue.h"
#include "core/formats/ValueText.h"
#include "core/query/TableQuery.h"

#include <arrow/array/array_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

using Bars = ColumnProfile::Bars;

constexpr int mostRanges = 24;
constexpr size_t mostValues = 12;
constexpr double microsPerDay = 86'400e6;

bool isMeasured(const Type& type)
{
    return type.isNumber() || type.isTemporal();
}

Result<ArrayPtr> call(const std::string& function, const ArrayPtr& values)
{
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum result,
                          arrow::compute::CallFunction(function, {values}));
    return result.make_array();
}

/// Where each value lies on a histogram's axis: a number itself, a time in days, text by length.
Result<std::vector<double>> positionsOf(ArrayPtr values, const Type& type)
{
    if (type.isTemporal()) {
        ARROW_ASSIGN_OR_RAISE(
            values, values->View(type.is(TypeKind::Date) ? arrow::int32() : arrow::int64()));
    } else if (!type.isNumber()) {
        ARROW_ASSIGN_OR_RAISE(values,
                              call(type.isText() ? "utf8_length" : "binary_length", values));
    }
    ARROW_ASSIGN_OR_RAISE(values, arrow::compute::Cast(*values, arrow::float64(),
                                                       arrow::compute::CastOptions::Unsafe()));
    const double unit = type.is(TypeKind::Timestamp) ? microsPerDay : 1;
    std::vector<double> positions;
    positions.reserve(values->length());
    for (const double value : std::span(values->data()->GetValues<double>(1), values->length())) {
        if (std::isfinite(value))
            positions.push_back(value / unit);
    }
    return positions;
}

std::string positionText(double position, const Type& type)
{
    if (type.isTemporal() && position == std::floor(position))
        return print::text(print::date, static_cast<int32_t>(position));
    if (type.isTemporal())
        return print::text(print::timestamp, std::llround(position * microsPerDay / 1000) * 1000);
    if (position == std::floor(position) && std::abs(position) < 1e15)
        return formatCount(std::llround(position));
    return fmt::format("{:.13g}", position);
}

/// What is known of one column while its rows go by.
class ColumnTally {
public:
    ColumnTally(const Column& column, int64_t memoryBytes)
        : m_profile{column}, m_distinct(memoryBytes)
    {
    }

    const Column& column() const { return m_profile.column; }

    Status add(ArrayPtr values)
    {
        m_profile.nulls += values->null_count();
        if (type().isNested() || values->null_count() == values->length())
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(values, call("drop_null", values));
        ARROW_RETURN_NOT_OK(m_distinct.add(values));
        ARROW_ASSIGN_OR_RAISE(m_extremes,
                              extremesOf({values, m_extremes ? m_extremes : values->Slice(0, 0)}));
        if (type().is(TypeKind::Boolean))
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const auto positions, positionsOf(values, type()));
        for (const double position : positions) {
            m_low = std::min(m_low, position);
            m_high = std::max(m_high, position);
        }
        return Status::OK();
    }

    /// After the last add(). True if the values must go by again, to place().
    bool prepareRanges()
    {
        const bool getsRanges = isMeasured(type()) ? m_distinct.count() > 1 : !m_distinct.isExact();
        if (!getsRanges || m_low > m_high)
            return false;
        m_bins = RoundBins::covering(m_low, m_high, mostRanges, isWhole() ? 1 : 0);
        m_profile.bars = isMeasured(type()) ? Bars::Ranges : Bars::Lengths;
        for (int bin = 0; bin < m_bins.count; ++bin) {
            const std::string from = positionText(m_bins.edge(bin), type());
            const std::string to = positionText(m_bins.edge(bin + 1), type());
            m_profile.histogram.push_back({from, isWhole() && m_bins.width == 1
                                                     ? from
                                                     : fmt::format("{} to under {}", from, to)});
        }
        return true;
    }

    Status place(ArrayPtr values)
    {
        ARROW_ASSIGN_OR_RAISE(values, call("drop_null", values));
        ARROW_ASSIGN_OR_RAISE(const auto positions, positionsOf(values, type()));
        for (const double position : positions)
            ++m_profile.histogram[m_bins.of(position)].count;
        return Status::OK();
    }

    Result<ColumnProfile> finish(int64_t rows)
    {
        if (!type().isNested())
            m_profile.distinct = std::min(m_distinct.count(), rows - m_profile.nulls);
        if (!m_extremes)
            return m_profile;
        m_profile.isEstimate = !m_distinct.isExact();
        ARROW_ASSIGN_OR_RAISE(m_profile.range, rangeOf({m_extremes}, type()));
        if (m_profile.histogram.empty() && m_distinct.isExact())
            ARROW_RETURN_NOT_OK(takeCommonest());
        return m_profile;
    }

private:
    const Type& type() const { return m_profile.column.type; }
    bool isWhole() const
    {
        return !isMeasured(type()) || type().isInteger() || type().is(TypeKind::Date);
    }

    Status takeCommonest()
    {
        ARROW_ASSIGN_OR_RAISE(const auto commonest, m_distinct.commonest(mostValues));
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, formatValues(commonest.values, type()));
        m_profile.bars = Bars::Commonest;
        for (int64_t index = 0; index < texts->length(); ++index) {
            std::string text = fmt::format(
                "{:.80}", static_cast<const arrow::StringArray&>(*texts).GetView(index));
            if (text.empty())
                text = "''";
            m_profile.histogram.push_back({text, text, commonest.rows[index]});
        }
        return Status::OK();
    }

    ColumnProfile m_profile;
    DistinctValues m_distinct;
    ArrayPtr m_extremes;
    double m_low = std::numeric_limits<double>::infinity();
    double m_high = -std::numeric_limits<double>::infinity();
    RoundBins m_bins;
};

/// Gives each tally its column of the part's rows, and returns how many rows there are.
Result<int64_t> feed(const std::vector<ColumnTally*>& tallies,
                     Status (ColumnTally::*take)(ArrayPtr), const StoragePtr& storage,
                     const OpenTable& table, const TablePart& part, const Job& job)
{
    sql::Query query = rowsQuery(*table.snapshot, part);
    auto& items = std::get<sql::Select>(query.body).items;
    items.clear();
    for (const ColumnTally* tally : tallies)
        items.push_back({sql::Expr::name(tally->column().name)});
    ARROW_ASSIGN_OR_RAISE(Pieces pieces, queryTable(storage, table, query, job));
    int64_t rows = 0;
    ARROW_RETURN_NOT_OK(forEachBatch(inOrder(std::move(pieces), job), [&](const Batch& batch) {
        rows += batch->num_rows();
        for (int index = 0; index < batch->num_columns(); ++index)
            ARROW_RETURN_NOT_OK((tallies[index]->*take)(batch->column(index)));
        return job.check();
    }));
    return rows;
}

} // namespace

Result<TableProfile> profileColumns(const StoragePtr& storage, const OpenTable& table,
                                    const TablePart& part, const Job& job)
{
    const Schema columns = table.snapshot->definition->allColumns();
    const int64_t bytes = amountOf(*table.snapshot, part).bytes;
    std::vector<ColumnTally> tallies;
    tallies.reserve(columns.size());
    std::vector<ColumnTally*> fed;
    fed.reserve(columns.size());
    for (const Column& column : columns)
        fed.push_back(&tallies.emplace_back(column, job.memory->limit() / 4 / std::ssize(columns)));

    TableProfile profile;
    job.progress->begin("Counting values", bytes);
    ARROW_ASSIGN_OR_RAISE(profile.rows, feed(fed, &ColumnTally::add, storage, table, part, job));
    std::erase_if(fed, [](ColumnTally* tally) { return !tally->prepareRanges(); });
    job.progress->begin("Filling histograms", bytes);
    if (!fed.empty())
        ARROW_RETURN_NOT_OK(feed(fed, &ColumnTally::place, storage, table, part, job));
    for (ColumnTally& tally : tallies) {
        ARROW_ASSIGN_OR_RAISE(profile.columns.emplace_back(), tally.finish(profile.rows));
    }
    return profile;
}

} // namespace bucketscope
