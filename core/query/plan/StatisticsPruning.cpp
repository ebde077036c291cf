#include "core/base/Parallel.h"
#include "core/base/Text.h"
#include "core/query/functions/FunctionTable.h"
#include "core/query/plan/Rewriting.h"
#include "core/query/plan/ScanPlanner.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_primitive.h>

namespace bucketscope {
namespace {

/// Turns a condition on rows into one on a block's statistics, which is false only if no row of
/// the block can match. It is evaluated on three columns for each of columns(): the smallest
/// value, the largest, and whether there are NULLs.
class BlockTest {
public:
    explicit BlockTest(Expressions dataColumns) : m_dataColumns(std::move(dataColumns)) {}

    const std::vector<int>& columns() const { return m_used; }

    /// Null when the statistics say nothing about the condition.
    Result<ExpressionPtr> translate(const ExpressionPtr& condition)
    {
        const Expressions& arguments = condition->arguments;
        const std::string& name = condition->name;
        if (condition->kind != Expression::Kind::Call)
            return nullptr;
        Expressions parts;
        if (name == "and" || name == "or") {
            for (const ExpressionPtr& argument : arguments) {
                ARROW_ASSIGN_OR_RAISE(parts.emplace_back(), translate(argument));
            }
            return join(name, std::move(parts));
        }
        if (name == "isnull")
            return statistic(withoutWidening(arguments[0]), HasNulls);
        if (name == "between")
            return within(arguments[0], arguments[1], arguments[2]);
        if (constexpr size_t mostValues = 64; name == "in" && arguments.size() <= mostValues) {
            for (size_t i = 1; i < arguments.size(); ++i) {
                ARROW_ASSIGN_OR_RAISE(parts.emplace_back(),
                                      within(arguments[0], arguments[i], arguments[i]));
            }
            return join("or", std::move(parts));
        }
        if (name != "=" && name != "<" && name != "<=" && name != ">" && name != ">=")
            return nullptr;
        const bool flipped = arguments[0]->isConstant();
        const ExpressionPtr& value = arguments[flipped ? 1 : 0];
        const ExpressionPtr& constant = arguments[flipped ? 0 : 1];
        if (name == "=")
            return within(value, constant, constant);
        const bool isUpperBound = name.starts_with('<') != flipped;
        // Statistics leave out NaN, which is above every number.
        if (!isUpperBound && withoutWidening(value)->type.isFloating())
            return nullptr;
        return compare(value, (isUpperBound ? "<" : ">") + name.substr(1), constant);
    }

private:
    enum Statistic { Smallest, Largest, HasNulls };

    static Result<ExpressionPtr> join(const std::string& connective, Expressions parts)
    {
        const bool hadUnknown = std::erase(parts, nullptr) > 0;
        if (parts.empty() || (hadUnknown && connective == "or"))
            return nullptr;
        return connect(connective, std::move(parts));
    }

    ExpressionPtr statistic(const ExpressionPtr& column, Statistic which)
    {
        const auto index = positionOf(column, m_dataColumns);
        if (!index || column->type.isNested() || column->type.is(TypeKind::Char))
            return nullptr;
        const auto place = std::ranges::find(m_used, *index) - m_used.begin();
        if (place == std::ssize(m_used))
            m_used.push_back(static_cast<int>(*index));
        return makeColumn(static_cast<int>(3 * place + which),
                          which == HasNulls ? Type{TypeKind::Boolean} : column->type);
    }

    Result<ExpressionPtr> compare(const ExpressionPtr& value, const std::string& comparison,
                                  const ExpressionPtr& constant)
    {
        if (!constant->isConstant() || (constant->type.isFloating() && describe(constant) == "NaN"))
            return nullptr;
        const ExpressionPtr column = withoutWidening(value);
        const ExpressionPtr bound = statistic(column, comparison[0] == '<' ? Smallest : Largest);
        if (!bound)
            return nullptr;
        return makeCall(comparison, {substituted(value, {column}, {bound}), constant});
    }

