#include "core/formats/Unread.h"

#include "core/formats/FormatOptions.h"
#include "core/formats/ParseValue.h"
#include "core/formats/TextColumn.h"
#include "core/formats/columnar/Conform.h"
#include "core/formats/text/Decoder.h"
#include "core/formats/text/Lines.h"
#include "core/table/StatedColumns.h"

#include <arrow/array/util.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

namespace bucketscope {
namespace {

constexpr int shownCharacters = 40;

/// Ends the search as a failure does. findUnread() tells the two apart by this code.
Status found(const std::string& what)
{
    return {arrow::StatusCode::AlreadyExists, what};
}

/// Parquet and ORC refuse a number that does not fit, so there only text is ever cut.
bool mayAlter(const Type& type, FileFormat format)
{
    return type.is(TypeKind::Varchar) || type.is(TypeKind::Char) ||
           (!isColumnar(format) &&
            (type.isInteger() || type.is(TypeKind::Decimal) || type.isTemporal()));
}

/// With STRING wherever the type may alter a value, so that it is read as it is stored.
Type verbatim(Type type, FileFormat format)
{
    for (Type& child : type.children)
        child = verbatim(child, format);
    return mayAlter(type, format) ? Type{TypeKind::String} : type;
}

Schema verbatimColumns(const TableDefinition& table)
{
    Schema columns = table.columns;
    for (Column& column : columns)
        column.type = verbatim(column.type, table.format);
    return columns;
}

bool hasDigitsBeyond(std::string_view number, int scale)
{
    if (parse::integer(number) && number.find('.') == std::string_view::npos)
        return false;
    const size_t mark = std::min(number.find_first_of("eE"), number.size());
    const std::string_view mantissa = number.substr(0, mark);
    const size_t last = mantissa.find_last_of("123456789");
    if (last == std::string_view::npos)
        return false;
    const size_t point = std::min(mantissa.find('.'), mantissa.size());
    const int64_t places =
        static_cast<int64_t>(last) - static_cast<int64_t>(point) + (last < point ? 1 : 0);
    const int64_t exponent =
        mark < number.size() ? parse::integer<int32_t>(number.substr(mark + 1)).value_or(0) : 0;
    return places - exponent > scale;
}

bool isAltered(std::string_view text, const Type& type)
{
    if (type.is(TypeKind::Char))
        text = text.substr(0, text.find_last_not_of(' ') + 1);
    if (type.isText())
        return parse::prefix(text, type.precision).text.size() < text.size();
    if (type.is(TypeKind::Date))
        return !parse::date(text, parse::Overflow::Refuse) && parse::date(text);
    if (type.is(TypeKind::Timestamp))
        return !parse::timestamp(text, parse::Overflow::Refuse) && parse::timestamp(text);
    return hasDigitsBeyond(text, type.scale) && parse::float64(text);
}

/// `values` were read as verbatim(type).
Status checkValues(const ArrayPtr& values, const Type& type, FileFormat format)
{
    if (type.isNested()) {
        const auto& parent =
            type.is(TypeKind::Map) ? values->data()->child_data[0] : values->data();
        for (size_t i = 0; i < type.children.size(); ++i) {
            ARROW_RETURN_NOT_OK(
                checkValues(arrow::MakeArray(parent->child_data[i]), type.children[i], format));
        }
    }
    if (!mayAlter(type, format))
        return Status::OK();
    for (int64_t row = 0; row < values->length(); ++row) {
        const std::string_view text = asTexts(values).GetView(row);
        if (values->IsValid(row) && isAltered(text, type)) {
            return found(fmt::format("'{}' does not fit {} exactly",
                                     parse::prefix(text, shownCharacters).text, type.name()));
        }
    }
    return Status::OK();
}

Status checkColumn(const ArrayPtr& values, const Column& column, FileFormat format)
{
    const Status status = checkValues(values, column.type, format);
    return status.ok() ? status : found(status.message() + " in the column " + column.name);
}

Status checkText(const SourceFile& file, const Job& job)
{
    const TableDefinition& table = *file.table;
    ARROW_ASSIGN_OR_RAISE(const Dialect dialect, dialectOf(table));
    ARROW_ASSIGN_OR_RAISE(const FilePtr opened, file.storage->openRead(file.path));
    ARROW_ASSIGN_OR_RAISE(InputPtr input, unpacked(opened, file.path));
    LineReader lines(std::move(input), {.startsFile = true,
                                        .headerLines = dialect.headerLines,
                                        .footerLines = dialect.footerLines});
    const Schema columns = verbatimColumns(table);
    const std::unique_ptr<Decoder> decoder = table.format == FileFormat::Text
                                                 ? makeHiveDecoder(dialect, columns, *job.tally)
                                                 : makeCsvDecoder(dialect, columns, *job.tally);
    while (true) {
        ARROW_RETURN_NOT_OK(job.check());
        ARROW_ASSIGN_OR_RAISE(const std::string_view run, lines.next());
        if (run.empty())
            return Status::OK();
        ARROW_ASSIGN_OR_RAISE(const int64_t rows, decoder->split(run));
        for (int i = 0; i < std::ssize(columns); ++i) {
            if (columns[i] == table.columns[i] && !columns[i].type.isNested())
                continue;
            ARROW_ASSIGN_OR_RAISE(const ArrayPtr values, decoder->column(i, 0, rows));
            ARROW_RETURN_NOT_OK(checkColumn(values, table.columns[i], table.format));
        }
        if (const Field text = decoder->surplus(rows); !text.empty()) {
            return found(fmt::format("'{}' has no place in the declared columns",
                                     parse::prefix(text, shownCharacters).text));
        }
    }
}

Status checkFields(const Type& stored, const Type& declared)
{
    if (stored.kind != declared.kind)
        return Status::OK();
    for (size_t i = 0; i < stored.children.size(); ++i) {
        size_t place = i;
        if (stored.is(TypeKind::Struct)) {
            const auto& names = declared.fieldNames;
            place = std::ranges::find(names, stored.fieldNames[i]) - names.begin();
            if (place == names.size())
                return found(
                    fmt::format("the struct field {} is not declared", stored.fieldNames[i]));
        }
        ARROW_RETURN_NOT_OK(checkFields(stored.children[i], declared.children[place]));
    }
    return Status::OK();
}

Status checkDeclared(const SourceFile& file)
{
    const TableDefinition& table = *file.table;
    const bool isOrc = table.format == FileFormat::Orc;
    ARROW_ASSIGN_OR_RAISE(const Schema stored, isOrc ? orcColumns(file) : parquetColumns(file));
    ARROW_ASSIGN_OR_RAISE(const bool forced, flagOf(table, isOrc ? "orc.force.positional.evolution"
                                                                 : "parquet.column.index.access"));
    ARROW_ASSIGN_OR_RAISE(const std::vector<int> places,
                          forced || (isOrc && hasPlaceholderNames(stored))
                              ? matchPositions(stored.size(), table.columns.size())
                              : matchNames(columnNames(stored), columnNames(table.columns)));
    for (size_t i = 0; i < stored.size(); ++i) {
        const std::string& name = stored[i].name;
        if (places[i] >= 0) {
            ARROW_RETURN_NOT_OK(checkFields(stored[i].type, table.columns[places[i]].type));
        } else if (!findColumn(table.partitionColumns, lowerCase(name))) {
            return found(fmt::format("the column {} is not declared", name));
        }
    }
    return Status::OK();
}

Status checkLengths(const SourceFile& file, const Job& job)
{
    const TableDefinition& table = *file.table;
    const auto loose = std::make_shared<TableDefinition>(table);
    loose->columns = verbatimColumns(table);
    std::vector<int> limited;
    for (int i = 0; i < std::ssize(table.columns); ++i) {
        if (loose->columns[i] != table.columns[i])
            limited.push_back(i);
    }
    if (limited.empty())
        return Status::OK();
    const auto open = table.format == FileFormat::Orc ? openOrcReader : openParquetReader;
    ARROW_ASSIGN_OR_RAISE(const ReaderPtr reader,
                          open({file.storage, file.path, file.bytes, loose}));
    const auto check = [&](const Batch& batch) {
        Status status = job.check();
        for (int i = 0; i < std::ssize(limited); ++i)
            status &= checkColumn(batch->column(i), table.columns[limited[i]], table.format);
        return status;
    };
    for (const Block& block : reader->blocks(file.bytes))
        ARROW_RETURN_NOT_OK(forEachBatch(reader->read(block, limited, job), check));
    return Status::OK();
}

} // namespace

Result<std::string> findUnread(const SourceFile& file, const Job& job)
{
    // The read that follows counts the same bytes and values.
    Job own = job;
    own.tally = std::make_shared<Tally>();
    const Status status = caught([&]() -> Status {
        if (file.bytes == 0)
            return Status::OK();
        if (!isColumnar(file.table->format))
            return checkText(file, own);
        ARROW_RETURN_NOT_OK(checkDeclared(file));
        return checkLengths(file, own);
    });
    if (status.ok() || status.IsAlreadyExists())
        return status.message();
    return about(file.path, status);
}

} // namespace bucketscope
