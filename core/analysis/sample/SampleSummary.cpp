#include "core/analysis/sample/SampleSummary.h"

#include "core/analysis/sample/Estimation.h"
#include "core/base/Text.h"
#include "core/formats/ValueText.h"

#include <arrow/array/builder_binary.h>

#include <algorithm>
#include <cmath>

namespace bucketscope {
namespace {

using Row = SampleSummary::Row;

std::string whyNotEstimable(const SampleForm& form)
{
    if (form.isBlockSample()) {
        return "No estimate: the start of a table is not a fair sample of it. These figures are "
               "the sample's alone.";
    }
    return form.summary->function == SampleForm::Summary::Function::DistinctCount
               ? "No estimate: a sample cannot tell how many values it missed. The table has at "
                 "least this many."
               : "No estimate: a sample is likely to miss the extremes. These are its own.";
}

std::string describeComparison(const SampleSummary& summary, int64_t unlisted)
{
    int shown = 0;
    int held = 0;
    for (const Row& row : summary.rows) {
        const auto whole = toNumber<double>(row.whole.value_or(""));
        if (!whole || !row.estimate || row.estimate->margin.value_or(0) == 0)
            continue;
        ++shown;
        held += std::abs(*whole - row.estimate->value) <= *row.estimate->margin ? 1 : 0;
    }
    std::vector<std::string> sentences;
    if (shown > 0) {
        sentences.push_back(fmt::format("The true figure is in {} of {}. About 1 in 20 will miss.",
                                        formatCount(held), counted(shown, "interval")));
    }
    if (unlisted > 0) {
        sentences.push_back(
            fmt::format("The whole table has {} not listed here.", counted(unlisted, "group")));
    }
    return joined(sentences, " ");
}

/// Collects columns from their text, which gives every type back exactly.
struct ColumnList {
    const std::vector<Row>& rows;
    Schema schema;
    std::vector<ArrayPtr> arrays;

    Status add(Column column, const std::function<std::optional<std::string>(const Row&)>& textOf)
    {
        arrow::StringBuilder builder;
        for (const Row& row : rows)
            ARROW_RETURN_NOT_OK(builder.AppendOrNull(textOf(row)));
        ARROW_ASSIGN_OR_RAISE(ArrayPtr values, builder.Finish());
        if (column.type.isNested() || column.type.is(TypeKind::Binary)) {
            column.type = {TypeKind::String};
        } else {
            Tally tally;
            ARROW_ASSIGN_OR_RAISE(values, parseValues(values, column.type, tally));
        }
        arrays.push_back(std::move(values));
        schema.push_back(std::move(column));
        return Status::OK();
    }

    /// The estimate, moved by its margin when `side` is 1 or -1.
    Status addEstimate(const char* name, int side)
    {
        return add({name, {TypeKind::Double}}, [side](const Row& row) {
            const bool known = row.estimate && (side == 0 || row.estimate->margin);
            return known ? std::optional(fmt::to_string(row.estimate->value +
                                                        side * row.estimate->margin.value_or(0)))
                         : std::nullopt;
        });
    }
};

} // namespace

Result<ResultSetPtr> SampleSummary::toResult(const StoragePtr& storage, const Job& job) const
{
    ColumnList columns{rows};
    for (size_t i = 0; i + 1 < schema.size(); ++i)
        ARROW_RETURN_NOT_OK(columns.add(schema[i], [i](const Row& row) { return row.group[i]; }));
    ARROW_RETURN_NOT_OK(columns.add(schema.back(), &Row::inSample));
    if (estimated) {
        ARROW_RETURN_NOT_OK(columns.addEstimate("estimate", 0));
        ARROW_RETURN_NOT_OK(columns.addEstimate("low_95", -1));
        ARROW_RETURN_NOT_OK(columns.addEstimate("high_95", 1));
    }
    if (compared)
        ARROW_RETURN_NOT_OK(columns.add({"whole_table", schema.back().type}, &Row::whole));
    std::vector<Batch> batches;
    if (!rows.empty())
        batches.push_back(makeBatch(columns.arrays, std::ssize(rows)));
    return ResultSet::collect(storage, columns.schema, {streamOf(batches)}, job);
}

Result<SampleSummary> summarizeSample(Session& session, const SampleQueries& queries,
                                      const ResultSet& sample, const Job& job)
{
    SampleSummary summary{.schema = sample.schema()};
    ARROW_RETURN_NOT_OK(
        forEachRow(sample, std::ssize(summary.schema), job, [&](const Texts& texts, Numbers) {
            summary.rows.push_back({{texts.begin(), texts.end() - 1}, texts.back()});
        }));
    if (queries.request().form.isEstimable())
        ARROW_RETURN_NOT_OK(addEstimates(summary, session, queries, job));
    else
        summary.caveat = whyNotEstimable(queries.request().form);
    return summary;
}

Result<SampleSummary> compareWithWhole(Session& session, const SampleQueries& queries,
                                       SampleSummary summary, const Job& job)
{
    ARROW_ASSIGN_OR_RAISE(const ResultSetPtr whole, rowsOf(session, queries.wholeTable(), job));
    std::map<Texts, Row*> listed;
    for (Row& row : summary.rows)
        listed[row.group] = &row;
    int64_t unlisted = 0;
    ARROW_RETURN_NOT_OK(
        forEachRow(*whole, std::ssize(summary.schema), job, [&](const Texts& texts, Numbers) {
            const auto found = listed.find({texts.begin(), texts.end() - 1});
            if (found == listed.end())
                ++unlisted;
            else
                found->second->whole = texts.back();
        }));
    summary.compared = true;
    summary.comparison = describeComparison(summary, unlisted);
    return summary;
}

} // namespace bucketscope
