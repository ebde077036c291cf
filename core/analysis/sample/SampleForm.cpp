#include "core/analysis/sample/SampleForm.h"

#include "core/base/Text.h"

#include <algorithm>
#include <array>

namespace bucketscope {

using Method = SampleForm::Method;

namespace {

std::string explainBlockSample(const SampleRequest& request)
{
    const SampleForm& form = request.form;
    const bool byPartition = !request.table->definition->partitionColumns.empty() &&
                             !form.wholeBlocks && form.method != Method::FirstRows;
    std::string text = fmt::format("The start of {}: quick, but not random.",
                                   byPartition ? "each partition" : "the table");
    if (form.wholeBlocks) {
        text += form.method == Method::FirstRows ? " That many rows come from each split."
                                                 : " It runs to the end of a block or file.";
    }
    if (request.isFiltered())
        text += " Conditions filter the rows once they are drawn.";
    return text;
}

std::string explainBucketSample(const SampleRequest& request)
{
    const SampleForm& form = request.form;
    std::string text = form.outOf == 1
                           ? "Every row: 1 out of 1 is the whole table."
                           : fmt::format("About 1 in {} values of {}, each with all its rows.",
                                         formatCount(form.outOf),
                                         form.key.empty() ? "the key" : joined(form.key, ", "));
    if (request.joined) {
        text += fmt::format(request.hashesAlike()
                                ? fmt::runtime(" The same keys are taken from {}.")
                                : fmt::runtime(" All of {} is read, as it hashes keys otherwise."),
                            request.joined->name.table);
    }
    return text;
}

std::string explainMethod(const SampleRequest& request)
{
    const SampleForm& form = request.form;
    if (form.isBlockSample())
        return explainBlockSample(request);
    const std::string_view row = form.conditions.empty() ? "row" : "matching row";
    const std::string group = form.key.empty() ? "group" : joined(form.key, " and ");
    switch (form.method) {
    case Method::RandomRows:
        return fmt::format("Exactly {}, each as likely as any other. One seed, one sample.",
                           counted(form.amount, row));
    case Method::RandomPercent:
        return fmt::format("Each {} has a {}% chance, so the size varies. One seed, one sample.",
                           row, form.percent);
    case Method::StratifiedRows:
        return fmt::format("{} at random for each {}, so rare ones are seen as well as common.",
                           counted(form.amount, row), group);
    case Method::StratifiedPercent:
        return fmt::format("{}% of the {}s of each {} at random, and at least one.", form.percent,
                           row, group);
    default:
        return explainBucketSample(request);
    }
}

std::optional<Type> typeOf(const TableSnapshot& table, const std::string& name)
{
    const Schema columns = table.definition->allColumns();
    const auto index = findColumn(columns, name);
    return index ? std::optional(columns[*index].type) : std::nullopt;
}

} // namespace

std::string SampleForm::Summary::caption() const
{
    static constexpr std::array openings = {"count(*", "sum(", "avg(",
                                            "min(",    "max(", "count(DISTINCT "};
    return openings[static_cast<int>(function)] + (function == Function::Count ? "" : column) + ")";
}

bool SampleForm::Summary::accepts(const Type& type) const
{
    const bool adds = function == Function::Sum || function == Function::Average;
    return adds ? type.isNumber() : !type.isNested();
}

bool SampleForm::isEstimable() const
{
    return summary && summary->scalesUp() && !isBlockSample();
}

Schema SampleRequest::columns() const
{
    Schema all = table->definition->allColumns();
    for (const Column& column : joined ? joined->definition->allColumns() : Schema())
        all.push_back({joined->name.table + "." + column.name, column.type});
    return all;
}

bool SampleRequest::hashesAlike() const
{
    if (!joined || form.key.size() != 1 || table->definition->hash != joined->definition->hash)
        return false;
    const auto type = typeOf(*table, form.key.front());
    // 0.0 and -0.0 are equal, yet hash apart.
    return type && !type->isFloating() && type == typeOf(*joined, form.join->column);
}

std::vector<SampleForm::Condition> SampleRequest::partitionConditions() const
{
    std::vector<SampleForm::Condition> picked = form.conditions;
    const size_t others = std::erase_if(picked, [this](const SampleForm::Condition& condition) {
        return !findColumn(table->definition->partitionColumns, condition.column);
    });
    if (others > 0 && std::ranges::any_of(form.conditions, &SampleForm::Condition::alternative))
        picked.clear();
    return picked;
}

bool SampleRequest::isFiltered() const
{
    return joined || partitionConditions().size() < form.conditions.size();
}

std::string explainSample(const SampleRequest& request)
{
    const SampleForm& form = request.form;
    // An exact number of random rows comes in random order, so any first part of it is fair too.
    const bool cutsUnfairly = form.limit && !form.summary && !form.order && !form.isBlockSample() &&
                              form.method != Method::RandomRows;
    return explainMethod(request) +
           (cutsUnfairly ? " A limit keeps only the first rows. For a fair sample of that size, "
                           "ask for random rows."
                         : "");
}

} // namespace bucketscope