    Result<ExpressionPtr> within(const ExpressionPtr& value, const ExpressionPtr& low,
                                 const ExpressionPtr& high)
    {
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr notAbove, compare(value, "<=", high));
        if (!notAbove && withoutWidening(value)->type.isFloating())
            return nullptr;
        ARROW_ASSIGN_OR_RAISE(const ExpressionPtr notBelow, compare(value, ">=", low));
        return join("and", {notBelow, notAbove});
    }

    Expressions m_dataColumns;
    std::vector<int> m_used;
};

Result<Batch> statisticsOf(const FileReader& reader, const std::vector<Block>& blocks,
                           const std::vector<int>& columns, const Schema& schema)
{
    std::vector<ArrayPtr> arrays;
    for (const int column : columns) {
        ARROW_ASSIGN_OR_RAISE(const auto smallest,
                              arrow::MakeBuilder(schema[column].type.toArrow()));
        ARROW_ASSIGN_OR_RAISE(const auto largest, arrow::MakeBuilder(smallest->type()));
        arrow::BooleanBuilder hasNulls;
        for (const Block& block : blocks) {
            const auto [min, max, nulls] = reader.statistics(block, column);
            ARROW_RETURN_NOT_OK(min ? smallest->AppendScalar(*min) : smallest->AppendNull());
            ARROW_RETURN_NOT_OK(max ? largest->AppendScalar(*max) : largest->AppendNull());
            ARROW_RETURN_NOT_OK(hasNulls.Append(nulls != 0));
        }
        for (auto* builder :
             std::array<arrow::ArrayBuilder*, 3>{&*smallest, &*largest, &hasNulls}) {
            ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), builder->Finish());
        }
    }
    return makeBatch(std::move(arrays), std::ssize(blocks));
}

} // namespace

Status skipByStatistics(ScanStep& scan, const QueryContext& context)
{
    const TableSnapshot& table = *scan.plan.table;
    const Schema& schema = table.definition->columns;
    if (table.definition->format != FileFormat::Parquet || scan.conditions.empty())
        return Status::OK();
    BlockTest translator(
        {scan.tableColumns.begin(), scan.tableColumns.begin() + std::ssize(schema)});
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr condition, connect("and", scan.conditions));
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr test, translator.translate(condition));
    if (!test)
        return Status::OK();

    std::atomic<int64_t> total = 0;
    std::atomic<int64_t> skipped = 0;
    ARROW_RETURN_NOT_OK(parallelFor(table.files.size(), context.job, [&](size_t i) -> Status {
        PlannedFile& planned = scan.plan.files[i];
        const DataFile& file = table.files[i];
        if (planned.verdict != Verdict::Read || file.rows == 0)
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const auto reader, table.openFile(context.storage, i));
        const std::vector<Block> blocks = reader->blocks(context.settings.blockBytes);
        ARROW_ASSIGN_OR_RAISE(const Batch statistics,
                              statisticsOf(*reader, blocks, translator.columns(), schema));
        Tally uncounted;
        ARROW_ASSIGN_OR_RAISE(const ArrayPtr mayMatch, evaluate(*test, statistics, uncounted));
        PlannedFile kept;
        for (int64_t b = 0; b < std::ssize(blocks); ++b) {
            if (static_cast<const arrow::BooleanArray&>(*mayMatch)[b] != false) {
                kept.blocks.push_back(blocks[b]);
                kept.bytes += blocks[b].bytes;
            }
        }
        total += std::ssize(blocks);
        skipped += std::ssize(blocks) - std::ssize(kept.blocks);
        if (kept.blocks.size() < blocks.size())
            planned = kept.blocks.empty() ? PlannedFile{Verdict::NoMatch} : std::move(kept);
        return Status::OK();
    }));
    if (skipped > 0) {
        scan.plan.reasons.push_back(
            fmt::format("The smallest and largest values in each row group rule out {} of {}.",
                        formatCount(skipped), counted(total, "row group")));
    }
    return Status::OK();
}

} // namespace bucketscope
