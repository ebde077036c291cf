#include "tests/core/query/functions/SampleTable.h"

#include "core/formats/ParseFields.h"
#include "core/formats/TextColumn.h"
#include "core/formats/ValueText.h"
#include "core/query/expression/Cast.h"
#include "core/sql/Parser.h"
#include "tests/support/Testing.h"

#include <arrow/record_batch.h>

namespace bucketscope::testing {
namespace {

Result<Expressions> bindArguments(const SampleTable& table, const sql::Expr& call,
                                  std::optional<int> constantRow)
{
    Expressions arguments;
    for (const sql::Expr& argument : call.arguments) {
        ARROW_ASSIGN_OR_RAISE(arguments.emplace_back(), table.bind(argument, constantRow));
    }
    return arguments;
}

} // namespace

SampleTable SampleTable::parse(const QStringList& lines)
{
    SampleTable table;
    std::vector<ArrayPtr> columns;
    for (const QString& heading : lines[0].split('|')) {
        const Type type = must(sql::parseType(heading.section(' ', 1).toStdString()));
        std::vector<std::string> texts;
        for (const QString& line : lines.mid(1))
            texts.push_back(line.split('|')[std::ssize(columns)].toStdString());
        std::vector<Field> fields(texts.begin(), texts.end());
        std::ranges::replace(fields, Field("\\N"), Field());
        Tally tally;
        columns.push_back(must(parseFields(fields, type, tally)));
        table.schema.push_back({heading.section(' ', 0, 0).toStdString(), type});
    }
    table.rows = makeBatch(columns, lines.size() - 1);
    return table;
}

SampleTable SampleTable::counting(int rowCount)
{
    QStringList lines = {"id int"};
    for (int id = 0; id < rowCount; ++id)
        lines << QString::number(id);
    return parse(lines);
}

Result<ExpressionPtr> SampleTable::bind(const sql::Expr& expr, std::optional<int> constantRow) const
{
    ARROW_ASSIGN_OR_RAISE(const Expressions arguments, bindArguments(*this, expr, constantRow));
    switch (expr.kind) {
    case sql::Expr::Kind::Literal:
        return makeLiteral(expr.type, expr.text);
    case sql::Expr::Kind::Cast:
        return makeCast(arguments[0], expr.type);
    case sql::Expr::Kind::Field:
        return makeField(arguments[0], expr.text);
    case sql::Expr::Kind::Call:
        return makeCall(expr.text, arguments);
    default:
        break;
    }
    const int column = findColumn(schema, expr.text).value();
    if (!constantRow)
        return makeColumn(column, schema[column].type);
    return makeConstant(must(rows->column(column)->GetScalar(*constantRow)), schema[column].type);
}

Result<ExpressionPtr> SampleTable::bind(std::string_view text) const
{
    ARROW_ASSIGN_OR_RAISE(const sql::Expr expr, sql::parseExpression(text));
    return bind(expr);
}

Result<AggregateCall> SampleTable::bindAggregate(std::string_view text) const
{
    ARROW_ASSIGN_OR_RAISE(const sql::Expr call, sql::parseExpression(text));
    ARROW_ASSIGN_OR_RAISE(const Expressions arguments, bindArguments(*this, call, {}));
    return makeAggregate(call.text, arguments, call.distinct);
}

Result<QStringList> SampleTable::answers(std::string_view text) const
{
    Tally tally;
    ARROW_ASSIGN_OR_RAISE(const ExpressionPtr expression, bind(text));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, evaluate(*expression, rows, tally));
    return printed(values, expression->type);
}

void SampleTable::feed(Accumulator& accumulator, const AggregateCall& call, int first,
                       const std::vector<uint32_t>& groups) const
{
    Tally tally;
    std::vector<ArrayPtr> arguments;
    arguments.reserve(call.arguments.size());
    for (const ExpressionPtr& argument : call.arguments)
        arguments.push_back(
            must(evaluate(*argument, rows->Slice(first, std::ssize(groups)), tally)));
    must(accumulator.add(arguments, groups));
}

QStringList printed(const ArrayPtr& values, const Type& type)
{
    must(values->ValidateFull());
    if (!values->type()->Equals(type.toArrow()))
        must(fail("An array of {} was declared {}", values->type()->ToString(), type.name()));
    const ArrayPtr texts = must(formatValues(values, type));
    QStringList all;
    for (int64_t row = 0; row < texts->length(); ++row)
        all << (texts->IsNull(row) ? "NULL" : QString::fromUtf8(asTexts(texts).GetView(row)));
    return all;
}

} // namespace bucketscope::testing
